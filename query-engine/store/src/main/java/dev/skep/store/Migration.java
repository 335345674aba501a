package dev.skep.store;

import java.util.List;
import java.util.function.Consumer;

/**
 * One version of a component's tables. A released migration never changes.
 *
 * <p>Statements are the SQL that all three databases share, with {@code BIGINT} for numbers, flags
 * and instants, and these words for the rest:
 *
 * <ul>
 *   <li>{@code {key}}: up to 190 characters, case-sensitive and ordered by code point;
 *   <li>{@code {long_key}}: the same up to 570. One index takes 760 characters and two numbers;
 *   <li>{@code {text}}: any length, not for indexes, and without NUL;
 *   <li>{@code {serial}}: a generated {@code BIGINT} primary key, never used twice.
 * </ul>
 *
 * @param conversion runs after the statements, for what SQL cannot do. It may run twice
 */
public record Migration(List<String> statements, Consumer<Handle> conversion) {
  /** The characters that a {@code {key}} holds. */
  public static final int KEY_LENGTH = 190;

  /** The characters that a {@code {long_key}} holds. */
  public static final int LONG_KEY_LENGTH = 570;

  public static Migration of(String... statements) {
    return new Migration(List.of(statements), store -> {});
  }

  public Migration then(Consumer<Handle> step) {
    return new Migration(statements, step);
  }
}

package dev.skep.formats.value;

import org.jspecify.annotations.Nullable;

/** Takes a column's values, one for each row, or throws {@link BadValue}. */
public interface ValueSink {
  /** A cell of a file that has no types, in valid UTF-8. */
  void text(byte[] bytes, int from, int to);

  /**
   * A value that has a type: String, Boolean, {@link Numeral}, a Number, byte[], LocalDate,
   * LocalDateTime, OffsetDateTime, or a List or Map of these.
   */
  void value(@Nullable Object value);
}

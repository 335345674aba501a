package dev.skep.yaml;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a record's constructor, or by a {@code parse} method, to refuse what the user wrote.
 * The mapper adds the position.
 */
public final class InvalidValueException extends IllegalArgumentException {
  private final @Nullable String key;

  /** Blames the whole value. */
  public InvalidValueException(String reason) {
    super(reason);
    this.key = null;
  }

  /** Blames one key of a record, as it is spelled in YAML. */
  public InvalidValueException(String key, String reason) {
    super(reason);
    this.key = key;
  }

  Optional<String> key() {
    return Optional.ofNullable(key);
  }
}

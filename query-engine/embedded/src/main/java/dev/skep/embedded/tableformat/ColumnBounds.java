package dev.skep.embedded.tableformat;

import dev.skep.hiveql.HiveType;
import java.util.Optional;

/**
 * What one column of one file can hold. Every value that is not NULL lies between the bounds,
 * inclusive. A bound need not be a value of the file, and an absent one rules nothing out.
 *
 * <p>A bound is a {@code Long}, {@code BigDecimal}, {@code Boolean}, {@code LocalDate}, {@code
 * LocalDateTime} or {@code String}. Strings are ordered by code point, unlike {@link
 * String#compareTo}.
 *
 * @param type the column's type when the file was written
 */
public record ColumnBounds(
    HiveType type, Nulls nulls, Optional<Object> lower, Optional<Object> upper) {

  /** How many of the file's values are NULL. */
  public enum Nulls {
    NONE,
    SOME,
    ALL;

    public static Nulls of(long nulls, long rows) {
      return nulls == 0 ? NONE : nulls == rows ? ALL : SOME;
    }
  }
}

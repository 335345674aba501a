package dev.skep.tasks.jdbc;

import dev.skep.formats.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tests whether a column would store a value, typed or as text, without changing it. */
final class Exactness {
  /** No database accepts a longer exponent, and expanding one would exhaust memory. */
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?0*\\d{1,5})?");

  /** A time of day with colons, or packed as in 20210301235959.9. */
  private static final Pattern CLOCK =
      Pattern.compile("(\\d\\d?:\\d\\d?(?::\\d\\d?)?|(?<=^\\d{8}[T ]?)\\d{6})(?:[.,](\\d+))?(.*)");

  private static final Pattern HALF_OF_DAY = Pattern.compile("(?i)[AP]M");

  private Exactness() {}

  /** The value as a finite number, or null if it is not one. */
  static @Nullable BigDecimal number(Object value) {
    if (value instanceof String text) {
      return NUMBER.matcher(text.strip()).matches() ? new BigDecimal(text.strip()) : null;
    }
    return Values.number(value);
  }

  /** Whether a number fits the scale. True for a non-number, which the database rejects itself. */
  static boolean hasPlaces(Object value, int places) {
    if (value instanceof BigDecimal exact
        ? exact.scale() <= places
        : value instanceof Long && places >= 0) {
      return true;
    }
    BigDecimal number = number(value);
    return number == null
        || number.scale() <= places
        || number.signum() == 0
        || number.stripTrailingZeros().scale() <= places;
  }

  /** Whether the nearest float or double equals the number, or prints as the number. */
  static boolean isFloating(Object value, boolean single) {
    if (value instanceof Float || (value instanceof Double && !single)) {
      return true;
    }
    BigDecimal number = number(value);
    if (number == null || (value instanceof Double wide && wide.floatValue() == wide)) {
      return true;
    }
    Number nearest = single ? (Number) number.floatValue() : (Number) number.doubleValue();
    BigDecimal spelled = Values.number(nearest);
    return spelled != null
        && (spelled.compareTo(number) == 0
            || new BigDecimal(nearest.doubleValue()).compareTo(number) == 0);
  }

  static boolean hasNoTimeOfDay(Object value) {
    if (value instanceof LocalDateTime time) {
      return time.toLocalTime().equals(LocalTime.MIDNIGHT);
    }
    if (value instanceof LocalDate) {
      return true;
    }
    Matcher clock = CLOCK.matcher(Values.text(value));
    return !clock.find()
        || ((clock.group(1) + fraction(clock)).matches("[0:]*") && !hasZone(clock));
  }

  /**
   * Whether a time column stores the value exactly.
   *
   * @param places the column's digits of a second
   * @param zoned whether the column honours an offset. PostgreSQL's other columns silently drop it
   */
  static boolean isTime(Object value, int places, boolean zoned) {
    if (value instanceof LocalDateTime time) {
      return hasPlaces(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 9), places);
    }
    Matcher clock = CLOCK.matcher(Values.text(value));
    return !clock.find()
        || (hasPlaces("0." + fraction(clock), places) && (zoned || !hasZone(clock)));
  }

  private static String fraction(Matcher clock) {
    return clock.group(2) == null ? "" : clock.group(2);
  }

  private static boolean hasZone(Matcher clock) {
    return !HALF_OF_DAY.matcher(clock.group(3)).replaceFirst("").isBlank();
  }
}

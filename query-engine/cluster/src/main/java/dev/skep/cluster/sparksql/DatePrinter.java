package dev.skep.cluster.sparksql;

import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.generate.DateToken;
import java.text.SimpleDateFormat;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints a time by a Java pattern, field by field. Spark's date_format refuses several letters,
 * reads {@code S} otherwise than SimpleDateFormat, and moves a time that its session's zone skips.
 */
final class DatePrinter {
  private static final String DAY = "CAST({0} AS DATE)";

  /** Weeks start on Sunday, and belong to the year of their Saturday. */
  private static final String SATURDAY = "date_add(" + DAY + ", 7 - dayofweek({0}))";

  private static final String MICROSECOND = "pmod(" + SparkCasts.MICROS + ", 1000000)";

  private static final Map<Character, String> NUMBERS =
      Map.ofEntries(
          Map.entry('M', "month({0})"),
          Map.entry('d', "day({0})"),
          Map.entry('D', "dayofyear({0})"),
          Map.entry('H', "hour({0})"),
          Map.entry('k', "(hour({0}) + 23) % 24 + 1"),
          Map.entry('K', "hour({0}) % 12"),
          Map.entry('h', "(hour({0}) + 11) % 12 + 1"),
          Map.entry('m', "minute({0})"),
          Map.entry('s', "second({0})"),
          Map.entry('w', "(dayofyear(" + SATURDAY + ") + 6) div 7"),
          Map.entry('W', "(day({0}) - dayofweek({0}) + 13) div 7"));

  private final SparkCall call;
  private final int patternIndex;
  private final ZoneId zone;
  private final boolean simple;

  DatePrinter(SparkCall call) {
    this(call, 1, call.settings().zone(), call.settings().simpleDates());
  }

  DatePrinter(SparkCall call, int patternIndex, ZoneId zone, boolean simple) {
    this.call = call;
    this.patternIndex = patternIndex;
    this.zone = zone;
    this.simple = simple;
  }

  String fromUnixTime() {
    return Templates.fill(template(), toLocal(SparkCasts.EPOCH + " + {0} * INTERVAL '1' SECOND"));
  }

  /** Hive goes through an instant, which moves a time that the session's zone skips. */
  String dateFormat() {
    return zone.getRules().isFixedOffset()
        ? template()
        : Templates.fill(
            template(),
            toLocal("convert_timezone(" + Quoting.string(zone.getId()) + ", 'UTC', {0})"));
  }

  private String toLocal(String utc) {
    return "convert_timezone('UTC', " + Quoting.string(zone.getId()) + ", " + utc + ")";
  }

  /** Takes the local time. */
  String template() {
    String pattern =
        call.size() <= patternIndex
            ? "yyyy-MM-dd HH:mm:ss"
            : call.text(patternIndex)
                .orElseThrow(() -> call.refusal("with a pattern that is not a constant"));
    return template(pattern);
  }

  String template(String pattern) {
    List<DateToken> tokens =
        DateToken.split(pattern)
            .filter(unused -> isValid(pattern))
            .orElseThrow(() -> call.refusal("with the pattern '" + pattern + "'"));
    String text =
        tokens.stream()
            .map(token -> token.field() ? field(token.text()) : Quoting.string(token.text()))
            .collect(Collectors.joining(", ", "concat(", ")"));
    // Earlier years have an era, and SimpleDateFormat gives them the Julian calendar or other
    // offsets.
    int firstYear = !simple ? 1 : zone.getRules().isFixedOffset() ? 1583 : 1901;
    return "CASE WHEN year({0}) >= %d THEN %s WHEN {0} IS NOT NULL THEN %s END"
        .formatted(firstYear, text, DateParser.failBefore(call, firstYear));
  }

  private boolean isValid(String pattern) {
    try {
      var unused =
          simple
              ? new SimpleDateFormat(pattern, Locale.US)
              : DateTimeFormatter.ofPattern(pattern, Locale.US);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private String field(String letters) {
    char letter = letters.charAt(0);
    int width = letters.length();
    String number = NUMBERS.get(letter);
    if (letter == 'E' || (letter == 'M' && width > 2)) {
      return name(letter, width);
    } else if (number != null) {
      return padded(number, width);
    } else if ("zZXx".indexOf(letter) >= 0 && zone.getRules().isFixedOffset()) {
      return Quoting.string(zoneText(letters));
    } else if (letter == 'Q' && width <= 2) {
      return padded("quarter({0})", width);
    } else if (letter == 'F' && simple) {
      return padded("(day({0}) + 6) div 7", width);
    } else if (letter == 'e' && width <= 2) {
      return padded("dayofweek({0})", width);
    }
    return switch (letter) {
      case 'y' -> year("year({0})", width);
      case 'Y' -> year("year(" + SATURDAY + ")", width);
      case 'u' -> simple ? padded("weekday({0}) + 1", width) : year("year({0})", width);
      case 'a' -> "if(hour({0}) < 12, 'AM', 'PM')";
      case 'S' ->
          simple
              ? padded(MICROSECOND + " div 1000", width)
              : "rpad(" + padded(MICROSECOND, 6) + ", " + width + ", '0')";
      default -> throw call.refusal("with '" + letters + "' in its pattern");
    };
  }

  /** DateTimeFormatter marks a year that is wider than four or more letters with a plus sign. */
  private String year(String value, int width) {
    if (width == 2) {
      return padded(value + " % 100", 2);
    }
    return simple || width < 4
        ? padded(value, width)
        : "concat(if(%s > %s, '+', ''), %s)"
            .formatted(value, "9".repeat(width), padded(value, width));
  }

  private String name(char letter, int width) {
    TextStyle style =
        width < 4 ? TextStyle.SHORT : width == 4 || simple ? TextStyle.FULL : TextStyle.NARROW;
    Stream<String> names =
        letter == 'M'
            ? Stream.of(Month.values()).map(month -> month.getDisplayName(style, Locale.US))
            : Stream.of(DayOfWeek.values()).map(day -> day.getDisplayName(style, Locale.US));
    return names
        .map(Quoting::string)
        .collect(
            Collectors.joining(
                ", ", letter == 'M' ? "elt(month({0}), " : "elt(weekday({0}) + 1, ", ")"));
  }

  private String zoneText(String letters) {
    if (!simple) {
      return DateTimeFormatter.ofPattern(letters, Locale.US).format(Instant.EPOCH.atZone(zone));
    }
    SimpleDateFormat format = new SimpleDateFormat(letters, Locale.US);
    format.setTimeZone(TimeZone.getTimeZone(zone));
    return format.format(0L);
  }

  private static String padded(String number, int width) {
    String text = "CAST(" + number + " AS STRING)";
    return width == 1
        ? text
        : "lpad(%1$s, greatest(%2$d, length(%1$s)), '0')".formatted(text, width);
  }
}

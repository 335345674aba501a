package dev.skep.yaml;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as users write and read them: {@code 90s}, {@code 1h30m}, {@code 7d}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\G *(\\d{1,9}(?:\\.\\d{1,3})?) *([a-z]+)");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  public static Duration parse(String text) {
    Matcher part = PART.matcher(text);
    double millis = 0;
    int end = 0;
    while (part.find()) {
      millis += Double.parseDouble(part.group(1)) * unit(part.group(2), text).toMillis();
      end = part.end();
    }
    if (!text.equals("0") && (end == 0 || end < text.length())) {
      throw invalid(text);
    }
    if (millis > LONGEST.toMillis()) {
      throw new InvalidValueException("'" + text + "' is too long. The limit is 36500d.");
    }
    return Duration.ofMillis(Math.round(millis));
  }

  private static Duration unit(String name, String text) {
    return switch (name) {
      case "ms" -> Duration.ofMillis(1);
      case "s", "sec", "second", "seconds" -> Duration.ofSeconds(1);
      case "m", "min", "minute", "minutes" -> Duration.ofMinutes(1);
      case "h", "hour", "hours" -> Duration.ofHours(1);
      case "d", "day", "days" -> Duration.ofDays(1);
      case "w", "week", "weeks" -> Duration.ofDays(7);
      default -> throw invalid(text);
    };
  }

  private static InvalidValueException invalid(String text) {
    return new InvalidValueException(
        "'" + text + "' is not a duration. Write a number and a unit, as 30s, 10m, 1h30m or 7d.");
  }

  /** Rounded to its two largest units. */
  public static String format(Duration duration) {
    long millis = duration.toMillis();
    if (millis < 1000) {
      return millis + "ms";
    }
    if (millis < 60_000) {
      long tenths = millis / 100 % 10;
      return millis / 1000 + (tenths == 0 ? "" : "." + tenths) + "s";
    }
    if (duration.toHours() == 0) {
      return pair(duration.toMinutes(), "m", duration.toSecondsPart(), "s");
    }
    return duration.toDays() == 0
        ? pair(duration.toHours(), "h", duration.toMinutesPart(), "m")
        : pair(duration.toDays(), "d", duration.toHoursPart(), "h");
  }

  private static String pair(long large, String largeUnit, long small, String smallUnit) {
    return large + largeUnit + (small == 0 ? "" : small + smallUnit);
  }
}

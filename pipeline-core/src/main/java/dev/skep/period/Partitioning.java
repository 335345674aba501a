package dev.skep.period;

import dev.skep.yaml.InvalidValueException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How time is cut into periods, and how each is named in a partition column. */
public final class Partitioning {
  public static final String DEFAULT_COLUMN = "dt";

  /** Times at which week-based years, 12-hour clocks and unpadded numbers go wrong. */
  private static final List<LocalDateTime> PROBES =
      List.of(
          LocalDateTime.of(2019, 12, 30, 13, 0),
          LocalDateTime.of(2021, 1, 11, 1, 0),
          LocalDateTime.of(2021, 11, 1, 0, 0));

  private final Grain grain;
  private final String format;
  private final String column;
  private final ZoneId zone;
  private final DateTimeFormatter formatter;

  /** Throws {@link InvalidValueException} if the format cannot tell periods apart. */
  public Partitioning(Grain grain, String format, String column, ZoneId zone) {
    this.grain = grain;
    this.format = format;
    this.column = column;
    this.zone = zone;
    this.formatter = formatter(grain, format);
    for (LocalDateTime probe : PROBES) {
      LocalDateTime start = grain.truncate(probe);
      if (!read(text(start, formatter, format)).equals(Optional.of(start))) {
        throw new InvalidValueException(
            "The format '%s' cannot tell one %s from another. Write it as %s, for example."
                .formatted(format, grain, grain.defaultFormat()));
      }
    }
  }

  public static Partitioning of(Grain grain, ZoneId zone) {
    return new Partitioning(grain, grain.defaultFormat(), DEFAULT_COLUMN, zone);
  }

  private static DateTimeFormatter formatter(Grain grain, String format) {
    DateTimeFormatterBuilder builder = pattern(format).parseDefaulting(ChronoField.ERA, 1);
    if (grain == Grain.MONTH) {
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    if (grain != Grain.HOUR) {
      builder.parseDefaulting(ChronoField.HOUR_OF_DAY, 0);
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }

  static DateTimeFormatterBuilder pattern(String format) {
    FormatLetters.check(format);
    try {
      return new DateTimeFormatterBuilder().appendPattern(format);
    } catch (IllegalArgumentException e) {
      throw notAFormat(format, e);
    }
  }

  static String text(TemporalAccessor time, DateTimeFormatter formatter, String format) {
    try {
      return formatter.format(time);
    } catch (DateTimeException e) {
      throw notAFormat(format, e);
    }
  }

  private static InvalidValueException notAFormat(String format, RuntimeException cause) {
    return new InvalidValueException(
        "'%s' is not a date format (%s). Use yyyy, MM, dd and HH."
            .formatted(format, cause.getMessage()));
  }

  public Grain grain() {
    return grain;
  }

  public String format() {
    return format;
  }

  public String column() {
    return column;
  }

  public ZoneId zone() {
    return zone;
  }

  /** The period whose partition has exactly this value. */
  public Optional<Period> ofValue(String value) {
    return read(value).map(start -> new Period(this, start)).filter(Period::exists);
  }

  /** Reads a {@code dt} that a user typed, in this format or in ISO form. */
  public Period period(String typed) {
    Optional<LocalDateTime> start = read(typed).or(() -> readIso(typed));
    if (start.isEmpty()) {
      Period example = new Period(this, grain.truncate(LocalDateTime.of(2021, 2, 21, 9, 0)));
      throw new InvalidValueException(
          "'%s' names no %s. Write it as %s.".formatted(typed, grain, example));
    }
    Period period = new Period(this, start.get());
    if (!period.exists()) {
      throw new InvalidValueException(
          "The %s %s does not exist in %s: the clocks skip it.".formatted(grain, typed, zone));
    }
    return period;
  }

  /** The first period that starts at or after the beginning of a typed {@code dt} or ISO date. */
  public Period first(String typed) {
    return isoDay(typed).map(day -> day.parts(this).get(0)).orElseGet(() -> period(typed));
  }

  /** Like {@link #first}, but an ISO date stands for its last hour. */
  public Period last(String typed) {
    return isoDay(typed)
        .map(day -> containing(day.endInstant().minusNanos(1)))
        .orElseGet(() -> period(typed));
  }

  private Optional<Period> isoDay(String typed) {
    return grain == Grain.HOUR ? of(Grain.DAY, zone).ofValue(typed) : Optional.empty();
  }

  /** The reverse of {@link Period#key}, for a key of any grain. */
  public Period ofKey(String key) {
    return new Period(this, grain.truncate(Period.startOfKey(key)));
  }

  public Period containing(Instant instant) {
    Period period = new Period(this, grain.truncate(LocalDateTime.ofInstant(instant, zone)));
    // Where the clocks go back by more than a period, the repeated time belongs to the last one.
    while (!period.endInstant().isAfter(instant)) {
      period = period.next();
    }
    return period;
  }

  String value(LocalDateTime start) {
    return formatter.format(start);
  }

  private Optional<LocalDateTime> read(String value) {
    try {
      LocalDateTime start = grain.truncate(LocalDateTime.parse(value, formatter));
      return value(start).equals(value) && start.getYear() <= 9999
          ? Optional.of(start)
          : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private Optional<LocalDateTime> readIso(String typed) {
    boolean hasDay = typed.length() >= "yyyy-MM-dd".length();
    boolean hasHour = typed.length() >= "yyyy-MM-ddTHH".length();
    if (!typed.matches("\\d{4}-\\d\\d(-\\d\\d([-T ]\\d\\d(:00){0,2})?)?")
        || (grain == Grain.HOUR && !hasHour)
        || (grain == Grain.DAY && !hasDay)) {
      return Optional.empty();
    }
    try {
      LocalDateTime start = Period.startOfKey(typed);
      return Optional.of(start).filter(grain.truncate(start)::equals);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partitioning that
        && grain == that.grain
        && format.equals(that.format)
        && column.equals(that.column)
        && zone.equals(that.zone);
  }

  @Override
  public int hashCode() {
    return format.hashCode();
  }

  @Override
  public String toString() {
    return column + " by " + grain + " as " + format + " in " + zone;
  }
}

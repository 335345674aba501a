package dev.skep.period;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** How long a period is, from the shortest to the longest. */
public enum Grain {
  HOUR(ChronoUnit.HOURS, "yyyy-MM-dd-HH"),
  DAY(ChronoUnit.DAYS, "yyyy-MM-dd"),
  MONTH(ChronoUnit.MONTHS, "yyyy-MM");

  private final ChronoUnit unit;
  private final String defaultFormat;

  Grain(ChronoUnit unit, String defaultFormat) {
    this.unit = unit;
    this.defaultFormat = defaultFormat;
  }

  public String defaultFormat() {
    return defaultFormat;
  }

  ChronoUnit unit() {
    return unit;
  }

  LocalDateTime truncate(LocalDateTime time) {
    return this == MONTH
        ? time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1)
        : time.truncatedTo(unit);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

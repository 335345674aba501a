package dev.skep.formats.parquet;

import java.time.ZoneId;

/**
 * What a reader brings to a Parquet file's dates and timestamps.
 *
 * @param zone where instants are shown, and where a writer that notes no zone is taken to have run
 * @param allInt96AreInstants whether that holds for every writer, and not only for parquet-mr
 * @param unmarkedDatesAreGregorian whether that holds for a file of Hive's that names no calendar
 */
public record TimeSettings(
    ZoneId zone, boolean allInt96AreInstants, boolean unmarkedDatesAreGregorian) {
  /** With Hive's defaults. */
  public static TimeSettings in(ZoneId zone) {
    return new TimeSettings(zone, false, false);
  }
}

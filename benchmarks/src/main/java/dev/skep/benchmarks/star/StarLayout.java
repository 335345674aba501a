package dev.skep.benchmarks.star;

import java.nio.file.Path;
import java.util.Locale;

/** A way to store the tables. Each has a database of its own. */
enum StarLayout {
  PARQUET("parquet", false),
  ORC("orc", false),
  PARQUET_DAILY("parquet", true),
  ORC_DAILY("orc", true);

  private final String format;
  private final boolean daily;

  StarLayout(String format, boolean daily) {
    this.format = format;
    this.daily = daily;
  }

  String format() {
    return format;
  }

  boolean daily() {
    return daily;
  }

  boolean partitions(StarTable table) {
    return daily && table.isFact();
  }

  String database() {
    return name().toLowerCase(Locale.ROOT);
  }

  Path folder(Path project, StarTable table) {
    return project.resolve("warehouse").resolve(database() + ".db").resolve(table.name());
  }
}

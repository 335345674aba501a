package dev.skep.benchmarks.star;

import java.util.List;

/**
 * A table of the workload.
 *
 * @param columns each as a name and a Hive type. A fact table's last one is its day
 */
record StarTable(String name, List<String> columns) {
  static final String DAY = "day_key";

  boolean isFact() {
    return columns.get(columns.size() - 1).startsWith(DAY + " ");
  }

  String allColumns() {
    return String.join(", ", columns);
  }

  /** What follows the table's name in Hive's CREATE TABLE. */
  String hiveDefinition(StarLayout layout) {
    int last = columns.size() - 1;
    String shape =
        layout.partitions(this)
            ? "(%s) PARTITIONED BY (%s)"
                .formatted(String.join(", ", columns.subList(0, last)), columns.get(last))
            : "(" + allColumns() + ")";
    return shape + " STORED AS " + layout.format();
  }
}

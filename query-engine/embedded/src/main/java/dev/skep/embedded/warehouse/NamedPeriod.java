package dev.skep.embedded.warehouse;

import dev.skep.hiveql.PartitionSpec;
import java.util.List;

/** Reads the period that a restore names. */
public final class NamedPeriod {
  private NamedPeriod() {}

  /**
   * Takes a partition's name as SHOW PARTITIONS prints it, or else a value of the period.
   *
   * @param known the table's partitions, now and in its history
   */
  public static PartitionSpec of(String text, List<String> columns, List<PartitionSpec> known) {
    PartitionSpec spec = PartitionSpec.ofPath(text);
    if (!spec.values().isEmpty() && columns.containsAll(spec.values().keySet())) {
      return spec;
    }
    String column = columns.contains("dt") ? "dt" : columns.get(0);
    return PartitionSpec.of(column, spelling(text, column, known));
  }

  /** The table's own spelling of a period that may have been typed with other separators. */
  private static String spelling(String dt, String column, List<PartitionSpec> known) {
    String digits = dt.replaceAll("[-/:T ]", "");
    List<String> alike =
        known.stream()
            .map(spec -> spec.values().getOrDefault(column, ""))
            .distinct()
            .filter(value -> value.replaceAll("[-/:T ]", "").equals(digits))
            .toList();
    return alike.size() == 1 ? alike.get(0) : dt;
  }
}

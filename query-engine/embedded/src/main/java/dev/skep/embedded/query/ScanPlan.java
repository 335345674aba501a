package dev.skep.embedded.query;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.pruning.ValueRanges;
import java.util.List;
import java.util.Map;

/**
 * The files that a scan reads.
 *
 * @param ranges by column name; no row outside them is needed
 */
record ScanPlan(
    Table table,
    List<Partition> partitions,
    Map<PartitionSpec, List<DataFile>> files,
    Map<String, ValueRanges> ranges) {
  List<DataFile> allFiles() {
    return files.values().stream().flatMap(List::stream).toList();
  }

  long bytes() {
    return allFiles().stream().mapToLong(DataFile::bytes).sum();
  }
}

package dev.skep.embedded.store.history;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.store.layout.PartitionFiles.Found;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.FileSets;
import dev.skep.embedded.warehouse.RowComparison;
import java.util.List;
import java.util.function.Function;

/** {@link FileSets} for the files that the store has recorded. */
public record FileComparison(Function<Found, DataFile> open, RowComparison rows) {
  /** With {@code anyFiles}, the rows may be in another order or in other files. */
  boolean same(
      Table table, Partition partition, List<Found> before, List<Found> after, boolean anyFiles) {
    return new FileSets(rows)
        .same(
            table,
            partition,
            before.stream().map(open).toList(),
            after.stream().map(open).toList(),
            anyFiles);
  }
}

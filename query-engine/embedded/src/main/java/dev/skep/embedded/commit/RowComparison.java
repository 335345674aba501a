package dev.skep.embedded.commit;

import dev.skep.embedded.catalog.DataFile;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import java.util.List;

/**
 * Reads two sets of a partition's files, and tells whether they hold the same rows in any order.
 */
@FunctionalInterface
public interface RowComparison {
  boolean same(Table table, Partition partition, List<DataFile> some, List<DataFile> others);
}

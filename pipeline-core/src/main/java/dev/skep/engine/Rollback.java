package dev.skep.engine;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.Set;

/**
 * Undoes earlier writes as part of a {@link Transaction}, so that a rerun replaces them at its
 * commit. The defaults are those of an engine that keeps no old versions and does not know its
 * files. Each method takes a partition that exists, by its full spec.
 */
public interface Rollback {
  /** The transaction's net changes so far, under the current names of their tables. */
  List<PartitionChange> changes();

  /** Removes all rows. A later INSERT INTO is still recorded as an append. */
  void clear(TableName table, PartitionSpec partition);

  /** Removes the partition with its files, even from an external table. */
  void drop(TableName table, PartitionSpec partition);

  /** False if another program has changed the partition's rows without changing its version. */
  default boolean isIntact(TableName table, PartitionSpec partition) {
    return true;
  }

  /** Whether {@link #rewind} can bring that version back. */
  default boolean keeps(TableName table, PartitionSpec partition, String version) {
    return false;
  }

  /** Brings back a version for which {@link #keeps} is true. */
  default void rewind(TableName table, PartitionSpec partition, String version) {
    throw new UnsupportedOperationException("This engine keeps no old versions");
  }

  /** The names of the partition's files, as {@link PartitionChange#files} gives them. */
  default Set<String> fileNames(TableName table, PartitionSpec partition) {
    return Set.of();
  }

  /** Removes some of the {@link #fileNames}. Call it before writing to the partition. */
  default void removeFiles(TableName table, PartitionSpec partition, Set<String> names) {
    throw new UnsupportedOperationException("This engine does not know its files");
  }

  /** Forgets this transaction's change to a partition, and tells whether it could. */
  default boolean discard(TableName table, PartitionSpec partition) {
    return false;
  }

  /**
   * Whether this transaction leaves the partition with the rows that it had.
   *
   * @param anyFiles whether the rows may be in another order, or in other files
   */
  default boolean isUnchanged(TableName table, PartitionSpec partition, boolean anyFiles) {
    return false;
  }

  /** Whether a partition is known to have the same rows as at an earlier version, in any files. */
  default boolean hasRowsOf(TableName table, PartitionSpec partition, String version) {
    return false;
  }
}

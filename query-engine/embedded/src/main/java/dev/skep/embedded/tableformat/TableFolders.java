package dev.skep.embedded.tableformat;

import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.hiveql.PartitionSpec;
import java.util.List;
import java.util.Map;

/**
 * What DDL does to the folders of tables and partitions, and to the files in them. Like the writes
 * of a {@link TableFormat}, the changes are only staged, and the methods fail in the same ways.
 */
public interface TableFolders {
  /** Where a write to a partition goes. The partition then has that folder. */
  default Folder folderToWrite(Table table, Partition partition) {
    return partition.folder();
  }

  /** Whether a table outside the warehouse also takes its files along when it is renamed. */
  default boolean movesWithName(Table table) {
    return false;
  }

  /** Creates a folder if it is missing. */
  void create(Table table, Folder folder);

  /** Deletes a folder if the commit leaves it empty. */
  void prune(Table table, Folder folder);

  /** Deletes a dropped database's folder if the commit leaves it empty. */
  void pruneDatabase(Folder folder);

  /** Forgets the files of dropped partitions, and deletes them if the table {@code ownsFiles}. */
  void drop(Table table, List<Partition> partitions, boolean ownsFiles);

  /** Takes the files of partitions along to their new states, which are the map's values. */
  void move(Table from, Table to, Map<Partition, Partition> moves);

  /** Forgets the files of a partition that now points at another folder. No file is moved. */
  void relocate(Table table, Partition partition);

  /** The partitions that have a folder under the table's own, for {@code MSCK}. */
  List<PartitionSpec> partitionFolders(Table table);

  /** Whether a folder will exist after the commit. */
  boolean exists(Folder folder);

  /** Whether the commit will remove every file that a folder has now. */
  boolean isEmptied(Folder folder);
}

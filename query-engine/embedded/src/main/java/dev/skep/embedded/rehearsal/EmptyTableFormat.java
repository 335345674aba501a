package dev.skep.embedded.rehearsal;

import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.TableFolders;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.hiveql.PartitionSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table format in which no table has files. It ignores every change. */
final class EmptyTableFormat implements TableFormat, TableFolders {
  private final boolean writesLocations;

  /**
   * @param writesLocations false for an overlay, which may therefore write any table
   */
  EmptyTableFormat(boolean writesLocations) {
    this.writesLocations = writesLocations;
  }

  @Override
  public Folder folderToWrite(Table table, Partition partition) {
    return writesLocations ? partition.folder() : new Folder(Folder.Kind.MANAGED, "");
  }

  @Override
  public Map<PartitionSpec, List<DataFile>> scan(Table table, List<Partition> partitions) {
    Map<PartitionSpec, List<DataFile>> files = new LinkedHashMap<>();
    partitions.forEach(partition -> files.put(partition.spec(), List.of()));
    return files;
  }

  @Override
  public List<Summary> summarize(Table table, List<Partition> partitions) {
    return partitions.stream().map(each -> new Summary(each.version(), List.of())).toList();
  }

  @Override
  public Optional<Written> written(PartitionKey partition) {
    return Optional.of(new Written(List.of(), false));
  }

  @Override
  public List<PartitionSpec> partitionFolders(Table table) {
    return List.of();
  }

  /** Always true, so that {@code MSCK} drops no partition. */
  @Override
  public boolean exists(Folder folder) {
    return true;
  }

  @Override
  public boolean isEmptied(Folder folder) {
    return false;
  }

  @Override
  public void stage(Table table, List<PartitionWrite> writes) {}

  @Override
  public void create(Table table, Folder folder) {}

  @Override
  public void prune(Table table, Folder folder) {}

  @Override
  public void pruneDatabase(Folder folder) {}

  @Override
  public void drop(Table table, List<Partition> partitions, boolean ownsFiles) {}

  @Override
  public void move(Table from, Table to, Map<Partition, Partition> moves) {}

  @Override
  public void relocate(Table table, Partition partition) {}
}

package dev.skep.embedded.format;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.PartitionSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A file that a scan reads as a part of a partition, and its local path. */
public record ScannedFile(
    PartitionSpec partition, FileLayout partitionLayout, DataFile file, Supplier<Path> local) {

  public ScannedFile(PartitionSpec partition, FileLayout partitionLayout, DataFile file) {
    this(partition, partitionLayout, file, file::localFile);
  }

  /** For a remote file this waits for its copy, so call it only when the bytes are needed. */
  public Path path() {
    return local.get();
  }

  public boolean isRemote() {
    return Locations.isRemote(file.source());
  }

  /** The same file, read from a copy. */
  public ScannedFile at(Supplier<Path> copy) {
    return new ScannedFile(partition, partitionLayout, file, copy);
  }

  public static List<Path> paths(List<ScannedFile> files) {
    return files.stream().map(ScannedFile::path).toList();
  }

  public String partitionValue(String column) {
    return partition.values().getOrDefault(column, PartitionSpec.DEFAULT_VALUE);
  }

  /**
   * How to read a file that does not describe itself. As in Hive, a partition keeps the format and
   * columns that it was created with.
   */
  public FileLayout layoutOnRead(TableDefinition table) {
    boolean partitioned = !table.partitionColumns().isEmpty();
    FileLayout layout = partitioned ? partitionLayout : table.layout();
    if (!layout.format().fileType().equals(file.layout().format().fileType())) {
      layout = file.layout();
    }
    List<TableColumn> written = file.layout().columns();
    // Rows appended since ADD COLUMNS keep their new values, which Hive would hide.
    if (partitioned && written.size() > layout.columns().size()) {
      return layout.withColumns(written);
    }
    // A partition's old type could be too small for a file that was added under another.
    List<TableColumn> columns = new ArrayList<>(layout.columns());
    for (int i = 0; i < Math.min(written.size(), columns.size()); i++) {
      TableColumn column = columns.get(i);
      if (!written.get(i).type().equals(column.type())) {
        columns.set(i, column.withType(table.layout().find(column).orElse(column).type()));
      }
    }
    return layout.withColumns(columns);
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.formats.io.FileEntry;
import java.util.List;

/**
 * A file of a partition, as a transaction sees it.
 *
 * @param source the file that holds its bytes until the commit
 */
record PartitionFile(StoredFile file, FileEntry source) {

  String name() {
    return file.name();
  }

  /** A file whose rows were not counted has rows unless it is empty. */
  static boolean hasRows(List<PartitionFile> files) {
    return files.stream().anyMatch(each -> each.file.rows().orElse(each.file.bytes()) > 0);
  }
}

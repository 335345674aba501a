package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.FileStamp;
import java.util.List;
import java.util.Optional;

/**
 * One object of the metastore before and after a commit.
 *
 * @param after as it is once the commit has finished
 * @param rows for a partition or an unpartitioned table
 */
public record ObjectChange(
    Optional<MetastoreObject> before, Optional<MetastoreObject> after, Optional<RowChange> rows) {

  /**
   * What a restore needs to know of a partition's rows.
   *
   * @param from the version before the commit
   * @param to the version after it
   * @param folder the folder that {@code files} were in
   * @param files the files before the commit, if it changed them
   */
  public record RowChange(String from, String to, String folder, Optional<List<FileStamp>> files) {}

  public ObjectName name() {
    return after.or(() -> before).orElseThrow().name();
  }

  public boolean renames() {
    return before.isPresent() && !before.get().name().equals(name());
  }
}

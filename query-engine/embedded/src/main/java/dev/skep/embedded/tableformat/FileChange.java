package dev.skep.embedded.tableformat;

import java.util.List;
import java.util.stream.Stream;

/**
 * The files that one write adds to a partition and removes from it.
 *
 * @param added written under the table's present layout
 * @param removed as this transaction's scan of the partition gave them
 * @param removesAll whether every earlier file goes, including any added since the scan
 */
public record FileChange(List<StagedFile> added, List<DataFile> removed, boolean removesAll) {
  public static FileChange append(List<StagedFile> added) {
    return new FileChange(added, List.of(), false);
  }

  /** With no files, this empties the partition. */
  public static FileChange replace(List<StagedFile> added) {
    return new FileChange(added, List.of(), true);
  }

  /** This rewrite or append together with another. */
  public FileChange and(FileChange other) {
    return rewrite(
        Stream.concat(removed.stream(), other.removed.stream()).toList(),
        Stream.concat(added.stream(), other.added.stream()).toList());
  }

  /** Exchanges some files for others, and leaves the rest of the partition untouched. */
  public static FileChange rewrite(List<DataFile> removed, List<StagedFile> added) {
    return new FileChange(added, removed, false);
  }
}

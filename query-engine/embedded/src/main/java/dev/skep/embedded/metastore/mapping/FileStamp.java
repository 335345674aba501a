package dev.skep.embedded.metastore.mapping;

import dev.skep.digest.TextHash;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.UniqueIds;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Identifies a file of a partition, so that another program's later file of that name is told
 * apart.
 *
 * @param name its path below the partition's folder
 * @param modified in milliseconds; 0 for a file that Skep named, whose name is never used again
 */
public record FileStamp(String name, long bytes, long modified) {

  public static FileStamp of(Volume.Listed file) {
    return new FileStamp(
        file.name(),
        file.bytes(),
        UniqueIds.isUniqueName(file.name()) ? 0 : file.entry().modifiedMillis());
  }

  public static List<FileStamp> of(List<Volume.Listed> files) {
    return files.stream().map(FileStamp::of).toList();
  }

  /** The same for the same files in any order, and empty for none. */
  static String hash(Collection<FileStamp> files) {
    return files.isEmpty()
        ? ""
        : TextHash.of(
            files.stream()
                .map(file -> file.name + "/" + file.bytes + "/" + file.modified)
                .sorted()
                .collect(Collectors.joining("\n")));
  }
}

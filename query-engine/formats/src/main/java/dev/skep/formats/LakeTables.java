package dev.skep.formats;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Recognizes the folders of Delta Lake, Iceberg and Hudi. They keep the files of deleted and
 * replaced rows, and only their logs tell which files count.
 */
public final class LakeTables {
  /** The file system that holds the folder. */
  public interface Folders {
    boolean exists(String path) throws IOException;

    /** The names of the files in a folder; none if there is no such folder. */
    List<String> names(String folder) throws IOException;
  }

  private LakeTables() {}

  /** Why the folder's files must not be read as they lie, if it belongs to such a table. */
  public static Optional<String> refusal(String folder, Folders folders) throws IOException {
    return format(folder.isEmpty() || folder.endsWith("/") ? folder : folder + "/", folders)
        .map(
            format ->
                "%s belongs to a table in the %s format, whose files include deleted and replaced rows. Export the table to plain files first, or read it with an engine that knows %s."
                    .formatted(folder, format, format));
  }

  private static Optional<String> format(String prefix, Folders folders) throws IOException {
    if (folders.exists(prefix + "_delta_log")) {
      return Optional.of("Delta Lake");
    } else if (folders.exists(prefix + ".hoodie")
        || folders.exists(prefix + ".hoodie_partition_metadata")) {
      return Optional.of("Hudi");
    }
    // Iceberg keeps its files in "data", beside "metadata".
    String above = prefix.replaceFirst("(^|/)data/$", "$1");
    return isIceberg(prefix, folders) || (!above.equals(prefix) && isIceberg(above, folders))
        ? Optional.of("Iceberg")
        : Optional.empty();
  }

  private static boolean isIceberg(String prefix, Folders folders) throws IOException {
    return folders.names(prefix + "metadata").stream()
        .anyMatch(name -> name.contains(".metadata.json"));
  }
}

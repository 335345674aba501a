package dev.skep.embedded.write;

import dev.skep.formats.AcidPaths;
import dev.skep.formats.io.FileEntry;
import dev.skep.guard.WriteGuard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Empties the folder of an INSERT OVERWRITE DIRECTORY. Files that Skep did not write are moved
 * aside, not deleted.
 */
public record DisplacedFiles(
    WriteGuard guard, Path warehouse, Consumer<String> messages, FileLocation place) {
  private static final String REMOTE_SHELTER = ".skep-displaced-";

  /** The names of query results in Hive and Skep. One pipeline may leave such files for another. */
  private static final Pattern QUERY_RESULT = Pattern.compile("\\d{6}_\\d.*");

  /** Stops a loop of symbolic links. */
  private static final int MAX_DEPTH = 32;

  /**
   * The reason not to empty the folder, if it holds a pipeline's script or source file, or a
   * transactional table.
   */
  Optional<String> objection(List<FileEntry> entries) throws IOException {
    if (AcidPaths.matches(place.location()) || holdsWriteFolder(entries, 0)) {
      return Optional.of(AcidPaths.OBJECTION);
    }
    Set<String> own = new HashSet<>(guard.filesWrittenTo(place.location()));
    List<String> foreign = new ArrayList<>();
    for (FileEntry entry : entries) {
      if (!own.contains(stamp(entry))) {
        addDelivered(entry, foreign, 0);
      }
    }
    return guard.objectionToDisplacing(foreign);
  }

  /** Whether any of a folder's entries is not the result of an earlier statement. */
  boolean anyForeign(List<FileEntry> entries) {
    Set<String> own = new HashSet<>(guard.filesWrittenTo(place.location()));
    return entries.stream().anyMatch(entry -> isForeign(entry, own));
  }

  private static boolean isForeign(FileEntry entry, Set<String> own) {
    return !own.contains(stamp(entry)) && !entry.name().startsWith(DirectoryWrite.WAITING);
  }

  private boolean holdsWriteFolder(List<FileEntry> entries, int depth) throws IOException {
    for (FileEntry entry : entries) {
      if (entry.folder()
          && depth < MAX_DEPTH
          && (AcidPaths.matches(entry.name())
              || holdsWriteFolder(place.files().list(entry.location()), depth + 1))) {
        return true;
      }
    }
    return false;
  }

  private void addDelivered(FileEntry entry, List<String> files, int depth) throws IOException {
    if (!entry.folder() && !QUERY_RESULT.matcher(entry.name()).matches()) {
      files.add(entry.location());
    } else if (entry.folder() && depth < MAX_DEPTH) {
      for (FileEntry child : place.files().list(entry.location())) {
        addDelivered(child, files, depth + 1);
      }
    }
  }

  /** Takes entries out of the folder. */
  void clear(List<FileEntry> entries) throws IOException {
    Set<String> own = new HashSet<>(guard.filesWrittenTo(place.location()));
    String prefix =
        place.isLocal() ? warehouse + "/.skep/displaced/" : place.location() + "/" + REMOTE_SHELTER;
    String shelter = prefix + UUID.randomUUID();
    boolean kept = false;
    for (FileEntry entry : entries) {
      if (entry.name().startsWith(REMOTE_SHELTER)) {
        continue;
      } else if (isForeign(entry, own)) {
        keep(entry, shelter);
        kept = true;
      }
      place.files().deleteTree(entry.location());
    }
    if (kept) {
      messages.accept("note: replaced files that Skep did not write are kept in " + shelter);
    }
  }

  private void keep(FileEntry entry, String shelter) throws IOException {
    place.files().createFolders(shelter);
    if (!place.isLocal()) {
      place.files().rename(entry.location(), shelter + "/" + entry.name());
      return;
    }
    // File by file, since a folder cannot be moved to another disk.
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of(entry.location()))) {
      files = all.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)).toList();
    }
    for (Path file : files) {
      Path target = Path.of(shelter).resolve(Path.of(place.location()).relativize(file));
      Files.createDirectories(target.resolveSibling(""));
      Files.move(file, target);
    }
  }

  /** Records that Skep wrote these files. The record lapses for a file that someone changes. */
  void remember(Set<String> names) throws IOException {
    Stream<FileEntry> all = place.files().list(place.location()).stream();
    Stream<FileEntry> own = all.filter(entry -> names.contains(entry.name()));
    guard.recordFolder(place.location(), own.map(DisplacedFiles::stamp).toList());
  }

  private static String stamp(FileEntry entry) {
    return entry.name() + "/" + entry.bytes() + "/" + entry.modifiedMillis();
  }
}

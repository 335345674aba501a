package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.files.Disk;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.Locations;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/**
 * The file operations of a commit, on any file system. Each may be repeated after a crash.
 *
 * @param scratch gives unused local paths
 * @param probe is told of each step before it is taken, so that a test can stop there
 */
public record FileMover(
    LocationResolver locations, Supplier<Path> scratch, Consumer<String> probe) {

  List<Volume.Listed> files(String folder) {
    return locations.volume(folder).files(folder);
  }

  void createFolder(String folder) {
    probe.accept("create " + folder);
    locations.volume(folder).createFolders(folder);
  }

  /** Gives a file a second name, under which no reader sees it half written. */
  void copy(String source, String target) {
    probe.accept("copy to " + target);
    if (!Locations.isRemote(source)) {
      put(Path.of(source), target);
      return;
    }
    Path fetched = scratch.get();
    try {
      locations.volume(source).get(source, fetched);
      put(fetched, target);
    } finally {
      locations.disk().delete(fetched.toString());
    }
  }

  private void put(Path source, String target) {
    Volume volume = locations.volume(target);
    if (!Locations.isRemote(target)) {
      volume.createFolders(Locations.parent(target));
      // A hard link to a symbolic link would break in another folder.
      locations.disk().link(Uncheck.get(() -> source.toRealPath()), Path.of(target));
      locations.disk().sync(Path.of(target));
    } else if (volume.can(FileIo.Ability.ATOMIC_PUT, target)) {
      volume.put(source, target);
    } else {
      String partial = sibling(target, Disk.PARTIAL, "");
      volume.delete(partial);
      volume.put(source, partial);
      volume.rename(partial, target);
    }
  }

  /** On an object store this copies and then deletes, which is safe to repeat. */
  void move(String source, String target) {
    probe.accept("move " + source);
    locations.volume(source).rename(source, target);
    if (!Locations.isRemote(source)) {
      // Hadoop's checksum of the file would make a later file of that name look damaged.
      locations.disk().delete(sibling(source, ".", ".crc"));
    }
  }

  /** Deletes a file that {@link #copy} has made or begun. */
  void delete(String file) {
    probe.accept("delete " + file);
    locations.volume(file).delete(file);
    locations.volume(file).delete(sibling(file, Disk.PARTIAL, ""));
  }

  void sync(String folder) {
    locations.volume(folder).syncFolder(folder);
  }

  /**
   * Deletes a folder that holds nothing but a job's mark, and then its empty parents below {@code
   * top}.
   */
  void prune(String folder, String top) {
    probe.accept("prune " + folder);
    Volume volume = locations.volume(folder);
    List<FileEntry> entries = volume.entries(folder);
    if (entries.stream().allMatch(entry -> entry.name().matches("_SUCCESS|\\._SUCCESS\\.crc"))) {
      entries.forEach(entry -> volume.delete(entry.location()));
    }
    boolean gone = volume.prune(folder);
    for (String parent = Locations.parent(folder);
        gone && parent.startsWith(top + "/");
        parent = Locations.parent(parent)) {
      gone = deleteIfEmpty(parent);
    }
  }

  /** Deletes a commit's own hidden folder. */
  void deleteArea(String area) {
    deleteTree(area);
    deleteIfEmpty(Locations.parent(area));
  }

  private void deleteTree(String folder) {
    if (!Locations.isRemote(folder)) {
      locations.disk().deleteTree(Path.of(folder));
      return;
    }
    Volume volume = locations.volume(folder);
    for (FileEntry entry : volume.entries(folder)) {
      if (entry.folder()) {
        deleteTree(entry.location());
      } else {
        volume.delete(entry.location());
      }
    }
    volume.delete(folder);
  }

  private boolean deleteIfEmpty(String folder) {
    Volume volume = locations.volume(folder);
    return volume.entries(folder).isEmpty() && volume.prune(folder);
  }

  private static String sibling(String file, String prefix, String suffix) {
    int slash = file.lastIndexOf('/') + 1;
    return file.substring(0, slash) + prefix + file.substring(slash) + suffix;
  }
}

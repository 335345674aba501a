package dev.skep.embedded.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All that one transaction puts on disk before its commit. Its folder in the work area comes first
 * and goes last, so the rest can be found if the process dies.
 */
final class Staging {
  private static final String PREFIX = "transaction-";

  /** Lists what was put in listed folders. A folder's address ends in a slash. */
  private static final String OUTSIDE = "outside";

  private final String mark;
  private final WorkArea work;
  private final Places places;
  private final Disk disk;

  private final Syncs syncs = new Syncs();
  private @Nullable Path folder;
  private int count;
  private boolean holdsFiles;

  Staging(String mark, WorkArea work, Places places) {
    this.mark = mark;
    this.work = work;
    this.places = places;
    this.disk = places.disk();
  }

  static boolean isTransactionFolder(Path folder) {
    return Disk.nameOf(folder).startsWith(PREFIX);
  }

  /** The address of the folder that holds the files of the transaction with this work folder. */
  static String dataOf(Path folder) {
    return Places.DATA + "/" + Disk.nameOf(folder).substring(PREFIX.length());
  }

  String mark() {
    return mark;
  }

  Path newScratchPath() {
    return folder().resolve(Integer.toString(count++));
  }

  Path newScratchFolder() {
    Path scratch = newScratchPath();
    disk.createFolders(scratch.toString());
    return scratch;
  }

  /** Takes an immutable copy of a file, begins to sync it, and returns its address. */
  String hold(String location, String name) {
    String data = dataOf(folder());
    if (!holdsFiles) {
      disk.createFolders(places.locate(data));
      holdsFiles = true;
    }
    String address = data + "/" + count++ + Marks.extension(name);
    Path held = places.path(address);
    places.volume(location).get(location, held);
    syncLater(() -> disk.sync(held));
    return address;
  }

  /** Creates a listed folder, which goes again if it stays empty and nothing is committed. */
  void createOutside(String address) {
    String location = places.locate(address);
    Volume volume = places.volume(location);
    if (!volume.exists(location)) {
      String top = address;
      for (String parent = Places.parentOf(top);
          !parent.isEmpty() && !volume.exists(places.locate(parent));
          parent = Places.parentOf(top)) {
        top = parent;
      }
      note(top + "/");
      volume.createFolders(location);
    }
  }

  /** Puts a held file in a listed folder under a hidden name, and returns that address. */
  String putOutside(String held, String folderAddress) {
    String address = folderAddress + "/.skep-" + mark + "-" + count++;
    note(address);
    places.volume(address).put(places.path(held), places.locate(address));
    return address;
  }

  void syncLater(Runnable sync) {
    syncs.start(sync);
  }

  /** Returns once all that is held would survive a loss of power. */
  void awaitDurable() {
    if (syncs.isEmpty()) {
      return;
    }
    if (holdsFiles) {
      Path data = places.path(dataOf(folder()));
      syncLater(() -> disk.sync(data));
      disk.sync(places.path(Places.DATA));
    }
    syncs.await();
  }

  Optional<Path> folderIfUsed() {
    return Optional.ofNullable(folder);
  }

  /** Deletes all but the addresses that a commit has come to need. */
  void clear(Set<String> needed) {
    if (folder != null) {
      settle(folder, needed, places);
      folder = null;
    }
  }

  /** Deletes what the transaction with this work folder left, except the addresses needed. */
  static void settle(Path folder, Set<String> needed, Places places) {
    Disk disk = places.disk();
    String data = dataOf(folder);
    for (Path file : disk.children(places.path(data))) {
      if (!needed.contains(data + "/" + Disk.nameOf(file))) {
        disk.delete(file.toString());
      }
    }
    disk.deleteEmpty(places.path(data));
    List<String> outside = notes(folder.resolve(OUTSIDE));
    NavigableSet<String> kept = new TreeSet<>(outside.isEmpty() ? Set.of() : needed);
    for (int i = outside.size() - 1; i >= 0; i--) {
      String address = outside.get(i);
      String location = places.locate(address);
      if (address.endsWith("/")) {
        String below = kept.ceiling(address);
        if (!kept.contains(Places.parentOf(address))
            && (below == null || !below.startsWith(address))) {
          places.volume(location).prune(location);
        }
      } else if (!needed.contains(address)) {
        places.volume(location).delete(location);
        if (!Places.isRemote(location)) {
          disk.delete(Disk.partialOf(Path.of(location)).toString());
        }
      }
    }
    disk.deleteTree(folder);
  }

  private void note(String address) {
    // The closing dot tells a whole line from one that a crash cut short.
    disk.appendLine(folder().resolve(OUTSIDE), URLEncoder.encode(address, UTF_8) + " .");
  }

  private static List<String> notes(Path file) {
    try {
      return !Files.exists(file)
          ? List.of()
          : Files.readAllLines(file).stream()
              .filter(line -> line.endsWith(" ."))
              .map(line -> URLDecoder.decode(line.substring(0, line.length() - 2), UTF_8))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path folder() {
    if (folder == null) {
      Path created = work.folder().resolve(PREFIX + mark);
      disk.createFolders(created.toString());
      folder = created;
    }
    return folder;
  }
}

package dev.skep.embedded.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.Locations;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * The files that one transaction writes before its commit. Data file names include the name of the
 * process's work folder, and files in tables' folders are listed in a journal there, so recovery
 * can delete a crashed writer's files.
 */
public final class Staging implements ScratchFiles {
  /**
   * The suffix of a journal, which lists the addresses created in listed folders. A folder's
   * address ends in a slash.
   */
  private static final String JOURNAL = "-outside";

  /** In a journal, follows the address that an upload will have once it is completed. */
  private static final String UPLOAD = "?";

  private final String id;
  private final WorkArea work;
  private final LocationResolver locations;
  private final Disk disk;

  private final Syncs syncs = new Syncs();
  private int count;
  private final List<String> held = new ArrayList<>();

  /** The addresses that {@link #newDataPath} gave and {@link #hold} has not seen, by location. */
  private final Map<String, String> offered = new HashMap<>();

  private final List<Path> scratchFolders = new ArrayList<>();
  private @Nullable Path looseFiles;
  private boolean hasJournal;

  public Staging(String id, WorkArea work, LocationResolver locations) {
    this.id = id;
    this.work = work;
    this.locations = locations;
    this.disk = locations.disk();
  }

  /** The address prefix of the files held by the process with this work folder. */
  public static String heldBy(Path workFolder) {
    return LocationResolver.DATA + "/" + Disk.nameOf(workFolder) + "-";
  }

  /** The address prefix of the files that this transaction holds. */
  public String heldPrefix() {
    return heldBy(folder()) + id + "-";
  }

  public String id() {
    return id;
  }

  @Override
  public Path newPath() {
    if (looseFiles == null) {
      looseFiles = newFolder();
    }
    return looseFiles.resolve(id + "-" + count++);
  }

  @Override
  public Path newFolder() {
    Path scratch = work.takeEmptyFolder().orElseGet(() -> folder().resolve(id + "-" + count++));
    scratchFolders.add(scratch);
    disk.createFolders(scratch.toString());
    return scratch;
  }

  @Override
  public Path newDataPath(String extension) {
    String address = newAddress(extension);
    Path path = locations.path(address);
    offered.put(path.toString(), address);
    return path;
  }

  /** Links or copies a file into the data folder, starts to sync it, and returns its address. */
  public String hold(String location, String name) {
    String address = offered.remove(location);
    if (address == null) {
      address = newAddress(UniqueIds.extension(name));
      locations.volume(location).get(location, locations.path(address));
    }
    Path copy = locations.path(address);
    syncLater(() -> disk.sync(copy));
    return address;
  }

  private String newAddress(String extension) {
    if (held.isEmpty()) {
      disk.createFolders(locations.locate(LocationResolver.DATA));
    }
    String address = heldPrefix() + count++ + extension;
    held.add(address);
    return address;
  }

  /** Creates a listed folder. It is deleted again if it stays empty and nothing is committed. */
  public void createListedFolder(String address) {
    String location = locations.locate(address);
    Volume volume = locations.volume(location);
    if (!volume.exists(location)) {
      String top = address;
      for (String parent = Locations.parent(top);
          !parent.isEmpty() && !volume.exists(locations.locate(parent));
          parent = Locations.parent(top)) {
        top = parent;
      }
      journal(top + "/");
      volume.createFolders(location);
    }
  }

  /**
   * A new file that is at its folder, but that no reader sees yet.
   *
   * @param handle the ticket of an upload, or else the address of a hidden file
   */
  public record Waiting(boolean isUpload, String handle) {}

  /** Sends held files to their listed folders, and returns how each waits there, by address. */
  public Map<String, Waiting> send(List<StoredFile> files) {
    record Transfer(StoredFile file, Optional<String> hidden) {}
    Map<String, Transfer> transfers = new LinkedHashMap<>();
    for (StoredFile file : files) {
      Optional<String> hidden =
          takesUploads(file.folder())
              ? Optional.empty()
              : Optional.of(file.folder() + "/.skep-" + id + "-" + count++);
      journal(hidden.orElse(file.address() + UPLOAD));
      transfers.put(locations.locate(hidden.orElse(file.address())), new Transfer(file, hidden));
    }
    Map<String, Waiting> sent =
        locations.onEach(
            transfers.keySet(),
            (volume, target) -> {
              Transfer transfer = Objects.requireNonNull(transfers.get(target));
              Path source = locations.path(transfer.file().held().orElseThrow());
              if (transfer.hidden().isEmpty()) {
                return new Waiting(true, volume.upload(source, target));
              }
              volume.put(source, target);
              return new Waiting(false, transfer.hidden().get());
            });
    Map<String, Waiting> byAddress = new HashMap<>();
    sent.forEach(
        (target, how) ->
            byAddress.put(Objects.requireNonNull(transfers.get(target)).file().address(), how));
    return byAddress;
  }

  /** Whether files are published in this folder without a rename. It then needs no creating. */
  public boolean takesUploads(String folder) {
    return locations.volume(folder).can(FileIo.Ability.STAGED_UPLOAD, locations.locate(folder));
  }

  public void syncLater(Runnable sync) {
    syncs.start(sync);
  }

  /** Waits until all held files would survive a loss of power. */
  public void awaitDurable() {
    if (syncs.isEmpty()) {
      return;
    }
    if (!held.isEmpty()) {
      disk.sync(locations.path(LocationResolver.DATA));
    }
    syncs.await();
  }

  /** Deletes the transaction's files, except those at the addresses that its commit needs. */
  public void clear(Set<String> needed) {
    for (String address : held) {
      if (!needed.contains(address)) {
        disk.delete(locations.locate(address));
      }
    }
    if (hasJournal) {
      Path journal = folder().resolve(id + JOURNAL);
      clearJournaled(journal, needed, locations);
      disk.delete(journal.toString());
    }
    for (Path scratch : scratchFolders) {
      disk.children(scratch).forEach(disk::deleteTree);
      // Without a commit the folder is not reused, because cancelled work may still write there.
      if (needed.isEmpty() || !work.keepEmptyFolder(scratch)) {
        disk.deleteTree(scratch);
      }
    }
    work.leave(id);
  }

  /** Deletes the files that a crashed process left outside its work folder, unless needed. */
  public static void clearAbandoned(
      Path workFolder, Set<String> needed, LocationResolver locations) {
    Disk disk = locations.disk();
    String prefix = heldBy(workFolder);
    for (Path file : disk.children(locations.path(LocationResolver.DATA))) {
      String address = LocationResolver.DATA + "/" + Disk.nameOf(file);
      boolean unfinished = address.replace("/" + Disk.PARTIAL, "/").startsWith(prefix);
      if (unfinished && !needed.contains(address)) {
        disk.delete(file.toString());
      }
    }
    for (Path file : disk.children(workFolder)) {
      if (Disk.nameOf(file).endsWith(JOURNAL)) {
        clearJournaled(file, needed, locations);
      }
    }
  }

  private static void clearJournaled(Path journal, Set<String> needed, LocationResolver locations) {
    Disk disk = locations.disk();
    List<String> addresses = readJournal(journal);
    NavigableSet<String> kept = new TreeSet<>(needed);
    for (int i = addresses.size() - 1; i >= 0; i--) {
      String address = addresses.get(i);
      String location = locations.locate(address);
      if (address.endsWith("/")) {
        String below = kept.ceiling(address);
        if (!kept.contains(Locations.parent(address))
            && (below == null || !below.startsWith(address))) {
          locations.volume(location).prune(location);
        }
      } else if (address.endsWith(UPLOAD)) {
        String target = address.substring(0, address.length() - UPLOAD.length());
        if (!needed.contains(target)) {
          locations.volume(target).abortUploads(locations.locate(target));
        }
      } else if (!needed.contains(address)) {
        locations.volume(location).delete(location);
        if (!Locations.isRemote(location)) {
          disk.delete(Disk.partialOf(Path.of(location)).toString());
        }
      }
    }
  }

  private void journal(String address) {
    hasJournal = true;
    // The closing dot tells a whole line from one that a crash cut short.
    disk.appendLine(folder().resolve(id + JOURNAL), URLEncoder.encode(address, UTF_8) + " .");
  }

  private static List<String> readJournal(Path file) {
    List<String> lines =
        Files.exists(file) ? Uncheck.get(() -> Files.readAllLines(file)) : List.of();
    return lines.stream()
        .filter(line -> line.endsWith(" ."))
        .map(line -> URLDecoder.decode(line.substring(0, line.length() - 2), UTF_8))
        .toList();
  }

  private Path folder() {
    return work.enter(id);
  }
}

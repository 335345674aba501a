package dev.skep.embedded.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.engine.EngineException;
import dev.skep.formats.io.Locations;
import dev.skep.store.Store;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Ties a warehouse to its store. A store that lacks some of the warehouse's commits would take
 * their files for a user's own, and read them beside the rows that they replaced.
 *
 * <p>A file in the warehouse holds the number and time of the last commit. It is written after the
 * store has the commit, and needs no sync: a crash can only leave it behind the store, or empty.
 * Then, as in a warehouse from before there were markers, the data files decide. Needs the lock.
 */
final class StoreMarker {
  private static final Pattern TEXT = Pattern.compile("commit (\\d{18}) at (-?\\d{17,18})\n");

  private record Mark(long commit, long time) {}

  private final Store store;
  private final LocationResolver locations;
  private final Path work;
  private final Path file;
  private final Path data;

  StoreMarker(Store store, LocationResolver locations, Path work) {
    this.store = store;
    this.locations = locations;
    this.work = work;
    this.file = locations.warehouse().resolve(LocationResolver.HIDDEN).resolve("last-commit");
    this.data = locations.path(LocationResolver.DATA);
  }

  /** Refuses a store that belongs to another warehouse, or to an older or newer copy of it. */
  void check() {
    store
        .read(handle -> verify(new CommitLog(handle)))
        .ifPresent(head -> advance(head.commit(), head.time()));
  }

  /** Returns the store's last commit if the marker has yet to record it. */
  private Optional<Mark> verify(CommitLog log) {
    long head = log.state().head();
    Optional<Mark> mark = read();
    if (head == 0 && !Files.exists(data)) {
      // A new warehouse, or one whose data folder was moved aside because its store was lost.
      if (mark.isPresent()) {
        locations.disk().delete(file.toString());
      }
      return Optional.empty();
    }
    long known = mark.map(Mark::commit).orElse(0L);
    Optional<Boolean> sameHistory =
        mark.flatMap(last -> log.timeOf(known).map(time -> time == last.time()));
    if (known > head) {
      throw refusal(
          head == 0
              ? "is new or empty, but the warehouse has been written"
              : "is another one, or an older copy: it ends at commit "
                  + head
                  + ", and the warehouse has reached "
                  + known);
    } else if (sameHistory.equals(Optional.of(false))) {
      throw refusal("is another one: its commit " + known + " is not the warehouse's");
    } else if (known == head && sameHistory.isPresent()) {
      return Optional.empty();
    } else if (locations.remoteWarehouse().isPresent() && mark.isPresent() && head > known + 1) {
      // A crash leaves the marker only one commit behind.
      throw new EngineException(
          EngineException.Kind.PLATFORM,
          ("The warehouse %s was written by a process that does not share the folder %s, which holds"
                  + " its locks. Give all machines that folder. If no other is writing, delete %s.")
              .formatted(locations.remoteWarehouse().get(), locations.warehouse(), file),
          null);
    }
    List<String> newer = log.heldSince(known);
    if (!newer.isEmpty()
        && newer.stream()
            .noneMatch(held -> Locations.isRemote(held) || Files.exists(locations.path(held)))) {
      throw refusal("lists files that the warehouse lacks, which is another one or an older copy");
    } else if (sameHistory.isEmpty() && hasUnknownData(log)) {
      throw refusal(
          "does not know the warehouse's files: it is new, another one, or an older copy");
    }
    return head > 0
        ? Optional.of(new Mark(head, log.timeOf(head).orElseThrow()))
        : Optional.empty();
  }

  /**
   * Whether the data folder has files that this store does not know. A power cut can leave such a
   * file behind too, but never one that is linked into a table's folder.
   */
  private boolean hasUnknownData(CommitLog log) {
    Set<String> known = new HashSet<>(log.heldUnder(LocationResolver.DATA));
    log.pendingSteps().forEach(pending -> known.add(pending.step().source()));
    List<Path> files;
    try (Stream<Path> all = Files.exists(data) ? Files.walk(data) : Stream.<Path>empty()) {
      files = all.filter(Files::isRegularFile).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A running or crashed process may have files that are not committed.
    List<String> unsettled = locations.disk().children(work).stream().map(Staging::heldBy).toList();
    boolean anyKnown = false;
    List<Path> unknown = new ArrayList<>();
    for (Path held : files) {
      String address = LocationResolver.DATA + "/" + data.relativize(held);
      if (known.contains(address)) {
        anyKnown = true;
      } else if (unsettled.stream().noneMatch(address::startsWith) && Files.exists(held)) {
        unknown.add(held);
      }
    }
    return anyKnown ? unknown.stream().anyMatch(StoreMarker::isLinked) : !unknown.isEmpty();
  }

  private static boolean isLinked(Path held) {
    try {
      return (Integer) Files.getAttribute(held, "unix:nlink") > 1;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** Records a commit. The file is overwritten in place, so a full disk cannot empty it. */
  void advance(long commit, long millis) {
    locations.disk().createFolders(data.toString());
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      byte[] text =
          String.format(Locale.ROOT, "commit %018d at %018d\n", commit, millis)
              .getBytes(ISO_8859_1);
      out.write(text);
      if (out.length() > text.length) {
        out.setLength(text.length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<Mark> read() {
    try {
      return Optional.of(TEXT.matcher(Files.readString(file, ISO_8859_1)))
          .filter(Matcher::matches)
          .map(text -> new Mark(Long.parseLong(text.group(1)), Long.parseLong(text.group(2))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private EngineException refusal(String reason) {
    return new EngineException(
        EngineException.Kind.DATA,
        """
        The store %s does not belong to the warehouse %s. It %s. Nothing was changed. To recover:
          - If the settings name the wrong 'store' or 'warehouse', mend them.
          - From a backup, put back the store and the warehouse together.
          - If the right store is lost, move this store and the folder %s aside. The tables' folders keep the rows: create the tables again, and run MSCK REPAIR TABLE on the partitioned ones."""
            .formatted(store.description(), locations.warehouse(), reason, data),
        null);
  }
}

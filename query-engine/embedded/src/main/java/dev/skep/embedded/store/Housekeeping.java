package dev.skep.embedded.store;

import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.staging.WorkArea;
import dev.skep.embedded.store.layout.FolderPublisher;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.formats.io.Locations;
import dev.skep.store.Store;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Recovers from crashed processes, and deletes the versions that have expired. */
record Housekeeping(Store store, LocationResolver locations, WorkArea work) {

  /** Deletes crashed processes' files, and finishes pending steps. Needs the commit lock. */
  void recover() {
    try {
      work.clearAbandoned(
          folder -> Staging.clearAbandoned(folder, needed(Staging.heldBy(folder)), locations));
    } finally {
      new FolderPublisher(store, locations).finishInWarehouse();
    }
  }

  /** The recorded held files with this prefix, and all that pending steps name. Needs the lock. */
  Set<String> needed(String prefix) {
    // A write transaction waits for any commit that the server is still carrying out.
    return write(
        log -> {
          Set<String> found = new HashSet<>(log.heldUnder(prefix));
          for (CommitLog.PendingStep pending : log.pendingSteps()) {
            found.add(pending.step().source());
            found.add(pending.step().target());
          }
          return found;
        });
  }

  Optional<Instant> oldestCommit() {
    return read(CommitLog::oldestTime);
  }

  boolean hasExpired(Instant oldestKept) {
    return read(log -> log.lastCommitBy(oldestKept)) > 0;
  }

  /**
   * Deletes the files replaced before {@code oldestKept}, unless a reader or a pending step needs
   * them. Their rows are deleted last, so an interrupted expiry is repeated. Needs the commit lock.
   */
  void expire(Instant oldestKept) {
    long horizon = Math.min(read(log -> log.lastCommitBy(oldestKept)), work.oldestSnapshot());
    if (horizon < read(CommitLog::firstCommit)) {
      return;
    }
    Set<String> awaited = new HashSet<>();
    for (CommitLog.PendingStep pending : read(CommitLog::pendingSteps)) {
      awaited.add(pending.step().source());
      awaited.add(pending.step().target());
    }
    List<String> expired = write(log -> log.raiseHorizon(horizon));
    Set<String> kept = new HashSet<>();
    expired.stream().filter(awaited::contains).forEach(kept::add);
    List<String> deletable =
        expired.stream()
            .filter(held -> !awaited.contains(held))
            .filter(held -> !Locations.isRemote(held) || held.contains(CommitPlan.REPLACED))
            .toList();
    AtomicBoolean remoteIsDown = new AtomicBoolean();
    Map<String, Boolean> deleted =
        locations.onEach(deletable, (volume, held) -> delete(volume, held, remoteIsDown));
    Set<String> folders = new HashSet<>();
    deleted.forEach(
        (held, gone) -> {
          if (gone) {
            folders.add(locations.locate(Locations.parent(held)));
          } else {
            kept.add(held);
          }
        });
    folders.remove(locations.locate(LocationResolver.DATA));
    locations.onEach(folders, Volume::prune);
    store.update(handle -> new CommitLog(handle).forgetBefore(horizon, kept));
  }

  /** Tells whether the file is gone. After one failure, no more time is spent on remote files. */
  private boolean delete(Volume volume, String held, AtomicBoolean remoteIsDown) {
    boolean remote = Locations.isRemote(held);
    if (remote && remoteIsDown.get()) {
      return false;
    }
    try {
      volume.delete(locations.locate(held));
      return true;
    } catch (UncheckedIOException e) {
      remoteIsDown.compareAndSet(false, remote);
      return false;
    }
  }

  private <T> T read(Function<CommitLog, T> query) {
    return store.read(handle -> query.apply(new CommitLog(handle)));
  }

  private <T> T write(Function<CommitLog, T> change) {
    return store.write(handle -> change.apply(new CommitLog(handle)));
  }
}

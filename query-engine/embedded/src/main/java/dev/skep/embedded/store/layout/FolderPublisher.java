package dev.skep.embedded.store.layout;

import dev.skep.embedded.files.Disk.Likeness;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Syncs;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.embedded.store.rows.CommitLog.PendingStep;
import dev.skep.embedded.store.rows.FolderStep;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import dev.skep.formats.remote.Requests;
import dev.skep.store.Store;
import dev.skep.store.StoreException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Carries out the {@link FolderStep}s of commits. If a step fails, its table's steps stay pending
 * for the next try, and other tables go on. Needs the commit lock.
 */
public record FolderPublisher(Store store, LocationResolver locations) {

  /** Steps of these kinds each touch files of their own, so their order does not matter. */
  private static final Set<FolderStep.Action> INDEPENDENT =
      EnumSet.of(
          FolderStep.Action.SET_ASIDE,
          FolderStep.Action.PUBLISH,
          FolderStep.Action.COMPLETE,
          FolderStep.Action.CONFIRM);

  /**
   * Finishes these tables, and any other that has yet to change one of these locations, as a
   * dropped table of the same name may have. Tries every table, and throws the first failure.
   */
  public void finish(Set<Long> tables, Set<String> folders) {
    List<PendingStep> steps = pending();
    Set<Long> concerned = new HashSet<>(tables);
    for (PendingStep next : steps) {
      FolderStep step = next.step();
      String place = locations.locate(step.target());
      for (;
          place.length() > 1 && !concerned.contains(step.table());
          place = Locations.parent(place)) {
        if (folders.contains(place)) {
          concerned.add(step.table());
        }
      }
    }
    finish(steps, concerned);
  }

  /**
   * Leaves tables at a remote LOCATION until their next use, since their servers may be slow or
   * gone, or be named only by a script's own settings.
   */
  public void finishInWarehouse() {
    List<PendingStep> steps = pending();
    Set<Long> tables = new HashSet<>();
    steps.forEach(next -> tables.add(next.step().table()));
    for (PendingStep next : steps) {
      String target = next.step().target();
      if (Locations.isRemote(target) && !locations.isInRemoteWarehouse(target)) {
        tables.remove(next.step().table());
      }
    }
    finish(steps, tables);
  }

  private List<PendingStep> pending() {
    return store.read(handle -> new CommitLog(handle).pendingSteps());
  }

  public void finish(List<PendingStep> steps, Set<Long> tables) {
    if (store.isReadOnly()
        && steps.stream().anyMatch(next -> tables.contains(next.step().table()))) {
      throw new StoreException(
          "The base has not finished a commit to this table. Read the table under the base's own settings, which finishes it.",
          null);
    }
    Map<Long, UncheckedIOException> failures = new LinkedHashMap<>();
    Map<Long, Long> lastSteps = new HashMap<>();
    // Removals and renames are synced. A link that a power cut undoes loses no rows.
    Set<String> toSync = new HashSet<>();
    for (List<PendingStep> batch : batches(steps)) {
      PendingStep last = batch.get(batch.size() - 1);
      FolderStep step = last.step();
      if (tables.contains(step.table()) && !failures.containsKey(step.table())) {
        try {
          take(batch);
          lastSteps.put(step.table(), last.id());
        } catch (UncheckedIOException e) {
          failures.put(step.table(), e);
        }
        if (step.action() != FolderStep.Action.LINK && step.action() != FolderStep.Action.CREATE) {
          toSync.add(Locations.parent(locations.locate(step.target())));
        }
      }
    }
    if (!lastSteps.isEmpty()) {
      Syncs syncs = new Syncs();
      for (String folder : toSync) {
        Volume volume = locations.volume(folder);
        syncs.start(() -> volume.syncFolder(folder));
      }
      syncs.await();
      // If a power cut undoes this, the steps are repeated, as after a crash just before it.
      store.writeUnsynced(
          handle -> {
            lastSteps.forEach(new CommitLog(handle)::finishSteps);
            return true;
          });
    }
    for (UncheckedIOException failure : failures.values()) {
      throw failure;
    }
  }

  /** Groups the neighbouring remote steps that can be taken at once. Any other step is alone. */
  private static List<List<PendingStep>> batches(List<PendingStep> steps) {
    List<List<PendingStep>> batches = new ArrayList<>();
    FolderStep previous = null;
    for (PendingStep next : steps) {
      FolderStep step = next.step();
      if (previous == null
          || previous.table() != step.table()
          || previous.action() != step.action()
          || !Locations.isRemote(step.target())) {
        batches.add(new ArrayList<>());
      }
      batches.get(batches.size() - 1).add(next);
      previous =
          INDEPENDENT.contains(step.action()) && Locations.isRemote(step.target()) ? step : null;
    }
    return batches;
  }

  private void take(List<PendingStep> batch) {
    PendingStep last = batch.get(batch.size() - 1);
    Volume volume = locations.volume(last.step().target());
    if (!Locations.isRemote(last.step().target())) {
      take(last.step(), volume);
      return;
    }
    Requests.forEach(batch, next -> take(next.step(), volume));
    if (last.step().action() == FolderStep.Action.SET_ASIDE) {
      // A later step may put a file of the same name there, which a repeat would take for the old.
      store.update(handle -> new CommitLog(handle).finishSteps(last.step().table(), last.id()));
    }
  }

  private void take(FolderStep step, Volume volume) {
    String target = locations.locate(step.target());
    String source =
        step.action() == FolderStep.Action.COMPLETE
            ? step.source()
            : locations.locate(step.source());
    switch (step.action()) {
      case CREATE -> volume.createFolders(target);
      case LINK -> locations.disk().linkOnce(Path.of(source), Path.of(target));
      case PUBLISH -> {
        if (volume.exists(source)) {
          volume.rename(source, target);
        }
      }
      case COMPLETE -> volume.complete(source, target);
      case CONFIRM -> {
        Optional<Long> size = locations.disk().find(source).map(FileEntry::bytes);
        if (size.isPresent() && !size.equals(volume.find(target).map(FileEntry::bytes))) {
          volume.put(Path.of(source), target);
        }
        locations.disk().delete(source);
      }
      case SET_ASIDE -> volume.moveOnce(source, target);
      case UNLINK -> {
        if (locations.disk().compare(Path.of(source), target) != Likeness.DIFFERENT) {
          locations.disk().delete(target);
        }
      }
      case PRUNE -> {
        boolean gone = volume.prune(target);
        for (String parent = Locations.parent(target);
            gone && !Locations.isRemote(parent) && parent.startsWith(source + "/");
            parent = Locations.parent(parent)) {
          gone = locations.disk().deleteEmpty(Path.of(parent));
        }
      }
    }
  }
}

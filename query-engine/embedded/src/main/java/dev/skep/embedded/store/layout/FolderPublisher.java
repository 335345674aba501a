package dev.skep.embedded.store.layout;

import dev.skep.embedded.files.Disk.Likeness;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Syncs;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.embedded.store.rows.CommitLog.PendingStep;
import dev.skep.embedded.store.rows.FolderStep;
import dev.skep.formats.io.Locations;
import dev.skep.store.Store;
import dev.skep.store.StoreException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Carries out the {@link FolderStep}s of commits. If a step fails, its table's steps stay pending
 * for the next try, and other tables go on. Needs the commit lock.
 */
public record FolderPublisher(Store store, LocationResolver locations) {

  /** Tries every table, and throws the first failure. */
  public void finish(Set<Long> tables) {
    finish(pending(), tables);
  }

  /** Skips tables with remote folders, whose servers may be slow or gone, until their next use. */
  public void finishLocal() {
    List<PendingStep> steps = pending();
    Set<Long> tables = new HashSet<>();
    steps.forEach(next -> tables.add(next.step().table()));
    for (PendingStep next : steps) {
      if (Locations.isRemote(next.step().target())) {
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
    for (PendingStep next : steps) {
      FolderStep step = next.step();
      if (tables.contains(step.table()) && !failures.containsKey(step.table())) {
        String target = locations.locate(step.target());
        try {
          take(step, target);
          lastSteps.put(step.table(), next.id());
        } catch (UncheckedIOException e) {
          failures.put(step.table(), e);
        }
        if (step.action() != FolderStep.Action.LINK && step.action() != FolderStep.Action.CREATE) {
          toSync.add(Locations.parent(target));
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

  private void take(FolderStep step, String target) {
    Volume volume = locations.volume(target);
    String source = locations.locate(step.source());
    switch (step.action()) {
      case CREATE -> volume.createFolders(target);
      case LINK -> locations.disk().linkOnce(Path.of(source), Path.of(target));
      case PUBLISH -> {
        if (volume.exists(source)) {
          volume.rename(source, target);
        }
      }
      case SET_ASIDE -> {
        if (!volume.exists(target) && volume.exists(source)) {
          volume.rename(source, target);
        }
      }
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

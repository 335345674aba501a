package dev.skep.embedded.commit;

import dev.skep.embedded.catalog.CommitLog;
import dev.skep.embedded.catalog.CommitLog.PendingStep;
import dev.skep.embedded.catalog.Step;
import dev.skep.embedded.catalog.StoreSql;
import dev.skep.embedded.commit.Disk.Likeness;
import dev.skep.store.Store;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Brings folders up to date with the commits, by their {@link Step}s. A table whose step fails
 * keeps its steps for the next try, and holds up no other table. Needs the lock.
 */
final class Publisher {
  private final Store store;
  private final Places places;
  private final Disk disk;

  Publisher(Store store, Places places) {
    this.store = store;
    this.places = places;
    this.disk = places.disk();
  }

  /** Tries every table, and throws the first failure. */
  void finish(Set<Long> tables) {
    finish((table, steps) -> tables.contains(table));
  }

  /** Remote folders wait for their tables' next use, since their servers may be slow or gone. */
  void finishLocal() {
    finish(
        (table, steps) -> steps.stream().noneMatch(next -> Places.isRemote(next.step().target())));
  }

  private void finish(BiPredicate<Long, List<PendingStep>> wanted) {
    Map<Long, List<PendingStep>> byTable = new LinkedHashMap<>();
    for (PendingStep next : store.read(h -> new CommitLog(new StoreSql(h)).pendingSteps())) {
      byTable.computeIfAbsent(next.step().table(), table -> new ArrayList<>()).add(next);
    }
    List<UncheckedIOException> failures = new ArrayList<>();
    Map<Long, Long> finished = new HashMap<>();
    byTable.forEach(
        (table, steps) -> {
          try {
            if (wanted.test(table, steps)) {
              take(steps);
              finished.put(table, steps.get(steps.size() - 1).id());
            }
          } catch (UncheckedIOException e) {
            failures.add(e);
          }
        });
    if (!finished.isEmpty()) {
      store.update(handle -> finished.forEach(new CommitLog(new StoreSql(handle))::finishSteps));
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private void take(List<PendingStep> steps) {
    // A link that is lost with the power costs nothing; a removal or rename that is undone would.
    Set<String> toSync = new HashSet<>();
    for (PendingStep next : steps) {
      String target = places.locate(next.step().target());
      take(next.step(), target);
      if (next.step().action() == Step.Action.PUBLISH
          || next.step().action() == Step.Action.UNLINK) {
        toSync.add(Places.parentOf(target));
      }
    }
    toSync.forEach(folder -> places.volume(folder).syncFolder(folder));
  }

  private void take(Step step, String target) {
    Volume volume = places.volume(target);
    String source = places.locate(step.source());
    switch (step.action()) {
      case CREATE -> volume.createFolders(target);
      case LINK -> {
        if (!disk.exists(target) && disk.exists(source)) {
          disk.createFolders(Places.parentOf(target));
          disk.link(Path.of(source), Path.of(target));
        }
      }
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
        if (disk.compare(Path.of(source), Path.of(target)) != Likeness.DIFFERENT) {
          disk.delete(target);
        }
      }
      case PRUNE -> {
        boolean gone = volume.prune(target);
        for (String parent = Places.parentOf(target);
            gone && !Places.isRemote(parent) && parent.startsWith(source + "/");
            parent = Places.parentOf(parent)) {
          gone = disk.deleteEmpty(Path.of(parent));
        }
      }
    }
  }
}

package dev.skep.embedded.store;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.store.layout.FileChanges;
import dev.skep.embedded.store.layout.FileChanges.FolderChange;
import dev.skep.embedded.store.layout.FolderPublisher;
import dev.skep.embedded.store.rows.CatalogEdit;
import dev.skep.embedded.store.rows.CatalogRows;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.embedded.store.rows.CommitLog.PendingStep;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.CommitOutcome;
import dev.skep.store.Handle;
import dev.skep.store.OutcomeUnknownException;
import dev.skep.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Publishes one transaction's changes in three phases: sync the files, commit one store
 * transaction, then update the folders. A failure in the last phase does not fail the commit.
 */
final class Commit {
  private sealed interface Review {}

  private record Refused(String what) implements Review {}

  private record Planned(long head, CommitPlan plan) implements Review {}

  private final StoreWarehouse warehouse;
  private final Store store;
  private final LocationResolver locations;
  private final Staging staging;
  private final CatalogChanges changes;
  private final FileChanges files;
  private final Consumer<String> messages;
  private final Map<String, Staging.Waiting> waiting = new HashMap<>();
  private @Nullable CommitPlan committed;

  Commit(
      StoreWarehouse warehouse, TransactionScope scope, CatalogChanges changes, FileChanges files) {
    this.warehouse = warehouse;
    this.store = warehouse.store();
    this.locations = scope.locations();
    this.staging = scope.staging();
    this.changes = changes;
    this.files = files;
    this.messages = scope.caller()::message;
  }

  /** If the hook, the disk or the store throws, this throws and has published nothing. */
  CommitOutcome run(long snapshot, String run, Consumer<Handle> hook) {
    fillListedFolders();
    staging.awaitDurable();
    try {
      return warehouse.lock().holding(() -> decide(snapshot, run, hook));
    } catch (RuntimeException e) {
      if (committed == null) {
        throw e;
      }
      String problem = "the write is committed, but its folders are not up to date: ";
      messages.accept(StorageFailures.warning(problem, e) + " Skep will try again.");
      return new CommitOutcome.Committed();
    }
  }

  /** The addresses that must not be deleted now that the commit has ended. */
  Set<String> needed() {
    return committed == null ? Set.of() : committed.needed();
  }

  /**
   * Sends new files to listed folders, unseen, so that no bytes are left to send after the commit.
   */
  private void fillListedFolders() {
    List<StoredFile> added = new ArrayList<>();
    for (FolderChange change : files.folders().values()) {
      if (change.folder.isListed() && (change.pruneBelow == null || !change.added.isEmpty())) {
        String folder = LocationResolver.addressOf(change.folder);
        if (change.added.isEmpty() || !staging.takesUploads(folder)) {
          staging.createListedFolder(folder);
        }
        added.addAll(change.added);
      }
    }
    if (!added.isEmpty()) {
      waiting.putAll(staging.send(added));
    }
    for (String folder : added.stream().map(StoredFile::folder).distinct().toList()) {
      Volume volume = locations.volume(folder);
      staging.syncLater(() -> volume.syncFolder(locations.locate(folder)));
    }
  }

  private CommitOutcome decide(long snapshot, String run, Consumer<Handle> hook) {
    warehouse.checkStore();
    FolderPublisher publisher = new FolderPublisher(store, locations);
    Set<Long> listed = tables(true);
    if (!listed.isEmpty()) {
      publisher.finish(listed, files.folders().keySet());
    }
    Review review = store.read(handle -> review(handle, snapshot));
    if (review instanceof Refused refused) {
      return conflictOver(refused.what());
    }
    long head = ((Planned) review).head();
    CommitPlan plan = ((Planned) review).plan();
    staging.awaitDurable();
    Optional<List<PendingStep>> steps;
    Instant time = warehouse.context().clock().instant();
    try {
      steps = store.write(handle -> write(handle, head, time, plan, run, hook));
    } catch (OutcomeUnknownException e) {
      return new CommitOutcome.Unknown(String.valueOf(e.getMessage()));
    }
    if (steps.isEmpty()) {
      return conflictOver("the catalog");
    }
    committed = plan;
    warehouse.marker().advance(head + 1, time.toEpochMilli());
    for (String aside : plan.displacedFolders()) {
      messages.accept("note: replaced files that Skep did not write are kept in " + aside);
    }
    publisher.finish(steps.get(), tables(false));
    return new CommitOutcome.Committed();
  }

  private Review review(Handle handle, long snapshot) {
    CommitLog.State state = new CommitLog(handle).state();
    if (state.head() != snapshot) {
      Conflicts conflicts = new Conflicts(new CatalogRows(handle), snapshot, changes, files);
      conflicts.joinEqualCreations();
      Optional<String> conflict = conflicts.find(state.lastDefinition() > snapshot);
      if (conflict.isPresent()) {
        return new Refused(conflict.get());
      }
    }
    return new Planned(state.head(), new CommitPlan(files, waiting, locations, staging, handle));
  }

  /** Writes the commit and returns all pending steps. Empty if another commit came first. */
  private Optional<List<PendingStep>> write(
      Handle handle, long head, Instant time, CommitPlan plan, String run, Consumer<Handle> hook) {
    CommitLog log = new CommitLog(handle);
    // This happens only if the file lock does not work between hosts.
    if (log.state().head() != head) {
      return Optional.empty();
    }
    hook.accept(handle);
    log.append(head + 1, time, run);
    plan.writeTo(changes, new CatalogEdit(handle, head + 1));
    log.enqueue(plan.steps());
    return Optional.of(log.pendingSteps());
  }

  private Set<Long> tables(boolean onlyListed) {
    return files.folders().values().stream()
        .filter(change -> !onlyListed || change.folder.isListed())
        .map(change -> change.table)
        .collect(Collectors.toSet());
  }

  private static CommitOutcome conflictOver(String what) {
    return new CommitOutcome.Conflict(
        "Another writer changed " + what + " first, so nothing was written. Run it again.");
  }
}

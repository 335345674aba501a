package dev.skep.embedded.store;

import dev.skep.embedded.catalog.Catalog;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.store.layout.FileChanges;
import dev.skep.embedded.store.rows.Snapshot;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.CommitOutcome;
import dev.skep.store.Handle;
import dev.skep.store.OutcomeUnknownException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The catalog in Skep's store, for one transaction: a snapshot, and a {@link Commit} on top. */
final class StoreCatalog implements Catalog {
  private final StoreWarehouse warehouse;
  private final TransactionScope scope;
  private final Snapshot snapshot;
  private final FileChanges files;
  private @Nullable CommitOutcome outcome;
  private Set<String> committedFiles = Set.of();

  /** {@code files} are committed together with the definitions. */
  StoreCatalog(
      StoreWarehouse warehouse, TransactionScope scope, Snapshot snapshot, FileChanges files) {
    this.warehouse = warehouse;
    this.scope = scope;
    this.snapshot = snapshot;
    this.files = files;
  }

  @Override
  public CatalogReader definitions() {
    return snapshot;
  }

  @Override
  public Guarantee guarantee() {
    return Guarantee.ALL_TABLES_AT_ONCE;
  }

  @Override
  public CommitOutcome commit(CatalogChanges changes, Optional<Consumer<Handle>> hook) {
    if (!changes.isEmpty() || !files.folders().isEmpty()) {
      return publish(changes, scope.caller().author().run().orElse(""), hook.orElse(handle -> {}));
    }
    try {
      hook.ifPresent(warehouse.store()::update);
      return new CommitOutcome.Committed();
    } catch (OutcomeUnknownException e) {
      return new CommitOutcome.Unknown(String.valueOf(e.getMessage()));
    }
  }

  /** Commits under a run's id, which is empty outside a run. */
  CommitOutcome publish(CatalogChanges changes, String run, Consumer<Handle> hook) {
    Commit commit = new Commit(warehouse, scope, changes, files);
    CommitOutcome result = commit.run(snapshot.commit(), run, hook);
    committedFiles = commit.needed();
    outcome = result;
    return result;
  }

  /** Releases the snapshot, and deletes the staged files that no commit has taken. */
  void close() {
    Staging staging = scope.staging();
    try {
      warehouse.work().release(staging.id());
      if (outcome instanceof CommitOutcome.Unknown) {
        // Only the store can tell which files are needed. Until it answers, all stay.
        Housekeeping housekeeping = warehouse.housekeeping(scope.caller());
        warehouse.lock().run(() -> staging.clear(housekeeping.needed(staging.heldPrefix())));
      } else {
        staging.clear(committedFiles);
      }
    } finally {
      if (outcome != null && !(outcome instanceof CommitOutcome.Conflict)) {
        warehouse.tidyIfDue(scope.caller());
      }
    }
  }
}

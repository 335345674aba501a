package dev.skep.embedded.store;

import dev.skep.embedded.acid.AcidLocations;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.store.history.FileComparison;
import dev.skep.embedded.store.history.PartitionRollback;
import dev.skep.embedded.store.history.PartitionRollback.State;
import dev.skep.embedded.store.history.PartitionSwap;
import dev.skep.embedded.store.history.Restorer;
import dev.skep.embedded.store.history.UndoChoice;
import dev.skep.embedded.store.layout.FileChanges;
import dev.skep.embedded.store.layout.HiveFolders;
import dev.skep.embedded.store.layout.HiveTableFormat;
import dev.skep.embedded.store.layout.PartitionFiles;
import dev.skep.embedded.store.rows.Snapshot;
import dev.skep.embedded.warehouse.LocationRules;
import dev.skep.embedded.warehouse.PartitionEdits;
import dev.skep.embedded.warehouse.RowComparison;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineException;
import dev.skep.engine.History;
import dev.skep.engine.Rollback;
import dev.skep.store.Handle;
import java.util.function.Consumer;
import java.util.function.Function;

/** Puts together the store's catalog, Hive's layout and their history, for one transaction. */
final class StoreBackend {
  private final StoreWarehouse warehouse;
  private final TransactionScope scope;
  private final FileChanges files = new FileChanges();
  private final Snapshot snapshot;
  private final StoreCatalog catalog;
  private final LayeredCatalog stored;
  private final LocationRules rules;
  private final PartitionFiles partitionFiles;
  private final HiveFolders folders;
  private final HiveTableFormat format;
  private final PartitionSwap swap;

  StoreBackend(StoreWarehouse warehouse, TransactionScope scope) {
    this.warehouse = warehouse;
    this.scope = scope;
    Consumer<String> messages = scope.caller()::message;
    String reader = scope.staging().id();
    snapshot =
        new Snapshot(warehouse.store(), () -> warehouse.takeSnapshot(reader, scope.caller()));
    catalog = new StoreCatalog(warehouse, scope, snapshot, files);
    stored = new LayeredCatalog(snapshot, new CatalogChanges());
    rules = new LocationRules(stored, scope.locations());
    partitionFiles = partitionFiles(files, messages);
    folders =
        new HiveFolders(scope, files, partitionFiles, rules, new AcidLocations(scope.locations()));
    format = new HiveTableFormat(folders);
    swap = new PartitionSwap(scope, stored.changes(), files, folders);
  }

  TransactionBackend parts() {
    return new TransactionBackend(
        catalog, stored, rules, format, folders, this::rollback, catalog::close);
  }

  private Rollback rollback(PartitionEdits edits, RowComparison sameRows) {
    State present = new State(stored, partitionFiles);
    State committed = new State(snapshot, partitionFiles(new FileChanges(), line -> {}));
    FileComparison comparison = new FileComparison(format::open, sameRows);
    return new PartitionRollback(present, committed, snapshot, edits, swap, comparison);
  }

  /** Restores and commits. Needs the lock, so that nothing is written or expires meanwhile. */
  History.Restoration restore(History.Request request, History.RestoreHook hook, boolean overBase) {
    long head = snapshot.commit();
    String id = UndoChoice.RESTORE + (head + 1);
    Function<Handle, Restorer.Result> restore =
        store ->
            new Restorer(store, head, stored, swap)
                .restore(UndoChoice.of(request, store, overBase));
    Restorer.Result result = warehouse.store().read(restore);
    CommitOutcome outcome =
        catalog.publish(stored.changes(), id, handle -> hook.beforeCommit(id, result.reversions()));
    if (outcome instanceof CommitOutcome.Conflict conflict) {
      throw new EngineException(EngineException.Kind.PLATFORM, conflict.reason(), null);
    } else if (outcome instanceof CommitOutcome.Unknown unknown) {
      String reason = unknown.reason() + ". Look at the table before you restore again.";
      throw new EngineException(EngineException.Kind.PLATFORM, reason, null);
    }
    return new History.Restoration(id, result.restored());
  }

  private PartitionFiles partitionFiles(FileChanges changes, Consumer<String> messages) {
    return new PartitionFiles(
        warehouse.store(), warehouse.lock(), snapshot, scope, changes, messages);
  }
}

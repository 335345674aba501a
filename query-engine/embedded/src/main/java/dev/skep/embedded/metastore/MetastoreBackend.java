package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.Catalog;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.CommitIntent;
import dev.skep.embedded.metastore.commit.Committer;
import dev.skep.embedded.metastore.commit.FileMover;
import dev.skep.embedded.metastore.commit.ObjectChange;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.warehouse.FileSets;
import dev.skep.embedded.warehouse.LocationRules;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineException;
import dev.skep.engine.History;
import dev.skep.hiveql.TableName;
import dev.skep.store.Handle;
import dev.skep.store.OutcomeUnknownException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The metastore as one transaction's catalog, with the table format and the history that go with
 * it.
 */
final class MetastoreBackend implements Catalog, MetastoreReader.Gate {
  private final MetastoreWarehouse warehouse;
  private final TransactionScope scope;
  private final MetastoreReader reader;
  private final LayeredCatalog stored;
  private final LocationRules rules;
  private final FolderListings listings;
  private final StagedFolders folders;
  private final MetastoreFormat format;
  private final PastVersions past;

  MetastoreBackend(MetastoreWarehouse warehouse, TransactionScope scope) {
    this.warehouse = warehouse;
    this.scope = scope;
    reader =
        new MetastoreReader(warehouse.client(), warehouse::mapping, this, scope.caller()::position);
    stored = new LayeredCatalog(reader, new CatalogChanges());
    rules = new LocationRules(stored, scope.locations());
    listings = new FolderListings(scope, warehouse.client(), reader, this);
    folders = new StagedFolders(scope, reader, listings, rules);
    format = new MetastoreFormat(scope, stored.changes(), listings, folders);
    past = new PastVersions(scope, warehouse.journal(), reader, folders);
  }

  TransactionBackend parts() {
    return new TransactionBackend(
        this,
        stored,
        rules,
        format,
        folders,
        (edits, sameRows) ->
            new MetastoreRollback(stored, reader, format, past, edits, new FileSets(sameRows)),
        () -> scope.staging().clear(Set.of()));
  }

  @Override
  public <T> T settled(Supplier<T> read) {
    return warehouse.committer().settled(mover(), read);
  }

  @Override
  public void requireSettled(TableName table) {
    warehouse.committer().requireSettled(table);
  }

  private FileMover mover() {
    return warehouse.mover(scope.caller().hadoopSettings());
  }

  @Override
  public Guarantee guarantee() {
    return Guarantee.TABLE_BY_TABLE;
  }

  @Override
  public CatalogReader definitions() {
    return reader;
  }

  @Override
  public CommitOutcome commit(CatalogChanges changes, Optional<Consumer<Handle>> hook) {
    if (!changes.isEmpty()) {
      new TableClaims(scope, warehouse.address()).admit(stored);
      return publish(scope.caller().author().run().orElse(""), Map.of(), hook.orElse(handle -> {}));
    }
    try {
      hook.ifPresent(warehouse.journal().store()::update);
      return new CommitOutcome.Committed();
    } catch (OutcomeUnknownException e) {
      return new CommitOutcome.Unknown(String.valueOf(e.getMessage()));
    }
  }

  private CommitOutcome publish(
      String run, Map<ObjectName, MetastoreObject> restored, Consumer<Handle> hook) {
    FileMover mover = mover();
    Committer committer = warehouse.committer();
    CommitOutcome outcome;
    try {
      outcome =
          committer.exclusively(
              mover,
              () -> {
                FolderPlans plans = new FolderPlans(scope, listings, folders.edits);
                List<ObjectChange> changes =
                    new CommitPlanner(
                            scope,
                            warehouse.client(),
                            reader,
                            warehouse.mapping(),
                            stored.changes(),
                            plans,
                            restored)
                        .plan();
                CommitIntent intent =
                    new CommitIntent(scope.staging().id(), run, changes, plans.switches());
                return committer.commit(
                    intent, plans.sources(), mover, hook, scope.caller()::message);
              });
    } catch (LostRace e) {
      return new CommitOutcome.Conflict(String.valueOf(e.getMessage()));
    }
    warehouse.tidyIfDue(scope.caller().hadoopSettings(), scope.caller()::message);
    return outcome;
  }

  /** Restores and commits. */
  History.Restoration restore(
      CatalogTransaction catalog, History.Request request, History.RestoreHook hook) {
    String id = RestoreChoice.RESTORE + scope.clock().millis();
    return warehouse
        .committer()
        .exclusively(
            mover(),
            () -> {
              MetastoreRestore restore =
                  new MetastoreRestore(catalog, stored, reader, folders, past);
              restore.undo(
                  new RestoreChoice(warehouse.journal()).of(request),
                  request instanceof History.Run run && run.force());
              CommitOutcome outcome =
                  publish(
                      id, restore.objects(), handle -> hook.beforeCommit(id, restore.reversions()));
              if (outcome instanceof CommitOutcome.Conflict conflict) {
                throw new EngineException(EngineException.Kind.PLATFORM, conflict.reason(), null);
              } else if (outcome instanceof CommitOutcome.Unknown unknown) {
                throw new EngineException(
                    EngineException.Kind.PLATFORM,
                    unknown.reason() + " Look at the table before you restore again.",
                    null);
              }
              return new History.Restoration(id, restore.restored());
            });
  }
}

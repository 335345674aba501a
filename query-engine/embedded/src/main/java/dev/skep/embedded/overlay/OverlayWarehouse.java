package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.WorkArea;
import dev.skep.embedded.warehouse.Caller;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.TemporaryTables;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.engine.EngineContext;
import dev.skep.engine.History;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads a base's tables, and writes only its own warehouse, partition by partition. Even a table at
 * a LOCATION is written there. Commits, conflicts, restores and expiry are those of its own store.
 */
public final class OverlayWarehouse extends Warehouse {
  private final Warehouse own;
  private final Warehouse base;
  private final Isolation isolation;

  /**
   * {@code context} describes the overlay's own warehouse and store, which {@code opener} opens.
   * Closing this leaves {@code base} open.
   */
  public OverlayWarehouse(
      EngineContext context,
      Function<EngineContext, Warehouse> opener,
      Warehouse base,
      Isolation isolation) {
    super(context, Disk.Probe.NONE, Path.of(LocationResolver.HIDDEN, "work"));
    // Every LOCATION is protected from it, so not even a drop or a restore can change one.
    this.own = opener.apply(context.keepingTo(context.warehouse(), context.store()));
    this.base = base;
    this.isolation = isolation;
  }

  @Override
  public Optional<Isolation> isolation() {
    return Optional.of(isolation);
  }

  @Override
  public void warmUp() {
    own.warmUp();
    base.warmUp();
  }

  @Override
  public CatalogReader definitions() {
    return new OverlayReader(own.definitions(), base.definitions(), base.folder());
  }

  @Override
  protected TransactionScope newScope(Caller caller, TemporaryTables temporaryTables) {
    return own.scopeFor(caller, temporaryTables);
  }

  @Override
  protected TransactionBackend open(TransactionScope scope) {
    return backend(scope).parts();
  }

  /** Opens both sides, to compare them. */
  public OverlayBackend inspect(Caller caller) {
    return backend(newScope(caller, newTemporaryTables()));
  }

  private OverlayBackend backend(TransactionScope scope) {
    return new OverlayBackend(
        scope,
        own.backendFor(scope),
        base.openToRead(scope.caller(), own.work()),
        base.folder(),
        isolation);
  }

  @Override
  public WorkArea work() {
    return own.work();
  }

  @Override
  public Path newWorkPath() {
    return own.newWorkPath();
  }

  @Override
  public History.Restoration restore(
      History.Request request, History.RestoreHook hook, Consumer<String> messages) {
    History.Restoration done = own.restore(request, hook, messages);
    CatalogReader now = definitions();
    return new History.Restoration(
        done.id(),
        done.changes().stream()
            .map(
                change ->
                    new History.Restored(
                        change.table(),
                        change.partition(),
                        !exists(now, change.table(), change.partition())))
            .toList());
  }

  /** What a restore removes from the overlay may be there again, from the base. */
  private static boolean exists(CatalogReader catalog, TableName name, PartitionSpec spec) {
    return catalog
        .table(name)
        .filter(
            table ->
                spec.values().isEmpty()
                    || (table.isPartitionedBy(spec) && catalog.partition(table, spec).isPresent()))
        .isPresent();
  }

  @Override
  public void tidy(Consumer<String> messages) {
    own.tidy(messages);
  }

  @Override
  public void close() {
    own.close();
    super.close();
  }
}

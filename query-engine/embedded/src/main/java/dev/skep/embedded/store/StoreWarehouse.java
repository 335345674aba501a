package dev.skep.embedded.store;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.staging.CommitLock;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.store.rows.CatalogSchema;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.embedded.store.rows.Snapshot;
import dev.skep.embedded.warehouse.Caller;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.engine.EngineContext;
import dev.skep.engine.History;
import dev.skep.store.Store;
import dev.skep.store.StoreException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A warehouse in Hive's layout whose catalog is in Skep's store. Other processes may share it. */
public final class StoreWarehouse extends Warehouse {
  /** How often a long-running process looks for what crashed processes have left. */
  private static final Duration RECOVERY_INTERVAL = Duration.ofMinutes(10);

  private final Store store;
  private final CommitLock lock;
  private final boolean overBase;
  private volatile @Nullable CompletableFuture<?> warming;
  private volatile boolean storeChecked;
  private volatile Instant nextRecovery = Instant.MIN;
  private volatile Instant nextExpiry = Instant.MIN;
  private volatile Snapshot.Point latest = new Snapshot.Point(0, -1);

  public StoreWarehouse(EngineContext context) {
    this(context, Disk.Probe.NONE);
  }

  /** For an overlay's own tables, where even a first write can be restored. */
  public static StoreWarehouse overBase(EngineContext context) {
    return new StoreWarehouse(context, Disk.Probe.NONE, true);
  }

  StoreWarehouse(EngineContext context, Disk.Probe probe) {
    this(context, probe, false);
  }

  private StoreWarehouse(EngineContext context, Disk.Probe probe, boolean overBase) {
    super(context, probe, Path.of(LocationResolver.HIDDEN, "work"));
    this.store = context.store();
    this.overBase = overBase;
    this.lock = new CommitLock(folder().resolve(LocationResolver.HIDDEN), store.isReadOnly());
  }

  @Override
  public synchronized void warmUp() {
    if (warming == null) {
      // The first statement that needs the store meets the same failure, and reports it.
      warming =
          CompletableFuture.runAsync(this::head, work -> new Thread(work, "skep-warm-up").start())
              .exceptionally(failure -> null);
    }
  }

  @Override
  public CatalogReader definitions() {
    return new Snapshot(store, this::head);
  }

  @Override
  protected TransactionBackend open(TransactionScope scope) {
    return new StoreBackend(this, scope).parts();
  }

  @Override
  public History.Restoration restore(
      History.Request request, History.RestoreHook hook, Consumer<String> messages) {
    TransactionScope scope = newScope(Caller.outsideSession(messages), newTemporaryTables());
    StoreBackend backend = new StoreBackend(this, scope);
    try (WarehouseTransaction unusedTransaction =
        new WarehouseTransaction(scope, backend.parts())) {
      return lock.holding(() -> backend.restore(request, hook, overBase));
    }
  }

  @Override
  public void tidy(Consumer<String> messages) {
    nextRecovery = Instant.MIN;
    CatalogSchema.migrate(store);
    checkStore();
    tidyIfDue(Caller.outsideSession(messages));
  }

  /** A failure here harms no table and the next call tries again, so it is only a warning. */
  void tidyIfDue(Caller caller) {
    Instant now = context().clock().instant();
    if (now.isBefore(nextRecovery) && now.isBefore(nextExpiry)) {
      return;
    }
    Housekeeping housekeeping = housekeeping(caller);
    Instant oldestKept = now.minus(context().retention());
    try {
      boolean expired = housekeeping.hasExpired(oldestKept);
      // Recovery comes first, because a crashed reader's snapshot would hold back expiry.
      if (expired || !now.isBefore(nextRecovery)) {
        lock.run(housekeeping::recover);
        nextRecovery = now.plus(RECOVERY_INTERVAL);
      }
      if (expired) {
        lock.run(() -> housekeeping.expire(oldestKept));
      }
      nextExpiry = housekeeping.oldestCommit().orElse(now).plus(context().retention());
    } catch (UncheckedIOException | StoreException e) {
      caller.message(StorageFailures.warning("could not tidy the warehouse: ", e));
    }
  }

  /** Returns the last commit, and keeps it from expiring until the reader is released. */
  Snapshot.Point takeSnapshot(String reader, Caller caller) {
    if (store.isReadOnly()) {
      // It cannot pin, so a file lasts only as long as the retention keeps it. A lost one is an
      // error.
      return head();
    }
    if (!storeChecked) {
      CatalogSchema.migrate(store);
      checkStore();
    }
    if (!context().clock().instant().isBefore(nextRecovery)) {
      tidyIfDue(caller);
    }
    // An earlier commit is pinned first, or the head could expire between reading and pinning it.
    work().pin(reader, latest.commit());
    Snapshot.Point head = head();
    work().pin(reader, head.commit());
    return head;
  }

  private Snapshot.Point head() {
    CatalogSchema.migrate(store);
    CommitLog.State state = store.lookUp(handle -> new CommitLog(handle).state());
    Snapshot.Point head = latest.at(state);
    latest = head;
    return head;
  }

  /** Refuses a store that is not this warehouse's. */
  void checkStore() {
    lock.run(marker()::check);
    storeChecked = true;
  }

  StoreMarker marker() {
    return new StoreMarker(store, locations(Map::of, () -> {}), work().root());
  }

  Housekeeping housekeeping(Caller caller) {
    return new Housekeeping(store, locations(caller::hadoopSettings, () -> {}), work());
  }

  CommitLock lock() {
    return lock;
  }

  Store store() {
    return store;
  }

  @Override
  public void close() {
    if (warming != null) {
      warming.join();
    }
    super.close();
  }
}

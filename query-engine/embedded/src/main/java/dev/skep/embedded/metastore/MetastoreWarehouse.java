package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.commit.CommitJournal;
import dev.skep.embedded.metastore.commit.Committer;
import dev.skep.embedded.metastore.commit.FileMover;
import dev.skep.embedded.metastore.mapping.DatabaseMapping;
import dev.skep.embedded.metastore.mapping.TableMapping;
import dev.skep.embedded.staging.CommitLock;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.warehouse.Caller;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.engine.EngineContext;
import dev.skep.engine.EngineException;
import dev.skep.engine.History;
import dev.skep.hiveql.Position;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.store.StoreException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A warehouse whose catalog is a Hive metastore. The store keeps only the ledger and the journal of
 * commits, and the local warehouse folder only the commit lock and working files.
 */
public final class MetastoreWarehouse extends Warehouse {
  /** How often a long-running process looks for expired files and for crashed processes' files. */
  private static final Duration TIDY_INTERVAL = Duration.ofMinutes(10);

  private final MetastoreSettings settings;
  private final MetastoreClient client;
  private final CommitJournal journal;
  private final Committer committer;
  private final Consumer<String> probe;
  private volatile Instant nextTidy = Instant.MIN;

  /** Returns the supertype, so that a caller's class loads this one only when it calls. */
  public static Warehouse open(EngineContext context) {
    return new MetastoreWarehouse(context, step -> {});
  }

  /**
   * {@code probe} is told of each step of a commit before it is taken, so that a test can stop
   * there.
   */
  public MetastoreWarehouse(EngineContext context, Consumer<String> probe) {
    // The store's catalog may have used this folder too, and its recovery follows other rules.
    super(context, Disk.Probe.NONE, Path.of(LocationResolver.HIDDEN, "metastore-work"));
    this.settings = context.metastore().orElseThrow();
    this.client = new MetastoreClient(settings);
    this.journal = new CommitJournal(context.store());
    this.committer =
        new Committer(
            client,
            journal,
            new CommitLock(folder().resolve(LocationResolver.HIDDEN), context.store().isReadOnly()),
            context.clock(),
            settings.grace());
    this.probe = probe;
  }

  /** The {@code warehouse} of the settings, or else the metastore's own. */
  @Override
  protected Optional<String> tablesRoot() {
    return super.tablesRoot()
        .or(
            () ->
                Optional.of(
                    settings.ownWarehouse()
                        ? "file:" + folder()
                        : StorageFailures.reported("", client::root)));
  }

  @Override
  public void warmUp() {}

  @Override
  public CatalogReader definitions() {
    return new MetastoreReader(
        client, this::mapping, MetastoreReader.Gate.OPEN, () -> Position.startOf("the metastore"));
  }

  @Override
  protected TransactionBackend open(TransactionScope scope) {
    return new MetastoreBackend(this, scope).parts();
  }

  @Override
  public void betweenCommits(Runnable action) {
    committer.exclusively(
        mover(Map.of()),
        () -> {
          action.run();
          return true;
        });
  }

  TableMapping mapping() {
    return new TableMapping(
        new DatabaseMapping(client.root(), tablesRoot().orElseThrow(), client.user()));
  }

  /** A commit cannot be cancelled, so its transfers have no checkpoint. */
  FileMover mover(Map<String, String> hadoopSettings) {
    return new FileMover(locations(() -> hadoopSettings, () -> {}), this::newWorkPath, probe);
  }

  @Override
  public History.Restoration restore(
      History.Request request, History.RestoreHook hook, Consumer<String> messages) {
    TransactionScope scope = newScope(Caller.outsideSession(messages), newTemporaryTables());
    MetastoreBackend backend = new MetastoreBackend(this, scope);
    try (WarehouseTransaction transaction = new WarehouseTransaction(scope, backend.parts())) {
      return backend.restore(transaction.catalog(), request, hook);
    }
  }

  @Override
  public void tidy(Consumer<String> messages) {
    nextTidy = Instant.MIN;
    tidyIfDue(Map.of(), messages);
  }

  /** A failure here harms no table and a later call tries again, so it is only a warning. */
  void tidyIfDue(Map<String, String> hadoopSettings, Consumer<String> messages) {
    Instant now = context().clock().instant();
    if (now.isBefore(nextTidy)) {
      return;
    }
    nextTidy = now.plus(TIDY_INTERVAL);
    try {
      FileMover mover = mover(hadoopSettings);
      committer.exclusively(
          mover,
          () -> {
            work()
                .clearAbandoned(
                    folder -> Staging.clearAbandoned(folder, Set.of(), mover.locations()));
            return true;
          });
      committer.expire(context().retention(), mover);
    } catch (UncheckedIOException | StoreException | EngineException e) {
      messages.accept(StorageFailures.warning("could not tidy the warehouse: ", e));
    }
  }

  /** The same whichever of its servers is named first. */
  String address() {
    return settings.servers().stream().map(Object::toString).sorted().toList().toString();
  }

  MetastoreClient client() {
    return client;
  }

  CommitJournal journal() {
    return journal;
  }

  Committer committer() {
    return committer;
  }

  @Override
  public void close() {
    client.close();
    super.close();
  }
}

package dev.skep.embedded;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.Interchange;
import dev.skep.embedded.query.RowDigest;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.FileNote;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.embedded.write.StoredCasts;
import dev.skep.engine.Activity;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Dependency;
import dev.skep.engine.Derivation;
import dev.skep.engine.LocatedTable;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.Rollback;
import dev.skep.engine.RowSink;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.store.Handle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The embedded engine's implementation of the transaction that tasks and the shell use. */
final class EmbeddedTransaction implements Transaction {
  /** Guesses whether a script needs the catalog. A wrong guess only costs a little time. */
  private static final Pattern NAMES_A_TABLE =
      Pattern.compile("(?i)\\b(from|table|into|use|database)\\b");

  private final TransactionContext context;
  private final WarehouseTransaction warehouse;
  private final CatalogTransaction catalog;
  private final List<Table> adopted = new ArrayList<>();
  private @Nullable Rollback rollback;
  private volatile boolean ended;
  private boolean closed;

  EmbeddedTransaction(TransactionContext context) {
    this.context = context;
    this.warehouse = context.warehouseTransaction();
    this.catalog = context.catalog();
  }

  @Override
  public void execute(SqlText script, RowSink results) {
    requireOpen();
    if (NAMES_A_TABLE.matcher(script.text()).find()) {
      context.owner().warehouse.warmUp();
    }
    ParallelWrites.execute(context, script, results);
  }

  @Override
  public boolean insertIfAlike(SqlText insert, Runnable starting) {
    requireOpen();
    return context.evaluate(
        insert.positionOf(0),
        wiring -> new StatementRunner(wiring).insertIfAlike(insert, starting));
  }

  @Override
  public boolean givesAnyValueAsJson() {
    return true;
  }

  @Override
  public List<Column> describe(SqlText query) {
    requireOpen();
    return context.evaluate(
        query.positionOf(0), wiring -> new StatementRunner(wiring).plan(query).columns());
  }

  @Override
  public long unload(SqlText query, Path parquet, boolean packed) {
    requireOpen();
    return context.evaluate(
        query.positionOf(0),
        wiring -> {
          QueryPlan plan = new StatementRunner(wiring).plan(query);
          return wiring
              .queries()
              .unload(StoredCasts.checked(plan, wiring.session()), parquet, packed);
        });
  }

  @Override
  public Optional<TableSchema> table(TableName name) {
    return reported(() -> catalog.table(name).map(table -> table.definition().schema()));
  }

  @Override
  public List<PartitionVersion> partitions(TableName name, PartitionSpec partial) {
    PartitionFilter filter = PartitionFilter.of(partial);
    Optional<List<Partition>> found =
        reported(() -> catalog.table(name).map(table -> catalog.partitions(table, filter)));
    return found.orElse(List.of()).stream()
        .map(each -> new PartitionVersion(each.spec(), each.version(), each.author()))
        .toList();
  }

  @Override
  public String version(TableName name, PartitionSpec spec) {
    return reported(() -> warehouse.version(name, spec));
  }

  @Override
  public Map<PartitionSpec, List<Long>> fileSizes(TableName name, List<PartitionSpec> specs) {
    return reported(
        () -> catalog.table(name).map(table -> warehouse.fileSizes(table, specs)).orElse(Map.of()));
  }

  @Override
  public Path newStagingFolder() {
    return reported(warehouse.scratch()::newFolder);
  }

  @Override
  public TableName adopt(List<Column> columns, List<Path> parquet, long rows) {
    TableName name = new TableName(TableName.DEFAULT_DATABASE, "skep_adopted_" + adopted.size());
    TableDefinition definition =
        TableDefinition.builder(name)
            .columns(columns.stream().map(TableColumn::of).toList())
            .format(Interchange.STORAGE)
            .temporary(true)
            .build();
    OptionalLong rowsEach = parquet.size() == 1 ? OptionalLong.of(rows) : OptionalLong.empty();
    List<StagedFile> files =
        parquet.stream()
            .map(file -> new StagedFile(file, "000000_0.parquet", rowsEach, FileNote.INSERTED))
            .toList();
    return reported(
        () -> {
          Table table = catalog.createTable(definition);
          adopted.add(table);
          catalog.write(table, Map.of(PartitionSpec.NONE, FileChange.append(files)));
          return table.name();
        });
  }

  @Override
  public Optional<String> fingerprint(Dependency dependency) {
    return reported(() -> Fingerprints.of(dependency, catalog, context.owner().resources));
  }

  @Override
  public Rollback rollback() {
    if (rollback == null) {
      rollback = warehouse.rollback(this::sameRows);
    }
    return rollback;
  }

  @Override
  public List<LocatedTable> locatedTables(Predicate<TableName> wanted) {
    return reported(() -> warehouse.locatedTables().among(wanted));
  }

  @Override
  public List<String> emptiedLocations(TableName table, PartitionSpec partition) {
    return reported(() -> warehouse.locatedTables().emptied(table, partition));
  }

  private boolean sameRows(
      Table table, Partition partition, List<DataFile> some, List<DataFile> others) {
    Function<List<DataFile>, RowDigest> digest =
        files ->
            context.evaluate(
                context.position(), wiring -> wiring.rowDigest(table, partition, files));
    return digest.apply(some).equals(digest.apply(others));
  }

  @Override
  public Activity activity() {
    return context.activity().activity(context.executor().usage());
  }

  @Override
  public List<Derivation> lineage() {
    return context.activity().lineage();
  }

  @Override
  public CommitOutcome commit(CommitHook hook) {
    if (context.isHalfWritten()) {
      throw new IllegalStateException("A statement failed halfway, so this cannot be committed");
    }
    Optional<Consumer<Handle>> inStore =
        hook.equals(CommitHook.NONE)
            ? Optional.empty()
            : Optional.of(store -> hook.beforeCommit(store, activity()));
    return reported(
        () -> {
          ended = true;
          context.checkpoint();
          adopted.forEach(catalog::dropTable);
          return warehouse.commit(inStore);
        });
  }

  @Override
  public void close() {
    ended = true;
    if (!closed) {
      closed = true;
      warehouse.close();
    }
  }

  private <T> T reported(Supplier<T> work) {
    requireOpen();
    return StorageFailures.reported("", work);
  }

  private void requireOpen() {
    if (ended) {
      throw new IllegalStateException("The transaction has ended");
    }
  }
}

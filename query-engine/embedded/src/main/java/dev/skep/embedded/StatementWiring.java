package dev.skep.embedded;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.function.Functions;
import dev.skep.embedded.function.hive.HiveBuiltIns;
import dev.skep.embedded.function.hive.ResourceFiles;
import dev.skep.embedded.function.hive.UserFunctions;
import dev.skep.embedded.query.AnalyzerFactory;
import dev.skep.embedded.query.PartitionPruner;
import dev.skep.embedded.query.PartitionScans;
import dev.skep.embedded.query.QueryCompiler;
import dev.skep.embedded.query.QueryExecutor;
import dev.skep.embedded.query.QueryRunner;
import dev.skep.embedded.query.RowDigest;
import dev.skep.embedded.query.TransformScript;
import dev.skep.embedded.resolution.FunctionTable;
import dev.skep.embedded.resolution.JavaCalls;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.statement.DatabaseStatements;
import dev.skep.embedded.statement.ExplainStatement;
import dev.skep.embedded.statement.FunctionStatements;
import dev.skep.embedded.statement.PartitionAlteration;
import dev.skep.embedded.statement.PartitionRepair;
import dev.skep.embedded.statement.ShowStatements;
import dev.skep.embedded.statement.TableAlteration;
import dev.skep.embedded.statement.TableCreation;
import dev.skep.embedded.statement.TableUpkeep;
import dev.skep.embedded.statement.ViewCreation;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.storage.TableStorage;
import dev.skep.embedded.table.Lookup;
import dev.skep.embedded.table.PartitionSpecs;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.write.Concatenation;
import dev.skep.embedded.write.DirectoryWrites;
import dev.skep.embedded.write.DisplacedFiles;
import dev.skep.embedded.write.FileLocation;
import dev.skep.embedded.write.FileWrite;
import dev.skep.embedded.write.RowChanges;
import dev.skep.embedded.write.TableWrites;
import dev.skep.embedded.write.Write;
import dev.skep.embedded.write.WriteExecutor;
import dev.skep.embedded.write.WriteStatements;
import dev.skep.engine.RowSink;
import dev.skep.guard.WriteGuard;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.Statement;
import dev.skep.placeholder.Secrets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds the objects that run one statement, and gives each the services that it needs. Each is
 * built on demand, so a simple statement loads few classes. Closing it ends the statement.
 */
final class StatementWiring implements AutoCloseable {
  private final TransactionContext transaction;
  private final EmbeddedSession owner;
  private final CatalogTransaction catalog;
  private final SessionState session;
  private final Executor executor;
  private final ActivityRecorder recorder;
  private final Position position;
  private final Instant startTime;
  private @Nullable FunctionTable functions;
  private @Nullable JavaCalls javaCalls;
  private @Nullable FormatContext formats;

  StatementWiring(TransactionContext transaction) {
    this.transaction = transaction;
    this.owner = transaction.owner();
    this.catalog = transaction.catalog();
    this.session = owner.state;
    this.executor = transaction.executor();
    this.recorder = transaction.activity();
    this.position = transaction.position();
    this.startTime = owner.warehouse.context().clock().instant();
  }

  SessionState session() {
    return session;
  }

  Executor executor() {
    return executor;
  }

  Consumer<String> messages() {
    return owner.messages;
  }

  Secrets secrets() {
    return owner.warehouse.context().secrets();
  }

  Lookup lookup() {
    return new Lookup(catalog, session);
  }

  Analyzer analyzer() {
    return new AnalyzerFactory(catalog, session, functions(), recorder).get();
  }

  QueryExecutor queries() {
    return owner.mode.queries(this);
  }

  WriteExecutor writes() {
    return owner.mode.writes();
  }

  QueryRunner queryRunner() {
    return new QueryRunner(executor, session()::zone, this::compiler, this::scans);
  }

  TableReader reader() {
    return storage().reader();
  }

  RowDigest rowDigest(Table table, Partition partition, List<DataFile> files) {
    return RowDigest.of(table, partition, files, storage().reader(), executor);
  }

  ExplainStatement explainStatement(RowSink results) {
    return new ExplainStatement(
        this::analyzer, change -> rowChanges().plan(change), this::scans, results);
  }

  ShowStatements showStatements(RowSink results) {
    return new ShowStatements(
        catalog, session, lookup(), this::specs, pruner(), this::functionStatements, results);
  }

  FunctionStatements functionStatements() {
    return new FunctionStatements(
        catalog, functions(), userFunctions(), owner.resources, resourceFiles());
  }

  DatabaseStatements databaseStatements() {
    return new DatabaseStatements(catalog, session, lookup());
  }

  TableCreation tableCreation() {
    return new TableCreation(
        catalog,
        session,
        lookup(),
        () -> storage().formats(),
        this::analyzer,
        this::writeStatements);
  }

  ViewCreation viewCreation() {
    return new ViewCreation(catalog, session, lookup(), this::analyzer);
  }

  TableUpkeep tableUpkeep() {
    return new TableUpkeep(catalog, lookup(), this::specs);
  }

  PartitionRepair partitionRepair() {
    return new PartitionRepair(catalog, session, lookup(), this::specs, writes(), messages());
  }

  TableAlteration tableAlteration(AlterTable alter) {
    return new TableAlteration(
        catalog,
        session,
        lookup(),
        this::specs,
        this::analyzer,
        recorder,
        table ->
            new PartitionAlteration(
                catalog, lookup(), this::specs, pruner(), recorder, table, specs(table)),
        this::concatenate,
        alter,
        lookup().table(alter.name()));
  }

  WriteStatements writeStatements() {
    return new WriteStatements(tableWrites(), directoryWrites());
  }

  RowChanges rowChanges() {
    return new RowChanges(tableWrites());
  }

  Write fileLoad(Statement.Load load) {
    return tableWrites().of(load, locations(), owner.warehouse.context().guard());
  }

  private void concatenate(Table table, List<Partition> partitions) {
    writes().run(List.of(new Concatenation(catalog, storage(), messages(), table, partitions)));
  }

  private TableWrites tableWrites() {
    return new TableWrites(
        catalog, lookup(), this::specs, writeServices(), writes(), owner.lineage, isolation());
  }

  private DirectoryWrites directoryWrites() {
    WriteGuard guard = owner.warehouse.context().guard();
    return new DirectoryWrites(
        writeServices(),
        locations(),
        place -> new DisplacedFiles(guard, owner.warehouse.folder(), messages(), place),
        executor,
        isolation());
  }

  private Optional<Isolation> isolation() {
    return owner.warehouse.isolation();
  }

  private FileWrite.Services writeServices() {
    return new FileWrite.Services(
        session, this::analyzer, functions(), this::compiler, recorder, storage());
  }

  private FileLocation.Resolver locations() {
    return new FileLocation.Resolver(owner.warehouse.project(), transaction::hadoopSettings);
  }

  private PartitionSpecs specs(Table table) {
    return new PartitionSpecs(
        catalog, executor, functions(), owner.mode.missingPartitions(), table);
  }

  private QueryCompiler compiler(QueryPlan plan) {
    isolation().ifPresent(watcher -> watcher.runs(plan, position));
    return new QueryCompiler(
        executor, functions(), transaction.scratch(), scans(plan), this::script, position, plan);
  }

  private TransformScript script(PlanNode.Transform transform) {
    isolation().ifPresent(watcher -> watcher.runsScript(transform.script()));
    return new TransformScript(
        session,
        executor,
        transaction.scratch(),
        storage().reader(),
        recorder,
        owner.warehouse.project(),
        owner.resources.files(),
        transform);
  }

  private PartitionScans scans(QueryPlan plan) {
    return new PartitionScans(plan, catalog, pruner(), storage().reader(), recorder);
  }

  private PartitionPruner pruner() {
    return new PartitionPruner(catalog, executor, functions(), this::analyzer, position);
  }

  private TableStorage storage() {
    if (formats == null) {
      formats =
          new FormatContext(
              session,
              executor,
              transaction.scratch(),
              owner.resources.jars(),
              position,
              messages());
    }
    return new TableStorage(formats, transaction.scratch(), transaction.lanes());
  }

  private FunctionTable functions() {
    if (functions == null) {
      javaCalls = new JavaCalls(executor, position);
      functions =
          new FunctionTable(
              session,
              executor,
              javaCalls,
              startTime,
              () -> Functions.sources(userFunctions(), new HiveBuiltIns(owner.resources)));
      if (isolation().isPresent()) {
        Isolation watcher = isolation().get();
        functions.observe(
            (call, result) ->
                watcher.calls(call.name(), call.arguments(), result, call.position()));
      }
    }
    return functions;
  }

  private UserFunctions userFunctions() {
    return new UserFunctions(
        catalog, session, owner.resources, resourceFiles(), recorder, position);
  }

  private ResourceFiles resourceFiles() {
    return new ResourceFiles(owner.resources, recorder, position);
  }

  /** As {@link FormatContext#explain}. */
  RuntimeException explain(RuntimeException failure) {
    return formats == null ? failure : formats.explain(failure);
  }

  @Override
  public void close() {
    try (FormatContext unusedFormats = formats;
        JavaCalls unusedCalls = javaCalls) {
      // Closes both, even if one fails.
    }
  }
}

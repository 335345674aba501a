package dev.skep.cluster;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.publish.ClusterRollback;
import dev.skep.cluster.publish.PartitionLog;
import dev.skep.cluster.publish.PublishLocks;
import dev.skep.cluster.publish.StagedWritePublisher;
import dev.skep.cluster.publish.TransactionTables;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.FigureTotals;
import dev.skep.cluster.session.ScratchTables;
import dev.skep.cluster.session.SessionConnection;
import dev.skep.cluster.statement.ClusterStatementRunner;
import dev.skep.cluster.transfer.Transfers;
import dev.skep.engine.Activity;
import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Dependency;
import dev.skep.engine.EngineException;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.Rollback;
import dev.skep.engine.RowSink;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Stages its writes in scratch tables, and publishes them at the commit. A cluster cannot commit
 * several tables atomically, so a failure between two tables gives an unknown outcome.
 */
public final class ClusterTransaction implements Transaction {
  private final ClusterSession session;
  private final SessionConnection connection;
  private final FigureTotals totals;
  private final Metastore metastore;
  private final PartitionLog log;
  private final TransactionTables tables;
  private final ScratchTables scratch;
  private final Transfers transfers;
  private final ClusterStatementRunner statements;

  public ClusterTransaction(ClusterSession session, Author author) {
    this.session = session;
    this.connection = session.connection();
    this.totals = new FigureTotals(author.run().isPresent());
    this.metastore = new Metastore(connection);
    this.log = new PartitionLog(session.cluster(), author);
    this.tables = new TransactionTables(session.flavor(), metastore, log);
    this.scratch = session.newScratch();
    this.transfers = new Transfers(session);
    this.statements =
        new ClusterStatementRunner(session, metastore, tables, log, scratch, transfers, totals);
  }

  @Override
  public void execute(SqlText script, RowSink results) {
    statements.execute(script, results);
  }

  @Override
  public void expectChecks() {
    statements.expectChecks();
  }

  @Override
  public List<Column> describe(SqlText query) {
    return statements.queries().describe(query);
  }

  @Override
  public long unload(SqlText query, Path parquet, boolean packed) {
    List<Column> columns = describe(query);
    return transfers.download(
        location ->
            statements
                .queries()
                .unload(
                    query, columns, location, sql -> connection.run(sql, RowSink.DISCARD, totals)),
        columns,
        parquet);
  }

  @Override
  public Optional<TableSchema> table(TableName name) {
    return metastore.table(name).map(table -> table.named(name)).map(StoredTable::schema);
  }

  @Override
  public List<PartitionVersion> partitions(TableName table, PartitionSpec partial) {
    return metastore.table(table).map(tables::partitions).orElse(List.of()).stream()
        .filter(partition -> partition.spec().matches(partial))
        .toList();
  }

  @Override
  public Path newStagingFolder() {
    return transfers.newLocalFolder();
  }

  @Override
  public TableName adopt(List<Column> columns, List<Path> parquet, long rows) {
    TableName name = scratch.newTable();
    statements.adopt(
        name,
        columns,
        session.flavor().adopt(name, columns, transfers.upload(parquet), connection));
    return name;
  }

  @Override
  public Activity activity() {
    return new Activity(tables.reads(), tables.writes(), tables.viewsRead(), totals.figures());
  }

  /** The files and jars of a cluster's scripts are on its own machines, where Skep cannot look. */
  @Override
  public Optional<String> fingerprint(Dependency dependency) {
    return dependency.kind() == Dependency.Kind.VIEW
        ? metastore.viewFingerprint(TableName.parse(dependency.name()))
        : Optional.empty();
  }

  @Override
  public Rollback rollback() {
    return new ClusterRollback(session, metastore, tables, log);
  }

  @Override
  public CommitOutcome commit(CommitHook hook) {
    connection.throwIfCancelled();
    boolean writes = tables.hasUnpublished();
    if (writes) {
      tryOut(hook);
    }
    try {
      statements.publisher().publish();
    } catch (PublishLocks.Overtaken e) {
      if (statements.isIrrevocable()) {
        throw new EngineException(
            EngineException.Kind.PLATFORM,
            e.getMessage() + " Earlier statements of this script have taken effect.",
            e);
      }
      return new CommitOutcome.Conflict(String.valueOf(e.getMessage()));
    } catch (StagedWritePublisher.Interrupted e) {
      return new CommitOutcome.Unknown(String.valueOf(e.getMessage()));
    }
    try {
      record(hook);
    } catch (RuntimeException e) {
      if (!writes) {
        throw e;
      }
      return new CommitOutcome.Unknown(
          "The writes were published, but that could not be recorded: " + e.getMessage());
    }
    return new CommitOutcome.Committed();
  }

  private void record(CommitHook hook) {
    if (!hook.equals(CommitHook.NONE)) {
      log.store()
          .update(
              handle -> {
                log.endEffects(handle);
                hook.beforeCommit(handle, activity());
              });
    }
  }

  /**
   * Runs the commit hook and rolls it back, so that a refusal comes before anything is published.
   */
  private void tryOut(CommitHook hook) {
    final class Undo extends RuntimeException {}
    try {
      record(
          (handle, activity) -> {
            hook.beforeCommit(handle, activity);
            throw new Undo();
          });
    } catch (Undo expected) {
      // The hook had no objection.
    }
  }

  @Override
  public void close() {
    scratch.close();
    try {
      transfers.close();
    } catch (IOException e) {
      session.warn("Could not clean up the engine's 'staging': " + e);
    }
  }
}

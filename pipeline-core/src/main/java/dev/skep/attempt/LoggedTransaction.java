package dev.skep.attempt;

import dev.skep.engine.Activity;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Derivation;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.RowSink;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Shows each piece of HiveQL to a listener before it runs. */
final class LoggedTransaction implements Transaction {
  private final Transaction transaction;
  private final Consumer<SqlText> listener;

  LoggedTransaction(Transaction transaction, Consumer<SqlText> listener) {
    this.transaction = transaction;
    this.listener = listener;
  }

  @Override
  public void execute(SqlText script, RowSink results) {
    listener.accept(script);
    transaction.execute(script, results);
  }

  @Override
  public long unload(SqlText query, Path parquet) {
    listener.accept(query);
    return transaction.unload(query, parquet);
  }

  @Override
  public List<Column> describe(SqlText query) {
    return transaction.describe(query);
  }

  @Override
  public Optional<TableSchema> table(TableName name) {
    return transaction.table(name);
  }

  @Override
  public List<PartitionVersion> partitions(TableName table, PartitionSpec partial) {
    return transaction.partitions(table, partial);
  }

  @Override
  public Path newStagingFolder() {
    return transaction.newStagingFolder();
  }

  @Override
  public TableName adopt(List<Column> columns, List<Path> parquet, long rows) {
    return transaction.adopt(columns, parquet, rows);
  }

  @Override
  public Activity activity() {
    return transaction.activity();
  }

  @Override
  public List<Derivation> lineage() {
    return transaction.lineage();
  }

  @Override
  public CommitOutcome commit(CommitHook hook) {
    return transaction.commit(hook);
  }

  @Override
  public void close() {
    transaction.close();
  }
}

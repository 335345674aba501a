package dev.skep.engine;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Passes calls to another transaction, for a subclass that adds to a few of them. It declines
 * {@link #insertIfAlike}, so that every statement passes through {@link #execute}.
 */
public abstract class ForwardingTransaction implements Transaction {
  private final Transaction transaction;

  protected ForwardingTransaction(Transaction transaction) {
    this.transaction = transaction;
  }

  @Override
  public void execute(SqlText script, RowSink results) {
    transaction.execute(script, results);
  }

  @Override
  public void expectChecks() {
    transaction.expectChecks();
  }

  @Override
  public long unload(SqlText query, Path parquet, boolean packed) {
    return transaction.unload(query, parquet, packed);
  }

  @Override
  public Map<PartitionSpec, List<Long>> fileSizes(TableName table, List<PartitionSpec> partitions) {
    return transaction.fileSizes(table, partitions);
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
  public String version(TableName table, PartitionSpec partition) {
    return transaction.version(table, partition);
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
  public boolean givesAnyValueAsJson() {
    return transaction.givesAnyValueAsJson();
  }

  @Override
  public Optional<String> fingerprint(Dependency dependency) {
    return transaction.fingerprint(dependency);
  }

  @Override
  public Rollback rollback() {
    return transaction.rollback();
  }

  @Override
  public List<LocatedTable> locatedTables(Predicate<TableName> wanted) {
    return transaction.locatedTables(wanted);
  }

  @Override
  public List<String> emptiedLocations(TableName table, PartitionSpec partition) {
    return transaction.emptiedLocations(table, partition);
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

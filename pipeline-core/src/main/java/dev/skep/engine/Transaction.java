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
 * Work on any number of tables that is published together or not at all. It reads one snapshot and
 * its own writes. Closing it without a commit discards them.
 *
 * <p>A mistake in a statement throws {@link dev.skep.hiveql.HiveQlException}; a failure while it
 * runs throws {@link EngineException}.
 */
public interface Transaction extends AutoCloseable {
  /** Runs one statement or a script, substituting Hive's variables, and streams any results. */
  void execute(SqlText script, RowSink results);

  default void execute(SqlText script) {
    execute(script, RowSink.DISCARD);
  }

  /**
   * Runs an INSERT only if its query's columns match the target's by name and type, and returns
   * whether it ran. That saves a {@link #describe}. An engine may always decline.
   *
   * @param starting called just before the INSERT runs
   */
  default boolean insertIfAlike(SqlText insert, Runnable starting) {
    return false;
  }

  /**
   * Says that checks will decide whether this transaction is committed. An engine that would have
   * to drop or rename a table before the commit then refuses the statement.
   */
  default void expectChecks() {}

  /** Whether {@code to_json} takes a value of any type, and not only a nested one. */
  default boolean givesAnyValueAsJson() {
    return false;
  }

  /** The columns that a query would give. Runs nothing. */
  List<Column> describe(SqlText query);

  /**
   * Writes a query's rows, in its order, to one Parquet file, and returns their number.
   *
   * @param packed false if the file is read once and deleted, so that it need not be compressed
   */
  long unload(SqlText query, Path parquet, boolean packed);

  Optional<TableSchema> table(TableName name);

  /**
   * The partitions that match a partial spec. An unpartitioned table has one, with no values. Their
   * versions leave out the files that others have put in their folders.
   */
  List<PartitionVersion> partitions(TableName table, PartitionSpec partial);

  /** One partition's version as a scan would record it, or {@link PartitionChange#ABSENT}. */
  default String version(TableName table, PartitionSpec partition) {
    return partitions(table, partition).stream()
        .filter(found -> found.spec().equals(partition))
        .map(PartitionVersion::version)
        .findFirst()
        .orElse(PartitionChange.ABSENT);
  }

  /** The size in bytes of each file of some partitions, if the engine can tell. Reads no rows. */
  default Map<PartitionSpec, List<Long>> fileSizes(
      TableName table, List<PartitionSpec> partitions) {
    return Map.of();
  }

  /** A new, empty folder for files to {@link #adopt}. It is deleted when the transaction ends. */
  Path newStagingFolder();

  /**
   * Makes Parquet files from a staging folder readable as a table until the transaction ends. An
   * engine may move, rather than rewrite, them when {@code INSERT ... SELECT *} copies that table
   * into one of the same columns; they stay readable.
   *
   * @param columns exactly those of the files, in their order and types
   * @param rows in all the files together
   */
  TableName adopt(List<Column> columns, List<Path> parquet, long rows);

  /** A text that changes whenever the dependency does. Empty if the dependency no longer exists. */
  Optional<String> fingerprint(Dependency dependency);

  Rollback rollback();

  /** Those of the wanted tables that have a LOCATION, if the engine can tell. */
  default List<LocatedTable> locatedTables(Predicate<TableName> wanted) {
    return List.of();
  }

  /**
   * If this transaction has emptied a partition's LOCATION, returns that folder followed by the
   * files that it had.
   */
  default List<String> emptiedLocations(TableName table, PartitionSpec partition) {
    return List.of();
  }

  /** What this transaction has read and written so far. */
  Activity activity();

  /** The column lineage of its writes so far, if the engine can tell. A rehearsal gives it too. */
  default List<Derivation> lineage() {
    return List.of();
  }

  /**
   * Publishes all writes atomically. If the hook throws, so does this, and nothing is published. A
   * failure after the commit point is never thrown.
   */
  CommitOutcome commit(CommitHook hook);

  @Override
  void close();
}

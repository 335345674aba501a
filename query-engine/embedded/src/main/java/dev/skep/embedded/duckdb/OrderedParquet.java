package dev.skep.embedded.duckdb;

import dev.skep.duckdb.DuckDbError;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.TextRows;
import dev.skep.duckdb.vector.TextScan;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.HiveType;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * A query's rows, in order, in one Parquet file.
 *
 * @param shuffles whether the query sorts, joins or groups
 */
public record OrderedParquet(Executor executor, String query, int columns, boolean shuffles) {
  /** A row group is held several times over as it is written, beside the pages being read. */
  private static final int GROUPS_IN_MEMORY = 32;

  /**
   * DuckDB counts a Parquet page that it reads as the next power of two, 128 MB for 65, though it
   * never touches the rest. It holds three at once: one packed, one unpacked, and the one before.
   */
  private static final long OVERCOUNTED_BYTES = 3 * (64L << 20);

  /** Compression and dictionaries take half the time of writing. */
  private static final String UNPACKED = ", COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0";

  /** Small row groups of an unpacked file keep the pages small that its reader holds. */
  private static final int UNPACKED_GROUP_CELLS = 1 << 19;

  private static final int MOST_UNPACKED_GROUP_ROWS = 1 << 15;

  /**
   * Returns the number of rows.
   *
   * @param packed false for a file that is read once and deleted
   */
  public long write(Path file, boolean packed) {
    String options = packed ? DuckDbSql.wideParquetOptions(columns) : unpackedOptions();
    try {
      return executor.execute(copy(file, options));
    } catch (EngineException first) {
      if (!DuckDbError.isOutOfMemory(first)) {
        throw first;
      }
      try {
        return writeInSmallGroups(file, options);
      } catch (EngineException second) {
        // The first failure's message names the memory limit that the user set.
        throw DuckDbError.isOutOfMemory(second) ? first : second;
      }
    }
  }

  /**
   * Reads a result of any size in constant memory. It passes through a file, because the driver
   * ends a stream that has failed as if it were complete. So no row is given unless the whole query
   * succeeds.
   */
  public void stream(List<HiveType> types, TextRows.Taker taker) {
    Path file = executor.newSpillPath();
    try {
      long rows = write(file, /* packed= */ false);
      TextRows.Taker checked =
          batch -> {
            executor.checkpoint();
            taker.take(batch);
          };
      String scan = "FROM " + DuckDbSql.parquet(List.of(file));
      executor.withConnection(
          connection -> TextScan.forEach(connection, scan, rows, types, checked));
    } finally {
      FileUtils.deleteQuietly(file.toFile());
    }
  }

  private String unpackedOptions() {
    int rows = Math.min(MOST_UNPACKED_GROUP_ROWS, Math.max(1, UNPACKED_GROUP_CELLS / columns));
    return UNPACKED + ", ROW_GROUP_SIZE " + rows;
  }

  /**
   * Retries on one thread: to keep the order on several, DuckDB buffers 122,880 rows on each,
   * however wide they are.
   */
  private long writeInSmallGroups(Path file, String options) {
    long memory = executor.memoryBytes();
    String sql = copy(file, options + ", ROW_GROUP_SIZE_BYTES " + memory / GROUPS_IN_MEMORY);
    // A sort or a join would use up any extra memory, so only other queries get it.
    long allowance = shuffles ? 0 : Math.min(memory, OVERCOUNTED_BYTES);
    return executor.executeOnOneThread(sql, memory + allowance);
  }

  private String copy(Path file, String options) {
    String target = DuckDbSql.string(file.toAbsolutePath().toString());
    return "COPY (%s) TO %s (FORMAT parquet, USE_TMP_FILE false%s)"
        .formatted(query, target, options);
  }
}

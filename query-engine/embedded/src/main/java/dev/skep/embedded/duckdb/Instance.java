package dev.skep.embedded.duckdb;

import dev.skep.formats.duckdb.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import org.duckdb.DuckDBConnection;

/** One DuckDB, which serves one session at a time. */
final class Instance {
  /** With less than this for each thread, DuckDB runs out of memory where it could have spilled. */
  private static final long BYTES_PER_THREAD = 120L << 20;

  private final DuckDBConnection root;
  private final Set<String> setUps = new HashSet<>();
  private final long defaultMemory;
  private long memory;

  Instance(Path spill) throws SQLException {
    root = DuckDb.open(spill);
    try (Statement statement = root.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT parse_formatted_bytes(current_setting('memory_limit'))")) {
      row.next();
      defaultMemory = row.getLong(1);
    }
    memory = defaultMemory;
  }

  /** Where set-ups that outlive a session run. */
  DuckDBConnection root() {
    return root;
  }

  Set<String> setUps() {
    return setUps;
  }

  long defaultMemory() {
    return defaultMemory;
  }

  /** A session's own connection, because temporary tables and peak figures belong to one. */
  DuckDBConnection connect() throws SQLException {
    DuckDBConnection connection = (DuckDBConnection) root.duplicate();
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET enable_progress_bar = true; SET enable_progress_bar_print = false;"
              + " SET progress_bar_time = 0; SET max_expression_depth = 10000; "
              + Usage.ENABLE_PROFILE);
    }
    return connection;
  }

  void limitMemory(long bytes) throws SQLException {
    if (bytes != memory) {
      long threads = Math.min(Runtime.getRuntime().availableProcessors(), bytes / BYTES_PER_THREAD);
      try (Statement statement = root.createStatement()) {
        statement.execute(
            "SET memory_limit = '" + bytes + "B'; SET threads = " + Math.max(1, threads));
      }
      memory = bytes;
    }
  }

  /** What its buffers hold now, or 0 if it cannot say. Any thread may ask. */
  long memoryInUse() {
    try (Connection connection = root.duplicate();
        Statement statement = connection.createStatement();
        ResultSet sum =
            statement.executeQuery("SELECT sum(memory_usage_bytes)::BIGINT FROM duckdb_memory()")) {
      return sum.next() ? sum.getLong(1) : 0;
    } catch (SQLException closedOrFull) {
      return 0;
    }
  }

  void close() {
    try {
      root.close();
    } catch (SQLException ignored) {
      // It holds nothing that could be lost.
    }
  }
}

package dev.skep.duckdb;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Starts DuckDB instances that hold no data and download nothing. */
public final class DuckDb {
  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  /** Reads a whole result. */
  @FunctionalInterface
  public interface ResultReader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  /** Work on a connection itself, such as registering a function. */
  @FunctionalInterface
  public interface ConnectionWork {
    void run(Connection connection) throws SQLException, IOException;
  }

  /**
   * How many files a COPY with PARTITION_BY keeps open. Past that, a partition gets several files.
   */
  public static final int MAX_OPEN_PARTITION_FILES = 512;

  static {
    skipFlightRecorder();
  }

  private DuckDb() {}

  /**
   * On its first connection the driver registers a Java Flight Recorder event. That takes 50 ms and
   * Skep never uses the event, so this sets the driver's private flag for "already registered".
   */
  private static void skipFlightRecorder() {
    try {
      Field done = Class.forName("org.duckdb.DuckDBMemoryMonitor").getDeclaredField("initialized");
      done.setAccessible(true);
      done.setBoolean(null, true);
    } catch (ReflectiveOperationException | LinkageError | RuntimeException denied) {
      // The driver then registers the event, or skips it on a JVM that has no recorder.
    }
  }

  /** Starts an instance outside the pool, which spills into a folder and ends with the result. */
  public static Connection open(Path spill) throws SQLException {
    return start(spill.toAbsolutePath().toString());
  }

  /** An empty {@code spillFolder} turns spilling off. */
  static DuckDBConnection start(String spillFolder) throws SQLException {
    Properties options = new Properties();
    // By default DuckDB downloads an extension as soon as a query needs one.
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    // The operating system caches local files already.
    options.setProperty("enable_external_file_cache", "false");
    // The binder recurses this deep on the calling thread, so Skep's JVMs need -Xss16m.
    options.setProperty("max_expression_depth", "10000");
    options.setProperty("partitioned_write_max_open_files", "" + MAX_OPEN_PARTITION_FILES);
    options.setProperty("temp_directory", spillFolder);
    return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query whose result is one number. */
  public static long number(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }

  /** Opens another connection to the same instance, for a query on another thread. */
  public static Connection duplicate(Connection connection) throws SQLException {
    return connection.unwrap(DuckDBConnection.class).duplicate();
  }
}

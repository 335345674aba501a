package dev.skep.formats.parquet;

import dev.skep.formats.Monitor;
import dev.skep.formats.duckdb.DuckDb;
import dev.skep.formats.duckdb.DuckDbSql;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.duckdb.DuckDBConnection;

/** A DuckDB instance on loan. A backfill decodes many small files, and each start costs 15 ms. */
public final class Instance implements AutoCloseable {
  private static final Queue<DuckDBConnection> IDLE = new ArrayBlockingQueue<>(4);
  private static final long POLL_MILLIS = 100;

  /** DuckDB cannot write Parquet in much less. */
  private static final long MIN_MEMORY = 64L << 20;

  private final DuckDBConnection connection;
  private final Monitor monitor;
  private boolean sound = true;

  private Instance(DuckDBConnection connection, Monitor monitor) {
    this.connection = connection;
    this.monitor = monitor;
  }

  /**
   * @param ordered whether its queries must keep the order of rows, which costs memory
   */
  public static Instance borrow(OptionalLong memoryLimit, boolean ordered, Monitor monitor)
      throws IOException {
    try {
      DuckDBConnection idle = IDLE.poll();
      DuckDBConnection connection = idle != null ? idle : open();
      try (Statement settings = connection.createStatement()) {
        settings.execute(
            "SET preserve_insertion_order = "
                + ordered
                + (memoryLimit.isPresent()
                    ? "; SET memory_limit = '"
                        + Math.max(MIN_MEMORY, memoryLimit.getAsLong())
                        + "B'"
                    : "; RESET memory_limit"));
      }
      return new Instance(connection, monitor);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static DuckDBConnection open() throws SQLException {
    DuckDBConnection connection = DuckDb.open(Path.of(""));
    try (Statement settings = connection.createStatement()) {
      // Copying files needs no spilling, and would gain nothing from keeping them in memory.
      settings.execute(
          "SET temp_directory = ''; SET enable_external_file_cache = false; SET TimeZone = 'UTC'");
    }
    return connection;
  }

  public DuckDBConnection connection() {
    return connection;
  }

  /** A statement that writes a query's rows as a table's files have them. */
  static String copyToParquet(String query, Path file, String moreOptions) {
    // Without this mark, Hive shifts dates before 1582.
    return "COPY (%s) TO %s (FORMAT parquet, KV_METADATA {'writer.date.proleptic': 'true'}%s)"
        .formatted(query, DuckDbSql.string(file.toAbsolutePath().toString()), moreOptions);
  }

  /** Runs a COPY, which the monitor may stop, and returns its number of rows. */
  public long copy(String sql) throws IOException {
    try (Running running = start(sql)) {
      return running.await();
    }
  }

  Running start(String sql) throws IOException {
    try {
      return new Running(connection.createStatement(), sql);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** A statement on its own thread. Closing it stops it, and waits until it has stopped. */
  final class Running implements AutoCloseable {
    private final Statement statement;
    private final FutureTask<Long> result;
    private final Thread thread;

    private Running(Statement statement, String sql) {
      this.statement = statement;
      result = new FutureTask<>(() -> statement.executeLargeUpdate(sql));
      thread = new Thread(result, "skep-copy");
      thread.setDaemon(true);
      thread.start();
    }

    boolean isDone() {
      return result.isDone();
    }

    long await() throws IOException {
      while (true) {
        try {
          return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          monitor.advanced();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException();
        } catch (ExecutionException e) {
          sound = false;
          Throwable cause = Objects.requireNonNull(e.getCause());
          throw new IOException(cause.getMessage(), cause);
        }
      }
    }

    @Override
    public void close() throws IOException {
      try (statement) {
        while (!result.isDone()) {
          sound = false;
          statement.cancel();
          thread.join(POLL_MILLIS);
        }
      } catch (SQLException e) {
        throw new IOException(e.getMessage(), e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (!sound || !IDLE.offer(connection)) {
        connection.close();
      }
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}

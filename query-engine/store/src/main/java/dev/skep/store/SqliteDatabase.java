package dev.skep.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** A SQLite file in WAL mode, synced at each commit. */
final class SqliteDatabase implements ConnectionSource {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int IDLE_CONNECTIONS = 8;

  private final Path file;
  private final Deque<Handle> idle = new ArrayDeque<>();

  /** SQLite waits for a lock by sleeping, so this process's own writers queue here instead. */
  private final ReentrantLock writer = new ReentrantLock(true);

  private boolean closed;

  SqliteDatabase(Path file) {
    this.file = file;
  }

  @Override
  public StoreDialect dialect() {
    return StoreDialect.SQLITE;
  }

  @Override
  public String description() {
    return file.toString();
  }

  @Override
  public String mask(String message) {
    return message;
  }

  @Override
  @SuppressWarnings("LockNotBeforeTry") // giveBack unlocks.
  public Handle borrow(boolean toWrite) throws SQLException {
    if (toWrite) {
      writer.lock();
    }
    try {
      Handle handle = takeIdle();
      return handle == null ? new Handle(this, connect()) : handle;
    } catch (SQLException | RuntimeException e) {
      if (toWrite) {
        writer.unlock();
      }
      throw e;
    }
  }

  @Override
  public void giveBack(Handle handle, boolean toWrite, boolean sound) {
    if (!sound || !keepIdle(handle)) {
      discard(handle.connection());
    }
    if (toWrite) {
      writer.unlock();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(handle -> discard(handle.connection()));
    idle.clear();
  }

  private synchronized @Nullable Handle takeIdle() {
    return idle.pollFirst();
  }

  private synchronized boolean keepIdle(Handle handle) {
    return !closed && idle.size() < IDLE_CONNECTIONS && idle.offerFirst(handle);
  }

  private Connection connect() throws SQLException {
    try {
      Files.createDirectories(file.resolve("..").normalize());
    } catch (IOException e) {
      throw new SQLException("its folder cannot be created (" + e + ")", e);
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) PATIENCE.toMillis());
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.enforceForeignKeys(true);
    config.setGetGeneratedKeys(false);
    // As a URI, a name with ? in it is not taken for options.
    Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    // SQLite gives new side files the permissions of the main one.
    Stream.of("", "-wal", "-shm").forEach(ending -> PrivateFiles.restrict(Path.of(file + ending)));
    try {
      useWriteAheadLog(connection);
      // This only stops the driver from trying a BEGIN and a COMMIT of its own after each
      // statement.
      connection.unwrap(SQLiteConnection.class).getConnectionConfig().setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      discard(connection);
      throw e;
    }
  }

  /** When processes create the file together, SQLite refuses this at once rather than wait. */
  private static void useWriteAheadLog(Connection connection) throws SQLException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("PRAGMA journal_mode = WAL");
        return;
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code
            || System.nanoTime() - deadline > 0) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
      }
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // Whatever it had not committed is lost either way.
    }
  }
}

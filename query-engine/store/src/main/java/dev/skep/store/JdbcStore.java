package dev.skep.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/** Runs transactions on any {@link Database}. */
final class JdbcStore implements Store {
  private enum Mode {
    READ,
    WRITE,
    WRITE_UNSYNCED
  }

  /** A thread's open transaction. */
  private record Open(Handle handle, boolean writes) {}

  private static final ThreadLocal<@Nullable Connection> LENT = new ThreadLocal<>();

  /** One for the process, because it takes long to build and its caches serve every store. */
  private static final class Shared {
    static final Jdbi JDBI =
        Jdbi.create(
                new ConnectionFactory() {
                  @Override
                  public Connection openConnection() {
                    return Objects.requireNonNull(LENT.get());
                  }

                  @Override
                  public void closeConnection(Connection connection) {
                    // The store gives it back once the transaction has ended.
                  }
                })
            .setTemplateEngine(TemplateEngine.NOP);
  }

  private final Database database;
  private final Set<String> migrated = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("ThreadLocalUsage") // Each store has its own, removed when a transaction ends.
  private final ThreadLocal<@Nullable Open> open = new ThreadLocal<>();

  JdbcStore(Database database) {
    this.database = database;
  }

  @Override
  public void migrate(String component, List<Migration> migrations) {
    String version = component + "@" + migrations.size();
    if (migrated.contains(version)) {
      return;
    }
    Connection connection = borrow(false);
    boolean sound = false;
    try {
      new Migrator(database, connection).migrate(component, migrations);
      sound = true;
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      database.giveBack(connection, false, sound);
    }
    migrated.add(version);
  }

  @Override
  public <T> T read(Function<Handle, T> work) {
    return transact(Mode.READ, work);
  }

  @Override
  public <T> T write(Function<Handle, T> work) {
    return transact(Mode.WRITE, work);
  }

  @Override
  public <T> T writeUnsynced(Function<Handle, T> work) {
    // A server can crash while this process lives on, believing in what the server has lost.
    return transact(database.dialect() == Dialect.SQLITE ? Mode.WRITE_UNSYNCED : Mode.WRITE, work);
  }

  private <T> T transact(Mode mode, Function<Handle, T> work) {
    boolean writes = mode != Mode.READ;
    Open outer = open.get();
    if (outer != null) {
      if (writes && !outer.writes()) {
        throw new IllegalStateException("A write cannot begin inside a read");
      }
      return work.apply(outer.handle());
    }
    Connection connection = borrow(writes);
    boolean committed = false;
    try {
      Dialect dialect = database.dialect();
      if (writes && dialect == Dialect.SQLITE) {
        execute(connection, "PRAGMA synchronous = " + (mode == Mode.WRITE ? "FULL" : "NORMAL"));
      }
      for (String statement : writes ? dialect.beginWrite() : dialect.beginRead()) {
        execute(connection, statement);
      }
      T result;
      LENT.set(connection);
      try (Handle handle = Shared.JDBI.open()) {
        open.set(new Open(handle, writes));
        result = work.apply(handle);
      }
      commit(connection, writes);
      committed = true;
      return result;
    } catch (SQLException e) {
      throw failure(e);
    } catch (JdbiException e) {
      throw e.getCause() instanceof SQLException cause ? failure(cause) : e;
    } finally {
      LENT.remove();
      open.remove();
      database.giveBack(connection, writes, committed || rollBack(connection));
    }
  }

  private void commit(Connection connection, boolean writes) throws SQLException {
    try {
      execute(connection, "COMMIT");
    } catch (SQLException e) {
      if (writes) {
        throw new OutcomeUnknownException(
            "The store " + description() + " did not confirm a commit: " + reason(e), e);
      }
      throw e;
    }
  }

  private static boolean rollBack(Connection connection) {
    try {
      execute(connection, "ROLLBACK");
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private Connection borrow(boolean toWrite) {
    try {
      return database.borrow(toWrite);
    } catch (SQLException e) {
      throw new StoreException(
          "Cannot open the store "
              + description()
              + ": "
              + reason(e)
              + ". Check `store` in the settings.",
          e);
    }
  }

  private StoreException failure(SQLException cause) {
    return new StoreException("The store " + description() + " failed: " + reason(cause), cause);
  }

  private String reason(SQLException cause) {
    return database.mask(String.valueOf(cause.getMessage()).strip().replaceFirst("\\.$", ""));
  }

  @Override
  public String description() {
    return database.description();
  }

  @Override
  public void close() {
    database.close();
  }
}

package dev.skep.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs transactions on any {@link ConnectionSource}. */
final class JdbcStore implements Store {
  private enum Mode {
    LOOK_UP,
    READ,
    WRITE,
    WRITE_UNSYNCED
  }

  /** A thread's open transaction. */
  private record Open(Handle handle, boolean writes) {}

  private final ConnectionSource database;
  private final boolean readOnly;
  private final Set<String> migrated = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("ThreadLocalUsage") // Each store has its own, removed when a transaction ends.
  private final ThreadLocal<@Nullable Open> open = new ThreadLocal<>();

  JdbcStore(ConnectionSource database) {
    this(database, false);
  }

  private JdbcStore(ConnectionSource database, boolean readOnly) {
    this.database = database;
    this.readOnly = readOnly;
  }

  @Override
  public Store readOnly() {
    return new JdbcStore(database, true);
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean has(String component) {
    return version(component, Integer.MAX_VALUE) > 0;
  }

  private int version(String component, int known) {
    return file().filter(Files::notExists).isPresent()
        ? 0
        : lookUp(
            handle -> new Migrator(database, database.dialect(), handle).version(component, known));
  }

  @Override
  public void migrate(String component, List<Migration> migrations) {
    String version = component + "@" + migrations.size();
    if (migrated.contains(version)) {
      return;
    }
    if (readOnly) {
      if (version(component, migrations.size()) < migrations.size()) {
        throw new StoreException(
            "The store %s is opened read-only, and its %s is missing or from an older Skep. Run a command under its own settings first."
                .formatted(description(), component),
            null);
      }
      migrated.add(version);
      return;
    }
    Handle handle = borrow(false);
    boolean sound = false;
    try {
      new Migrator(database, database.dialect(), handle).migrate(component, migrations);
      sound = true;
    } catch (SQLException e) {
      throw database.failure(e);
    } finally {
      database.giveBack(handle, false, sound);
    }
    migrated.add(version);
  }

  @Override
  public <T> T read(Function<Handle, T> work) {
    return transact(Mode.READ, work);
  }

  @Override
  public <T> T lookUp(Function<Handle, T> work) {
    return transact(Mode.LOOK_UP, work);
  }

  @Override
  public <T> T write(Function<Handle, T> work) {
    return transact(Mode.WRITE, work);
  }

  @Override
  public <T> T writeUnsynced(Function<Handle, T> work) {
    // A server can crash while this process lives on, believing in what the server has lost.
    return transact(
        database.dialect() == StoreDialect.SQLITE ? Mode.WRITE_UNSYNCED : Mode.WRITE, work);
  }

  private <T> T transact(Mode mode, Function<Handle, T> work) {
    boolean writes = mode == Mode.WRITE || mode == Mode.WRITE_UNSYNCED;
    if (writes && readOnly) {
      throw new StoreException("The store " + description() + " is opened read-only.", null);
    }
    Open outer = open.get();
    if (outer != null) {
      if (writes && !outer.writes()) {
        throw new IllegalStateException("A write cannot begin inside a read");
      }
      return work.apply(outer.handle());
    }
    Handle handle = borrow(writes);
    boolean committed = false;
    try {
      if (mode == Mode.LOOK_UP) {
        T found = work.apply(handle);
        committed = true;
        return found;
      }
      StoreDialect dialect = database.dialect();
      if (writes && dialect == StoreDialect.SQLITE) {
        handle.setSyncing(mode == Mode.WRITE ? "FULL" : "NORMAL");
      }
      for (String statement : writes ? dialect.beginWrite() : dialect.beginRead()) {
        handle.control(statement);
      }
      open.set(new Open(handle, writes));
      T result = work.apply(handle);
      commit(handle, writes);
      committed = true;
      return result;
    } catch (SQLException e) {
      throw database.failure(e);
    } finally {
      open.remove();
      database.giveBack(handle, writes, committed || rollBack(handle));
    }
  }

  private void commit(Handle handle, boolean writes) throws SQLException {
    try {
      handle.control("COMMIT");
    } catch (SQLException e) {
      if (writes) {
        throw new OutcomeUnknownException(
            "The store " + description() + " did not confirm a commit: " + database.reason(e), e);
      }
      throw e;
    }
  }

  private static boolean rollBack(Handle handle) {
    try {
      handle.control("ROLLBACK");
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private Handle borrow(boolean toWrite) {
    try {
      return database.borrow(toWrite);
    } catch (SQLException e) {
      throw new StoreException(
          "Cannot open the store %s: %s. Check `store` in the settings, and that its disk is not full."
              .formatted(description(), database.reason(e)),
          e);
    }
  }

  @Override
  public Optional<Path> file() {
    return database.dialect() == StoreDialect.SQLITE
        ? Optional.of(Path.of(description()))
        : Optional.empty();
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

package dev.skep.store;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The database under catalog and ledger. Safe for many threads and processes. It connects on first
 * use, and reports its own failures as {@link StoreException}.
 *
 * <p>Every database behaves as SQLite does: write transactions run one at a time, so whatever one
 * has read still holds when it commits. Keep them short. A transaction begun inside another on the
 * same thread is part of the outer one.
 */
public interface Store extends AutoCloseable {
  /** A SQLite file, created with its folders if need be. */
  static Store sqlite(Path file) {
    return new JdbcStore(new SqliteDatabase(file.toAbsolutePath()));
  }

  /**
   * Takes a SQLite file's path, or a {@code sqlite:}, {@code mysql://}, {@code mariadb://} or
   * {@code postgresql://} URL, with or without {@code jdbc:}.
   *
   * @param project the folder that a relative path starts from
   */
  static Store open(String location, Path project) {
    return new JdbcStore(ConnectionSource.at(location, project));
  }

  /**
   * Brings a component's tables up to date, or refuses tables made by a newer Skep. Cheap when they
   * already are, and free when it is called again.
   *
   * @param migrations every one so far, oldest first
   */
  void migrate(String component, List<Migration> migrations);

  /** Reads one consistent state, without waiting for writers. */
  <T> T read(Function<Handle, T> work);

  /** As {@link #read}, but quicker, since each query may see a later state than the one before. */
  default <T> T lookUp(Function<Handle, T> work) {
    return read(work);
  }

  /**
   * Commits the work durably, or rolls it back and rethrows if it throws.
   *
   * @throws OutcomeUnknownException if it may or may not have been committed
   */
  <T> T write(Function<Handle, T> work);

  /**
   * As {@link #write}, but it may return before the disk has it. A power cut can then undo it,
   * whole, unless a later {@link #write} has returned; a killed process cannot.
   */
  default <T> T writeUnsynced(Function<Handle, T> work) {
    return write(work);
  }

  /** As {@link #write}, without a result. */
  default void update(Consumer<Handle> work) {
    write(
        handle -> {
          work.accept(handle);
          return true;
        });
  }

  /** The same store, which now refuses every write and migration. Close only one of the two. */
  Store readOnly();

  boolean isReadOnly();

  /** Whether a component has ever created its tables. It creates nothing. */
  boolean has(String component);

  /** Its file, unless it is on a server. */
  default Optional<Path> file() {
    return Optional.empty();
  }

  /** Where it is, without credentials. */
  String description();

  @Override
  void close();
}

package dev.skep.engine;

/**
 * Settings, variables, the current database, temporary tables and functions, shared by one
 * transaction after another. Only {@link #cancel} and {@link #progress} may be called from another
 * thread.
 */
public interface Session extends AutoCloseable {
  Transaction begin(Author author);

  /**
   * Stops the open transaction's running statement and fails its later ones and its commit. Returns
   * at once. The session can begin another.
   */
  void cancel();

  Progress progress();

  @Override
  void close();
}

package dev.skep.engine;

/** Runs HiveQL and keeps tables. Safe for many threads; each task opens its own session. */
public interface QueryEngine extends AutoCloseable {
  Session openSession(SessionOptions options);

  /**
   * A view of this engine that changes nothing and reads no rows. Its statements are analyzed in
   * full, its queries return no rows, and the tables that its committed transactions define are
   * remembered, as empty ones, until it is closed.
   */
  QueryEngine rehearsal();

  @Override
  void close();
}

package dev.skep.engine;

import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.Set;

/** Runs HiveQL and keeps tables. Safe for many threads; each task opens its own session. */
public interface QueryEngine extends AutoCloseable {
  Session openSession(SessionOptions options);

  /**
   * A view of this engine that changes nothing and reads no rows. Its statements are analyzed in
   * full, its queries return no rows, and the tables that its committed transactions define are
   * remembered, as empty ones, until it is closed.
   */
  QueryEngine rehearsal();

  /** The tables and views that a stored view reads directly; none for anything else. */
  default Set<TableName> viewSources(TableName name) {
    return Set.of();
  }

  /** The views and functions as they were at the upgrade from 0.1.0, if the engine kept them. */
  default List<Dependency.Definition> definitionsAtUpgrade() {
    return List.of();
  }

  @Override
  void close();
}

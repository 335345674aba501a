package dev.skep.hiveql.analysis;

import org.jspecify.annotations.Nullable;

/**
 * Where an expression stands, which decides what it may contain.
 *
 * @param name for messages
 * @param scope what names refer to
 * @param aggregation absent if aggregates are not allowed
 * @param windows absent if window functions are not allowed
 * @param subqueries absent if they are not allowed
 */
record Clause(
    String name,
    NameScope scope,
    @Nullable Aggregation aggregation,
    @Nullable Windows windows,
    @Nullable Subqueries subqueries) {
  static Clause plain(String name, NameScope scope) {
    return new Clause(name, scope, null, null, null);
  }
}

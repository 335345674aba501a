package dev.skep.embedded.query;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.plan.QueryPlan;
import java.nio.file.Path;
import java.util.StringJoiner;

/** A rehearsal's queries, which have their columns and no rows. */
public record RehearsedQueries(Executor executor) implements QueryExecutor {
  @Override
  public void select(QueryPlan plan, RowSink sink) {
    sink.begin(plan.columns());
    sink.end();
  }

  @Override
  public long unload(QueryPlan plan, Path parquet, boolean packed) {
    StringJoiner none = new StringJoiner(", ", "SELECT ", " LIMIT 0");
    for (int i = 0; i < plan.columns().size(); i++) {
      none.add("NULL AS " + CompiledQuery.column(i));
    }
    return Unloader.of(plan, none.toString(), executor).write(parquet, packed);
  }
}

package dev.skep.embedded.query;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.plan.QueryPlan;
import java.nio.file.Path;

/** Produces the rows of analyzed queries. */
public interface QueryExecutor {
  void select(QueryPlan plan, RowSink sink);

  /** Writes the rows, in order, to one Parquet file, and returns their number. */
  long unload(QueryPlan plan, Path parquet, boolean packed);
}

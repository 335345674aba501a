package dev.skep.embedded.query;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.duckdb.OrderedParquet;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.plan.QueryPlan;
import java.util.List;
import java.util.StringJoiner;

/** Gives a query's outputs their own names and types, for a file that others read. */
final class Unloader {
  private Unloader() {}

  /** {@code rows} names its outputs as a {@link CompiledQuery} does. */
  static OrderedParquet of(QueryPlan plan, String rows, Executor executor) {
    List<Column> columns = plan.columns();
    StringJoiner query = new StringJoiner(", ", "SELECT ", " FROM (" + rows + ")");
    for (int i = 0; i < columns.size(); i++) {
      String type = DuckDbSql.type(columns.get(i).type());
      String name = DuckDbSql.name(columns.get(i).name());
      query.add("CAST(%s AS %s) AS %s".formatted(CompiledQuery.column(i), type, name));
    }
    return new OrderedParquet(executor, query.toString(), columns.size(), plan.shuffles());
  }
}

package dev.skep.embedded.query;

import dev.skep.duckdb.vector.TextRows;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.duckdb.OrderedParquet;
import dev.skep.embedded.expression.InstantCasts;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.generate.FieldCase;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles queries and runs them on DuckDB. */
public record QueryRunner(
    Executor executor,
    Supplier<ZoneId> zone,
    Function<QueryPlan, QueryCompiler> compilers,
    Function<QueryPlan, PartitionScans> scans)
    implements QueryExecutor {
  private static final int FEW_ROWS = 100;

  @Override
  public void select(QueryPlan plan, RowSink sink) {
    OptionalLong count = CatalogCount.of(plan, scans.apply(plan));
    if (count.isPresent()) {
      sink.begin(plan.columns());
      sink.row(Collections.singletonList(Long.toString(count.getAsLong())));
      sink.end();
      return;
    }
    QueryPlan shown = new FieldCase(plan, scans.apply(plan)::keepsFieldCase).asHiveShows();
    QueryCompiler compiler = compilers.apply(shown).inFileOrder();
    InstantCasts casts = new InstantCasts(zone.get(), executor);
    List<Column> columns = plan.columns();
    if (givesFewRows(plan.root())) {
      String sql = compiler.compile(casts::text).sql();
      sink.begin(columns);
      executor.forEach(sql, row -> sink.row(cells(row, columns.size())));
    } else {
      String sql = compiler.compile((value, type) -> TextRows.sql(value, type, casts::text)).sql();
      List<HiveType> types = shown.outputs().stream().map(output -> output.value().type()).toList();
      sink.begin(columns);
      new OrderedParquet(executor, sql, columns.size(), plan.shuffles())
          .stream(types, rows -> sink.page(new VectorPage(columns, rows)));
    }
    sink.end();
  }

  @Override
  public long unload(QueryPlan plan, Path parquet, boolean packed) {
    return Unloader.of(plan, compilers.apply(plan).compile().sql(), executor)
        .write(parquet, packed);
  }

  /** A small result is held in memory, which saves the extra statements that streaming needs. */
  private static boolean givesFewRows(PlanNode plan) {
    if (plan instanceof PlanNode.Project project) {
      return givesFewRows(project.input());
    }
    return plan instanceof PlanNode.Values
        || (plan instanceof PlanNode.Aggregate aggregate && aggregate.keys().isEmpty())
        || (plan instanceof PlanNode.Limit limit && limit.count() <= FEW_ROWS);
  }

  private static List<@Nullable String> cells(ResultSet row, int width) throws SQLException {
    List<@Nullable String> values = new ArrayList<>(width);
    for (int i = 1; i <= width; i++) {
      values.add(row.getString(i));
    }
    return values;
  }
}

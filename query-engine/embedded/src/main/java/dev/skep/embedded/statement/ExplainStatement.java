package dev.skep.embedded.statement;

import dev.skep.embedded.query.PartitionScans;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.plan.PlanText;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** EXPLAIN: shows the plan, and how many partitions each scan would read. */
public record ExplainStatement(
    Supplier<Analyzer> analyzer,
    Function<RowChange, QueryPlan> changedRows,
    Function<QueryPlan, PartitionScans> scans,
    RowSink results) {
  /** Hive's levels of detail. Skep has one plan to show for all. */
  private static final Set<String> EXPLAIN_OPTIONS =
      Set.of(
          "extended",
          "formatted",
          "cbo",
          "cost",
          "joincost",
          "logical",
          "vectorization",
          "only",
          "summary",
          "operator",
          "expression",
          "detail");

  public void run(Statement.Explain explain) {
    for (String option : explain.options()) {
      if (!EXPLAIN_OPTIONS.contains(option)) {
        String name = option.toUpperCase(Locale.ROOT);
        throw explain.error(
            Code.UNSUPPORTED, "EXPLAIN " + name + " is not supported. Use a plain EXPLAIN.");
      }
    }

    Statement statement = explain.statement();
    if (statement instanceof Insert insert) {
      for (Insert.Branch branch : insert.branches()) {
        show(analyzer.get().query(branch.query(), insert.with()));
      }
    } else if (statement instanceof RowChange change) {
      show(changedRows.apply(change));
    } else if (statement instanceof Statement.QueryStatement select) {
      show(analyzer.get().query(select.query()));
    } else if (statement instanceof CreateTable create && create.query() != null) {
      show(analyzer.get().query(create.query()));
    } else {
      throw statement.error(
          Code.UNSUPPORTED,
          "EXPLAIN takes a query, INSERT, UPDATE, DELETE, MERGE or CREATE TABLE AS.");
    }
  }

  private void show(QueryPlan query) {
    List<String> lines = PlanText.lines(query, scans.apply(query)::describe);
    TextResult.send("Explain", lines, results);
  }
}

package dev.skep.hiveql.plan;

import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Plan.Assignment;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns on which a query's result depends. No other need be read or computed. */
public final class ColumnUsage {
  private final Set<ColumnRef> used = new HashSet<>();

  public ColumnUsage(QueryPlan query) {
    query.outputs().forEach(output -> use(output.value()));
    for (Plan node : query.nodes()) {
      ColumnFlow.deciding(node).forEach(this::use);
      needed(ColumnFlow.computed(node)).forEach(assignment -> use(assignment.value()));
    }
  }

  private void use(Expr expression) {
    used.addAll(ColumnFlow.columnsOf(expression));
  }

  public boolean needs(ColumnRef column) {
    return used.contains(column);
  }

  public List<Assignment> needed(List<Assignment> assignments) {
    return assignments.stream().filter(assignment -> needs(assignment.column())).toList();
  }

  /** The needed columns of a scan, with their names in the table. */
  public Map<ColumnRef, String> needed(Plan.Scan scan) {
    Map<ColumnRef, String> columns = new LinkedHashMap<>(scan.columns());
    columns.keySet().retainAll(used);
    return columns;
  }
}

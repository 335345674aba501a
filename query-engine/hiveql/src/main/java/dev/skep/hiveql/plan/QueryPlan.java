package dev.skep.hiveql.plan;

import dev.skep.hiveql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A whole query, resolved and typed.
 *
 * @param definitions the WITH queries and views that it reads; each reads only earlier ones
 * @param distributeBy the keys of a top-level DISTRIBUTE BY or CLUSTER BY
 * @param totalOrder whether it ends in ORDER BY; any other order need hold only within a file
 */
public record QueryPlan(
    PlanNode root,
    List<Output> outputs,
    List<Definition> definitions,
    List<Expr> distributeBy,
    boolean totalOrder,
    Map<PlanNode.Scan, List<Expr>> partitionFilters) {
  /** A result column, which may be any expression over the root's columns. */
  public record Output(String name, Expr value) {}

  /** A WITH query or a view. */
  public record Definition(String name, PlanNode plan) {}

  /** Whether a partition filter reads the column. */
  public boolean prunesBy(Expr column) {
    return partitionFilters.values().stream()
        .flatMap(List::stream)
        .anyMatch(condition -> condition.contains(column::equals));
  }

  public List<Column> columns() {
    return outputs.stream()
        .map(output -> new Column(output.name(), output.value().type()))
        .toList();
  }

  public QueryPlan withOutputs(List<Output> changed) {
    return new QueryPlan(
        root, List.copyOf(changed), definitions, distributeBy, totalOrder, partitionFilters);
  }

  /**
   * The conditions on partition columns that every partition needed by a scan meets. They may use
   * the results of independent subqueries above the scan.
   */
  public List<Expr> partitionFilter(PlanNode.Scan scan) {
    return partitionFilters.getOrDefault(scan, List.of());
  }

  /** Whether Hive would run it with reducers. */
  public boolean shuffles() {
    return !distributeBy.isEmpty() || nodes().stream().anyMatch(QueryPlan::needsReducers);
  }

  /** As {@link #shuffles}, apart from how it distributes and sorts its final rows. */
  public boolean shufflesBeforeItsResult() {
    PlanNode last = lastOperator();
    return nodes().stream()
        .anyMatch(
            node -> needsReducers(node) && !(node instanceof PlanNode.Sort && node.equals(last)));
  }

  /** The root, or the first operator below it that is not a projection. */
  public PlanNode lastOperator() {
    PlanNode top = root;
    while (top instanceof PlanNode.Project project) {
      top = project.input();
    }
    return top;
  }

  /** Every operator, each listed before the operators whose columns it can read. */
  public List<PlanNode> nodes() {
    List<PlanNode> nodes = new ArrayList<>();
    collect(root, nodes);
    for (int i = definitions.size() - 1; i >= 0; i--) {
      collect(definitions.get(i).plan(), nodes);
    }
    return nodes;
  }

  private static void collect(PlanNode plan, List<PlanNode> nodes) {
    nodes.add(plan);
    for (PlanNode input : plan.inputs()) {
      collect(input, nodes);
    }
  }

  private static boolean needsReducers(PlanNode plan) {
    return plan instanceof PlanNode.Join
        || plan instanceof PlanNode.Aggregate
        || plan instanceof PlanNode.Window
        || plan instanceof PlanNode.Sort
        || plan instanceof PlanNode.Subquery
        || (plan instanceof PlanNode.SetOperation operation && operation.comparesRows());
  }
}

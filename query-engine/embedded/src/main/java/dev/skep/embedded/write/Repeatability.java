package dev.skep.embedded.write;

import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;

/** Tells whether a query gives the same rows each time that it runs. */
final class Repeatability {
  private Repeatability() {}

  static boolean givesSameRows(QueryPlan query) {
    return query.outputs().stream().allMatch(output -> output.value().deterministic())
        && query.nodes().stream().allMatch(Repeatability::givesSameRows);
  }

  private static boolean givesSameRows(PlanNode node) {
    if (node instanceof PlanNode.Project project) {
      return project.assignments().stream().allMatch(each -> each.value().deterministic());
    } else if (node instanceof PlanNode.Filter filter) {
      return filter.condition().deterministic();
    } else if (node instanceof PlanNode.Aggregate aggregate) {
      return aggregate.keys().stream().allMatch(Expr::deterministic);
    }
    // A window may rank tied rows either way.
    return !(node instanceof PlanNode.Limit
        || node instanceof PlanNode.Sample
        || node instanceof PlanNode.Transform
        || node instanceof PlanNode.Window);
  }
}

package dev.skep.embedded.write;

import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Plan;
import dev.skep.hiveql.plan.QueryPlan;

/** Tells whether a query gives the same rows each time that it runs. */
final class Repeatability {
  private Repeatability() {}

  static boolean givesSameRows(QueryPlan query) {
    return query.outputs().stream().allMatch(output -> output.value().deterministic())
        && query.nodes().stream().allMatch(Repeatability::givesSameRows);
  }

  private static boolean givesSameRows(Plan node) {
    if (node instanceof Plan.Project project) {
      return project.assignments().stream().allMatch(each -> each.value().deterministic());
    } else if (node instanceof Plan.Filter filter) {
      return filter.condition().deterministic();
    } else if (node instanceof Plan.Aggregate aggregate) {
      return aggregate.keys().stream().allMatch(Expr::deterministic);
    }
    // A window may rank tied rows either way.
    return !(node instanceof Plan.Limit
        || node instanceof Plan.Sample
        || node instanceof Plan.Transform
        || node instanceof Plan.Window);
  }
}

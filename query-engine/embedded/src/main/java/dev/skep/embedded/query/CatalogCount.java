package dev.skep.embedded.query;

import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import java.util.OptionalLong;

/** Answers {@code SELECT count(*)} of whole partitions from the catalog's counts. */
final class CatalogCount {
  private CatalogCount() {}

  /** Empty for any other query, and unless every file is a managed one that Skep wrote. */
  static OptionalLong of(QueryPlan query, PartitionScans scans) {
    if (query.outputs().size() != 1) {
      return OptionalLong.empty();
    }
    Expr value = query.outputs().get(0).value();
    if (!(query.root() instanceof PlanNode.Aggregate aggregate)
        || !aggregate.keys().isEmpty()
        || !aggregate.sets().isEmpty()
        || aggregate.aggregates().stream()
            .noneMatch(each -> each.column().equals(value) && countsRows(each.value()))) {
      return OptionalLong.empty();
    }
    PlanNode input = aggregate.input();
    if (input instanceof PlanNode.Filter filter && PartitionScans.unmet(query, filter).isEmpty()) {
      input = filter.input();
    }
    return input instanceof PlanNode.Scan scan ? scans.countRows(scan) : OptionalLong.empty();
  }

  private static boolean countsRows(Expr value) {
    return value instanceof Expr.Aggregate call
        && call.routine().name().equals("count")
        && !call.distinct()
        && call.arguments().stream()
            .allMatch(one -> one instanceof Expr.Constant given && given.value() != null)
        && call.filter() == null;
  }
}

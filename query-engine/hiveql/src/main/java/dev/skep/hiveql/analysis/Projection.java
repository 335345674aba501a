package dev.skep.hiveql.analysis;

import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.PlanNode.Assignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives expressions columns of their own. */
final class Projection {
  private final Analysis analysis;
  private final Map<Expr, ColumnRef> known = new HashMap<>();
  private final List<Assignment> assignments = new ArrayList<>();

  Projection(Analysis analysis) {
    this.analysis = analysis;
  }

  /** The column that holds a value. Equal values share one, unless they are random. */
  ColumnRef columnFor(Expr value) {
    if (value instanceof ColumnRef column) {
      return column;
    }
    ColumnRef column = value.deterministic() ? known.get(value) : null;
    return column == null ? add(value) : column;
  }

  /** A new column, whatever the value. */
  ColumnRef add(Expr value) {
    ColumnRef column = analysis.newColumn(value.type());
    known.putIfAbsent(value, column);
    assignments.add(new Assignment(column, value));
    return column;
  }

  /** The column that an equal value was given, if any. */
  @Nullable ColumnRef find(Expr value) {
    return known.get(value);
  }

  List<Assignment> assignments() {
    return List.copyOf(assignments);
  }

  PlanNode over(PlanNode input) {
    return assignments.isEmpty() ? input : new PlanNode.Project(input, assignments());
  }
}

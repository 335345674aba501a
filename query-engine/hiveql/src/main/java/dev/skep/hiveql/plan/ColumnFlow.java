package dev.skep.hiveql.plan;

import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode.Assignment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells how columns pass through operators. */
public final class ColumnFlow {
  private ColumnFlow() {}

  /** The columns that an expression reads. */
  public static Set<ColumnRef> columnsOf(Expr expression) {
    Set<ColumnRef> columns = new LinkedHashSet<>();
    collect(expression, columns);
    return columns;
  }

  /** The parts of a condition that must all hold. */
  public static List<Expr> conjuncts(Expr condition) {
    if (condition instanceof Expr.Call call && call.routine().name().equals("and")) {
      return condition.children().stream().flatMap(part -> conjuncts(part).stream()).toList();
    }
    return condition.equals(Expr.Constant.TRUE) ? List.of() : List.of(condition);
  }

  private static void collect(Expr expression, Set<ColumnRef> columns) {
    if (expression instanceof ColumnRef column) {
      columns.add(column);
    }
    for (Expr child : expression.children()) {
      collect(child, columns);
    }
  }

  /** The columns that an operator adds, each listed once for every value that goes into it. */
  static List<Assignment> computed(PlanNode plan) {
    if (plan instanceof PlanNode.Project project) {
      return project.assignments();
    } else if (plan instanceof PlanNode.Reference reference) {
      return reference.columns();
    } else if (plan instanceof PlanNode.Aggregate aggregate) {
      return aggregate.aggregates();
    } else if (plan instanceof PlanNode.Window window) {
      return window.functions();
    } else if (plan instanceof PlanNode.LateralView view) {
      return List.of(new Assignment(view.element(), view.array()));
    }
    List<Assignment> computed = new ArrayList<>();
    if (plan instanceof PlanNode.Subquery subquery) {
      computed.add(new Assignment(subquery.result(), subquery.value()));
      if (subquery.test() instanceof PlanNode.Subquery.Comparison comparison) {
        computed.add(new Assignment(subquery.result(), comparison.operand()));
      }
    } else if (plan instanceof PlanNode.SetOperation operation) {
      for (PlanNode.SetOperation.Operand operand : operation.operands()) {
        for (int i = 0; i < operation.columns().size(); i++) {
          computed.add(new Assignment(operation.columns().get(i), operand.values().get(i)));
        }
      }
    } else if (plan instanceof PlanNode.Transform transform) {
      for (ColumnRef column : transform.columns()) {
        transform.arguments().forEach(value -> computed.add(new Assignment(column, value)));
      }
    }
    return computed;
  }

  /** What an operator reads to decide its rows, whichever of its columns are wanted. */
  static List<? extends Expr> deciding(PlanNode plan) {
    if (plan instanceof PlanNode.Filter filter) {
      return List.of(filter.condition());
    } else if (plan instanceof PlanNode.Join join) {
      return List.of(join.condition());
    } else if (plan instanceof PlanNode.Aggregate aggregate) {
      return aggregate.keys();
    } else if (plan instanceof PlanNode.Sort sort) {
      return sort.keys().stream().map(SortKey::expr).toList();
    } else if (plan instanceof PlanNode.LateralView view) {
      return List.of(view.element());
    } else if (plan instanceof PlanNode.Transform transform) {
      return transform.columns();
    } else if (plan instanceof PlanNode.SetOperation operation && operation.comparesRows()) {
      return operation.columns();
    } else if (plan instanceof PlanNode.Values values) {
      return values.rows().stream().flatMap(List::stream).toList();
    }
    return List.of();
  }

  /** Whether a subquery reads a column of a query around it. */
  public static boolean isCorrelated(PlanNode.Subquery subquery) {
    Set<ColumnRef> read = columnsOf(subquery.value());
    addRead(subquery.query(), read);
    return !originatingIn(subquery.query()).containsAll(read);
  }

  private static void addRead(PlanNode plan, Set<ColumnRef> columns) {
    deciding(plan).forEach(value -> collect(value, columns));
    if (!(plan instanceof PlanNode.Reference)) {
      computed(plan).forEach(assignment -> collect(assignment.value(), columns));
    }
    plan.inputs().forEach(input -> addRead(input, columns));
  }

  /** The columns that come from a plan or from anything inside it. */
  public static Set<ColumnRef> originatingIn(PlanNode plan) {
    Set<ColumnRef> columns = new HashSet<>();
    addOriginating(plan, columns);
    return columns;
  }

  private static void addOriginating(PlanNode plan, Set<ColumnRef> columns) {
    if (plan instanceof PlanNode.Scan scan) {
      columns.addAll(scan.columns().keySet());
    } else if (plan instanceof PlanNode.Values values) {
      columns.addAll(values.columns());
    }
    computed(plan).forEach(assignment -> columns.add(assignment.column()));
    for (PlanNode input : plan.inputs()) {
      addOriginating(input, columns);
    }
  }
}

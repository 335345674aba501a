package dev.skep.embedded.write;

import dev.skep.embedded.expression.CastChecks;
import dev.skep.embedded.session.SessionState;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.ColumnUsage;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.PlanNode.Assignment;
import dev.skep.hiveql.plan.QueryPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Adds {@link CastChecks} to the casts whose results a query writes. Three kinds stay unchecked: a
 * cast that a condition tests, which is how a query asks whether a value fits; a cast to shorter
 * text, which truncates on purpose; and a cast to a timestamp of which only the day is used.
 */
public final class StoredCasts {
  /** Functions that return one of their arguments unchanged. */
  private static final Set<String> PASSING =
      Set.of("coalesce", "nvl", "if", "case", "when", "min", "max", "least", "greatest");

  private static final Set<String> OF_THE_DAY =
      Set.of("floor_day", "floor_week", "floor_month", "floor_quarter", "floor_year");

  /**
   * The written column that a value ends up in.
   *
   * @param dayOnly whether a timestamp's time of day is of no use there
   */
  private record Destination(String column, boolean dayOnly) {
    Destination and(Destination other) {
      return new Destination(column, dayOnly && other.dayOnly);
    }
  }

  private final ColumnUsage usage;

  /** The written column that each of the plan's columns goes into. */
  private final Map<ColumnRef, Destination> destinations = new HashMap<>();

  /**
   * Set above a MERGE's join. Its conditions choose an action, and do not ask whether values fit.
   */
  private boolean inMerge;

  private StoredCasts(QueryPlan query, boolean inMerge) {
    this.usage = new ColumnUsage(query);
    this.inMerge = inMerge;
  }

  public static QueryPlan checked(QueryPlan query, SessionState session) {
    return checked(query, session, /* ofMerge= */ false);
  }

  static QueryPlan checked(QueryPlan query, SessionState session, boolean ofMerge) {
    if (session.wrapsOnOverflow()) {
      return query;
    }
    StoredCasts casts = new StoredCasts(query, ofMerge);
    List<QueryPlan.Output> outputs = new ArrayList<>();
    for (QueryPlan.Output output : query.outputs()) {
      Expr value = casts.check(output.value(), new Destination(output.name(), false));
      outputs.add(new QueryPlan.Output(output.name(), value));
    }
    PlanNode root = casts.check(query.root());
    // A common table expression is read only by later ones, so they are checked last to first.
    List<QueryPlan.Definition> definitions = new ArrayList<>(query.definitions());
    for (int i = definitions.size() - 1; i >= 0; i--) {
      QueryPlan.Definition definition = definitions.get(i);
      casts.forgetShared();
      definitions.set(
          i, new QueryPlan.Definition(definition.name(), casts.check(definition.plan())));
    }
    return new QueryPlan(
        root,
        outputs,
        definitions,
        query.distributeBy(),
        query.totalOrder(),
        query.partitionFilters());
  }

  private Expr check(Expr value, Destination to) {
    if (value.type() == Primitive.BOOLEAN) {
      return value;
    } else if (value instanceof ColumnRef source) {
      destinations.merge(source, to, Destination::and);
    }
    Destination ofParts = new Destination(to.column(), needsOnlyDays(value, to.dayOnly()));
    Expr inner = value.mapChildren(child -> check(child, ofParts));
    return inner instanceof Expr.Cast cast
            && !cast.type().isText()
            && !(to.dayOnly() && cast.type() == Primitive.TIMESTAMP)
        ? new CastChecks(to.column()).checked(cast)
        : inner;
  }

  /** Whether a value is right even if the timestamps that it is made of are cut to midnight. */
  private static boolean needsOnlyDays(Expr value, boolean dayOnly) {
    if (value instanceof Expr.Cast cast) {
      return cast.type() == Primitive.DATE;
    } else if (value instanceof Expr.Aggregate aggregate) {
      return dayOnly && PASSING.contains(aggregate.routine().name());
    } else if (value instanceof Expr.Call call) {
      String name = call.routine().name();
      return (dayOnly && PASSING.contains(name))
          || OF_THE_DAY.contains(name)
          || (name.equals("date_format") && isPatternOfDays(call.arguments().get(1)));
    }
    return false;
  }

  private static boolean isPatternOfDays(Expr pattern) {
    return pattern instanceof Expr.Constant constant
        && constant.value() instanceof String text
        && text.replaceAll("'[^']*'|[^A-Za-z]", "").matches("[GyYuQqMLwWdDEecF]*");
  }

  private Expr check(ColumnRef column, Expr value) {
    Destination destination = destinations.get(column);
    return destination == null ? value : check(value, destination);
  }

  private List<Expr> check(List<ColumnRef> columns, List<Expr> values) {
    List<Expr> checked = new ArrayList<>();
    for (Expr value : values) {
      checked.add(check(columns.get(checked.size()), value));
    }
    return checked;
  }

  private List<Assignment> check(List<Assignment> assignments) {
    return assignments.stream()
        .map(each -> new Assignment(each.column(), check(each.column(), each.value())))
        .toList();
  }

  /** Checks an operator's values before its inputs, since they tell which inputs are written. */
  private PlanNode check(PlanNode plan) {
    if (plan instanceof PlanNode.Project project) {
      List<Assignment> values = check(project.assignments());
      return new PlanNode.Project(check(project.input()), values);
    } else if (plan instanceof PlanNode.Window window) {
      List<Assignment> values = check(window.functions());
      return new PlanNode.Window(check(window.input()), values);
    } else if (plan instanceof PlanNode.Aggregate group) {
      List<Assignment> values = check(group.aggregates());
      return new PlanNode.Aggregate(check(group.input()), group.keys(), group.sets(), values);
    } else if (plan instanceof PlanNode.Values values) {
      return new PlanNode.Values(
          values.columns(),
          values.rows().stream().map(row -> check(values.columns(), row)).toList());
    } else if (plan instanceof PlanNode.Reference reference) {
      return new PlanNode.Reference(reference.definition(), check(reference.columns()));
    } else if (plan instanceof PlanNode.SetOperation operation) {
      return checkOperands(operation);
    } else if (plan instanceof PlanNode.Filter filter) {
      forgetShared();
      return new PlanNode.Filter(check(filter.input()), filter.condition());
    } else if (plan instanceof PlanNode.Join join) {
      forgetShared();
      inMerge = false;
      return new PlanNode.Join(
          join.kind(), check(join.left()), check(join.right()), join.condition(), join.position());
    } else if (plan instanceof PlanNode.Subquery sub) {
      Expr value = check(sub.result(), sub.value());
      return new PlanNode.Subquery(
          check(sub.input()), sub.result(), sub.test(), check(sub.query()), value);
    } else if (plan instanceof PlanNode.LateralView view) {
      Expr array = check(view.element(), view.array());
      return new PlanNode.LateralView(check(view.input()), array, view.form(), view.element());
    } else if (plan instanceof PlanNode.Sort sort) {
      return new PlanNode.Sort(check(sort.input()), sort.keys());
    } else if (plan instanceof PlanNode.Limit limit) {
      return new PlanNode.Limit(check(limit.input()), limit.offset(), limit.count());
    } else if (plan instanceof PlanNode.Sample sample) {
      return new PlanNode.Sample(check(sample.input()), sample.percent());
    }
    return plan;
  }

  private PlanNode checkOperands(PlanNode.SetOperation operation) {
    List<PlanNode.SetOperation.Operand> operands = new ArrayList<>();
    for (PlanNode.SetOperation.Operand operand : operation.operands()) {
      List<Expr> values = check(operation.columns(), operand.values());
      operands.add(new PlanNode.SetOperation.Operand(check(operand.plan()), values));
    }
    return new PlanNode.SetOperation(
        operation.operator(), operation.all(), operation.columns(), operands);
  }

  /** Stops checking columns that have a second reader, which may be a condition. */
  private void forgetShared() {
    destinations.keySet().removeIf(column -> !inMerge && !usage.hasOneReader(column));
  }
}

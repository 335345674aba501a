package dev.skep.hiveql.pruning;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Derives conditions on one side of a join, or of IN or EXISTS, from the keys of the other side:
 * {@code f.dt = d.dt} implies that {@code f.dt} is in the {@link KeySet} of {@code d.dt}. A key is
 * traced back to the scans that it comes from, whose values include all that reach the join.
 */
final class JoinKeys {
  /** A key is not traced through more operators than this, since unions multiply its sources. */
  private static final int MAX_STEPS = 300;

  private final List<Definition> definitions;
  private final Conditions conditions;
  private final IdentityHashMap<PlanNode, Set<ColumnRef>> origins = new IdentityHashMap<>();
  private int steps;

  JoinKeys(List<Definition> definitions, Conditions conditions) {
    this.definitions = definitions;
    this.conditions = conditions;
  }

  /** What matched rows meet, given the conditions that they are known to meet. */
  List<Expr> across(PlanNode.Join join, List<Expr> known) {
    List<Expr> implied = new ArrayList<>(probing(join.left(), known));
    implied.addAll(probing(join.right(), known));
    return implied;
  }

  /** What an input row meets if the subquery's result is true. */
  Expr ifTrue(PlanNode.Subquery subquery) {
    List<Expr> implied = new ArrayList<>();
    if (subquery.test() instanceof PlanNode.Subquery.Comparison test) {
      if (test.all()) {
        return Constant.TRUE;
      } else if (test.operator().equals("=")) {
        implied.add(among(test.operand(), subquery.value(), subquery.query()));
      }
    } else if (!(subquery.test() instanceof PlanNode.Subquery.Exists)) {
      return Constant.TRUE;
    }
    PlanNode rows = subquery.query();
    while (rows instanceof PlanNode.Project project) {
      rows = project.input();
    }
    if (rows instanceof PlanNode.Filter filter) {
      implied.addAll(probing(filter.input(), ColumnFlow.conjuncts(filter.condition())));
    }
    return conditions.all(implied);
  }

  /** For each equality between a key of {@code rows} and a value from elsewhere, a test of that. */
  private List<Expr> probing(PlanNode rows, List<Expr> known) {
    Set<ColumnRef> inside = origin(rows);
    List<Expr> implied = new ArrayList<>();
    for (Expr condition : known) {
      for (int side = 0; side < 2 && Conditions.isCall(condition, "="); side++) {
        Expr key = condition.children().get(side);
        Expr probe = condition.children().get(1 - side);
        if (!key.isConstant()
            && inside.containsAll(ColumnFlow.columnsOf(key))
            && Collections.disjoint(inside, ColumnFlow.columnsOf(probe))) {
          implied.addAll(ColumnFlow.conjuncts(among(probe, key, rows)));
        }
      }
    }
    return implied;
  }

  private Expr among(Expr probe, Expr key, PlanNode rows) {
    steps = 0;
    return !probe.isConstant() && probe.type().equals(key.type()) && hasExactLiterals(key.type())
        ? trace(probe, key, rows)
        : Constant.TRUE;
  }

  /** Whether a value of the type equals the constant that is read from it. */
  private static boolean hasExactLiterals(HiveType type) {
    return type.isIntegral()
        || type instanceof DecimalType
        || type == Primitive.STRING
        || type == Primitive.DATE
        || type == Primitive.TIMESTAMP
        || type == Primitive.DOUBLE;
  }

  /** A test that {@code probe} passes if it equals {@code key} in any of the rows. */
  private Expr trace(Expr probe, Expr key, PlanNode rows) {
    if (++steps > MAX_STEPS || !key.deterministic()) {
      return Constant.TRUE;
    } else if (key.isConstant()) {
      return conditions.functions().call("=", List.of(probe, key), conditions.position());
    } else if (rows instanceof PlanNode.Scan scan) {
      return scan.columns().keySet().containsAll(ColumnFlow.columnsOf(key))
          ? new Expr.Call(new KeySet(scan, key), List.of(probe), Primitive.BOOLEAN)
          : Constant.TRUE;
    } else if (rows instanceof PlanNode.Project project) {
      return trace(probe, key, Conditions.values(project.assignments()), project.input());
    } else if (rows instanceof PlanNode.Reference reference) {
      PlanNode definition = definitions.get(reference.definition()).plan();
      Map<Expr, Expr> values = Conditions.values(reference.columns());
      return values.keySet().containsAll(ColumnFlow.columnsOf(key))
          ? trace(probe, key, values, definition)
          : Constant.TRUE;
    } else if (rows instanceof PlanNode.Join join) {
      return throughJoin(probe, key, join);
    } else if (rows instanceof PlanNode.SetOperation operation) {
      List<Expr> alternatives = new ArrayList<>();
      for (PlanNode.SetOperation.Operand operand : operation.operands()) {
        Map<Expr, Expr> values = Conditions.values(operation.columns(), operand.values());
        alternatives.add(trace(probe, key, values, operand.plan()));
      }
      return conditions.any(alternatives);
    } else if (rows instanceof PlanNode.Values literal && !literal.columns().isEmpty()) {
      List<Expr> alternatives = new ArrayList<>();
      for (List<Expr> row : literal.rows()) {
        Map<Expr, Expr> values = Conditions.values(literal.columns(), row);
        alternatives.add(trace(probe, key, values, PlanNode.Values.ONE_ROW));
      }
      return conditions.any(alternatives);
    } else if (rows instanceof PlanNode.Aggregate aggregate) {
      // A grouping set replaces keys with NULL, from which the key must not make a new value.
      boolean addsValues =
          ColumnFlow.columnsOf(key).stream()
              .anyMatch(
                  column ->
                      !aggregate.steadyKeys().contains(column)
                          && !Conditions.isNull(key, Set.of(column)));
      return addsValues ? Constant.TRUE : trace(probe, key, aggregate.input());
    } else if (rows instanceof PlanNode.Subquery subquery) {
      return trace(probe, key, subquery.input());
    }
    // A key that reads a column which the operator adds is given up on at the scan.
    return rows instanceof PlanNode.Unary unary ? trace(probe, key, unary.input()) : Constant.TRUE;
  }

  private Expr trace(Expr probe, Expr key, Map<Expr, Expr> values, PlanNode input) {
    Expr inside = Conditions.substitute(key, values);
    return inside == null ? Constant.TRUE : trace(probe, inside, input);
  }

  private Expr throughJoin(Expr probe, Expr key, PlanNode.Join join) {
    Set<ColumnRef> columns = ColumnFlow.columnsOf(key);
    boolean left = origin(join.left()).containsAll(columns);
    PlanNode.Join.Kind kind = join.kind();
    boolean padded =
        kind == PlanNode.Join.Kind.FULL
            || kind == (left ? PlanNode.Join.Kind.RIGHT : PlanNode.Join.Kind.LEFT);
    return padded && !Conditions.isNull(key, columns)
        ? Constant.TRUE
        : trace(probe, key, left ? join.left() : join.right());
  }

  private Set<ColumnRef> origin(PlanNode plan) {
    return origins.computeIfAbsent(plan, ColumnFlow::originatingIn);
  }
}

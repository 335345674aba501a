package dev.skep.hiveql.pruning;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.plan.QueryPlan.Definition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds which partitions and rows a query needs. It pushes "wanted" conditions down the plan: a row
 * that fails one cannot affect the result. The plan keeps all its filters, so a condition that is
 * lost on the way costs only time.
 */
public final class PartitionPruning {
  private final List<Definition> definitions;
  private final Conditions conditions;
  private final ColumnFacts facts;
  private final Map<Integer, List<List<Expr>>> wantedByReaders = new HashMap<>();
  private final Map<PlanNode.Scan, List<Expr>> filters = new HashMap<>();

  private final Set<ColumnRef> parameters = new HashSet<>();

  /** Null if only conditions on partition columns are sought. */
  private final @Nullable JoinKeys joinKeys;

  private PartitionPruning(
      List<Definition> definitions, Conditions conditions, @Nullable JoinKeys joinKeys) {
    this.definitions = definitions;
    this.conditions = conditions;
    this.facts = new ColumnFacts(definitions, conditions);
    this.joinKeys = joinKeys;
  }

  /** For each scan, conditions on its partition columns. */
  public static Map<PlanNode.Scan, List<Expr>> partitionFilters(
      PlanNode root, List<Definition> definitions, Conditions conditions) {
    return new PartitionPruning(definitions, conditions, null).filters(root);
  }

  /**
   * For each scan, conditions on any of its columns, among them tests of {@link KeySet}s. A scan
   * may leave out the rows that fail them, whatever the other scans leave out.
   */
  public static Map<PlanNode.Scan, List<Expr>> rowFilters(QueryPlan query, Conditions conditions) {
    JoinKeys joinKeys = new JoinKeys(query.definitions(), conditions);
    return new PartitionPruning(query.definitions(), conditions, joinKeys).filters(query.root());
  }

  private Map<PlanNode.Scan, List<Expr>> filters(PlanNode root) {
    push(root, List.of());
    for (int i = definitions.size() - 1; i >= 0; i--) {
      List<List<Expr>> wanted = wantedByReaders.getOrDefault(i, List.of(List.of()));
      push(definitions.get(i).plan(), conditions.either(wanted));
    }
    return filters;
  }

  private void push(PlanNode plan, List<Expr> wanted) {
    if (plan instanceof PlanNode.Scan scan) {
      filters.put(
          scan, on(wanted, joinKeys == null ? scan.partitionColumns() : scan.columns().keySet()));
    } else if (plan instanceof PlanNode.Filter filter) {
      push(filter.input(), with(wanted, filter.condition(), facts.of(filter.input())));
    } else if (plan instanceof PlanNode.Project project) {
      push(
          project.input(), Conditions.substitute(wanted, Conditions.values(project.assignments())));
    } else if (plan instanceof PlanNode.Join join) {
      join(join, wanted);
    } else if (plan instanceof PlanNode.Aggregate aggregate) {
      push(aggregate.input(), only(wanted, aggregate, aggregate.steadyKeys()::contains));
    } else if (plan instanceof PlanNode.Window window) {
      push(window.input(), only(wanted, window, column -> partitionsAll(window, column)));
    } else if (plan instanceof PlanNode.SetOperation operation) {
      setOperation(operation, wanted);
    } else if (plan instanceof PlanNode.Reference reference) {
      Map<Expr, Expr> values = Conditions.values(reference.columns());
      List<Expr> inside =
          Conditions.substitute(conditions.impliedFor(wanted, values::containsKey), values);
      wantedByReaders
          .computeIfAbsent(reference.definition(), index -> new ArrayList<>())
          .add(inside);
    } else if (plan instanceof PlanNode.Subquery subquery) {
      subquery(subquery, wanted);
    } else if (plan instanceof PlanNode.Sort || plan instanceof PlanNode.LateralView) {
      push(plan.inputs().get(0), wanted);
    } else {
      // Which rows a LIMIT, a sample or a script gives depends on all that it reads.
      plan.inputs().forEach(input -> push(input, List.of()));
    }
  }

  private List<Expr> on(List<Expr> wanted, Collection<ColumnRef> columns) {
    if (columns.isEmpty()) {
      return List.of();
    }
    return conditions
        .impliedFor(wanted, column -> columns.contains(column) || parameters.contains(column))
        .stream()
        .filter(condition -> condition.isConstant() || condition.contains(columns::contains))
        .toList();
  }

  private List<Expr> with(List<Expr> wanted, Expr condition, List<Expr> known) {
    List<Expr> all = new ArrayList<>(wanted);
    all.addAll(ColumnFlow.conjuncts(condition));
    all.addAll(known);
    return Conditions.withConsequences(conditions.impliedFor(all, column -> true));
  }

  /** Columns of enclosing queries are always kept: inside a subquery they are constants. */
  private List<Expr> only(List<Expr> wanted, PlanNode plan, Predicate<ColumnRef> kept) {
    if (wanted.isEmpty()) {
      return wanted;
    }
    Set<ColumnRef> own = ColumnFlow.originatingIn(plan);
    return conditions.impliedFor(wanted, column -> !own.contains(column) || kept.test(column));
  }

  private List<Expr> without(List<Expr> wanted, Set<ColumnRef> columns) {
    return conditions.impliedFor(wanted, column -> !columns.contains(column));
  }

  private static boolean partitionsAll(PlanNode.Window window, ColumnRef column) {
    return window.functions().stream()
        .allMatch(function -> ((Expr.Window) function.value()).over().partition().contains(column));
  }

  private void join(PlanNode.Join join, List<Expr> wanted) {
    Set<ColumnRef> left = ColumnFlow.originatingIn(join.left());
    Set<ColumnRef> right = ColumnFlow.originatingIn(join.right());
    PlanNode.Join.Kind kind = join.kind();
    // A side's unmatched rows are padded with NULLs, which a later condition may reject.
    boolean full = kind == PlanNode.Join.Kind.FULL;
    boolean keepsLeft =
        kind == PlanNode.Join.Kind.ANTI
            || ((full || kind == PlanNode.Join.Kind.LEFT) && allowsNulls(wanted, right));
    boolean keepsRight = (full || kind == PlanNode.Join.Kind.RIGHT) && allowsNulls(wanted, left);
    if (keepsLeft && keepsRight) {
      join.inputs().forEach(input -> push(input, List.of()));
    } else if (keepsLeft) {
      outerJoin(join, join.left(), without(wanted, right), left, join.right());
    } else if (keepsRight) {
      outerJoin(join, join.right(), without(wanted, left), right, join.left());
    } else {
      List<Expr> known = new ArrayList<>(facts.of(join.left()));
      known.addAll(facts.of(join.right()));
      List<Expr> all = ofMatches(join, wanted, known);
      push(join.left(), without(all, right));
      push(join.right(), without(all, left));
    }
  }

  /** The conditions that the wanted pairs of matching rows meet. */
  private List<Expr> ofMatches(PlanNode.Join join, List<Expr> wanted, List<Expr> known) {
    List<Expr> all = with(wanted, join.condition(), known);
    return joinKeys == null ? all : with(all, Constant.TRUE, joinKeys.across(join, all));
  }

  private static boolean allowsNulls(List<Expr> wanted, Set<ColumnRef> columns) {
    return wanted.stream().noneMatch(condition -> Conditions.rejectsNulls(condition, columns));
  }

  /** ON does not filter the preserved side. The other side's rows matter only if they match. */
  private void outerJoin(
      PlanNode.Join join,
      PlanNode kept,
      List<Expr> wantedOfKept,
      Set<ColumnRef> keptColumns,
      PlanNode optional) {
    push(kept, wantedOfKept);
    push(optional, without(ofMatches(join, wantedOfKept, facts.of(kept)), keptColumns));
  }

  private void setOperation(PlanNode.SetOperation operation, List<Expr> wanted) {
    for (PlanNode.SetOperation.Operand operand : operation.operands()) {
      Map<Expr, Expr> values = Conditions.values(operation.columns(), operand.values());
      push(operand.plan(), Conditions.substitute(wanted, values));
    }
  }

  /** What is known of the input's rows helps a correlated subquery. */
  private void subquery(PlanNode.Subquery subquery, List<Expr> wanted) {
    List<Expr> ofInput = without(wanted, Set.of(subquery.result()));
    // The subquery comes first, so that it depends on none that is run after it.
    push(subquery.query(), with(ofInput, Constant.TRUE, facts.of(subquery.input())));
    boolean parameter = isParameter(subquery);
    if (parameter) {
      parameters.add(subquery.result());
    }
    push(subquery.input(), parameter ? wanted : withoutResult(subquery, wanted));
  }

  /** Where the subquery's result must be true, keeps what its keys then imply. */
  private List<Expr> withoutResult(PlanNode.Subquery subquery, List<Expr> wanted) {
    ColumnRef result = subquery.result();
    JoinKeys keys = joinKeys;
    return without(
        keys == null
            ? wanted
            : conditions.weakened(
                wanted, test -> test.equals(result) ? keys.ifTrue(subquery) : test),
        Set.of(result));
  }

  /** Whether it can be run first, as in {@code dt = (SELECT max(dt) FROM t)}. */
  private static boolean isParameter(PlanNode.Subquery subquery) {
    HiveType type = subquery.result().type();
    return subquery.test() instanceof PlanNode.Subquery.Scalar scalar
        && scalar.independent()
        && (type == Primitive.STRING || type == Primitive.DATE || type.isIntegral());
  }
}

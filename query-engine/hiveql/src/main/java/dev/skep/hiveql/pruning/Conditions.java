package dev.skep.hiveql.pruning;

import static java.util.stream.Collectors.joining;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.lookup.FunctionLookup;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode.Assignment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reasons about the conditions that rows must meet. */
public record Conditions(FunctionLookup functions, Position position) {
  /** A condition can double with each subquery that it passes, so it is dropped past this size. */
  private static final int MAX_MENTIONS = 256;

  /** These give NULL when any argument is NULL. */
  private static final Set<String> STRICT =
      Set.of(
          """
          = <> < <= > >= like rlike not + - * / % div concat substr substring upper lower trim
          to_date date_add date_sub datediff date_format year month day
          """
              .split("\\s"));

  /** These give NULL when their first argument is NULL. */
  private static final Set<String> STRICT_IN_FIRST = Set.of("in", "between", KeySet.NAME);

  public static boolean isCall(Expr value, String name) {
    return value instanceof Expr.Call call && call.routine().name().equals(name);
  }

  Expr all(Collection<Expr> conditions) {
    return conditions.isEmpty() ? Constant.TRUE : combine("and", conditions);
  }

  Expr any(Collection<Expr> conditions) {
    return conditions.contains(Constant.TRUE) ? Constant.TRUE : combine("or", conditions);
  }

  /** What holds if all conditions of at least one alternative do. */
  List<Expr> either(List<List<Expr>> alternatives) {
    Set<Expr> common = new LinkedHashSet<>(alternatives.get(0));
    alternatives.forEach(common::retainAll);
    Expr rest =
        any(
            alternatives.stream()
                .map(parts -> all(parts.stream().filter(part -> !common.contains(part)).toList()))
                .toList());
    if (mentions(rest) <= Math.max(MAX_MENTIONS, 4 * alternatives.size())) {
      common.addAll(ColumnFlow.conjuncts(rest));
    }
    return List.copyOf(common);
  }

  private Expr combine(String operator, Collection<Expr> operands) {
    List<Expr> distinct = operands.stream().distinct().toList();
    return distinct.size() == 1 ? distinct.get(0) : functions.call(operator, distinct, position);
  }

  /** What the conditions imply about the allowed columns alone, leaving out all that is random. */
  public List<Expr> impliedFor(List<Expr> conditions, Predicate<ColumnRef> allowed) {
    return weakened(
        conditions,
        test ->
            test.deterministic()
                    && !test.contains(
                        part -> part instanceof ColumnRef column && !allowed.test(column))
                ? test
                : Constant.TRUE);
  }

  /** Replaces each test among the conditions' ANDs and ORs with one that it implies. */
  public List<Expr> weakened(List<Expr> conditions, UnaryOperator<Expr> implied) {
    return conditions.stream()
        .flatMap(condition -> ColumnFlow.conjuncts(weaken(condition, implied)).stream())
        .distinct()
        .toList();
  }

  private Expr weaken(Expr condition, UnaryOperator<Expr> implied) {
    if (isCall(condition, "and")) {
      return all(weakened(condition.children(), implied));
    } else if (isCall(condition, "or")) {
      return any(condition.children().stream().map(part -> weaken(part, implied)).toList());
    }
    return implied.apply(condition);
  }

  static Map<Expr, Expr> values(List<Assignment> assignments) {
    Map<Expr, Expr> values = new HashMap<>();
    assignments.forEach(assignment -> values.put(assignment.column(), assignment.value()));
    return values;
  }

  /** Pairs columns and values by position. */
  static Map<Expr, Expr> values(List<ColumnRef> columns, List<Expr> row) {
    Map<Expr, Expr> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      values.put(columns.get(i), row.get(i));
    }
    return values;
  }

  /** An expression with values in place of columns, or null if that would be too large. */
  static @Nullable Expr substitute(Expr expression, Map<Expr, Expr> values) {
    Expr changed = expression.rewrite(part -> part instanceof ColumnRef ? values.get(part) : null);
    return mentions(changed) <= Math.max(MAX_MENTIONS, mentions(expression)) ? changed : null;
  }

  /** The conditions with values in place of columns. */
  static List<Expr> substitute(List<Expr> conditions, Map<Expr, Expr> values) {
    List<Expr> substituted = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr changed = substitute(condition, values);
      if (changed != null) {
        substituted.addAll(ColumnFlow.conjuncts(changed));
      }
    }
    return substituted;
  }

  private static int mentions(Expr value) {
    int count = value instanceof ColumnRef ? 1 : 0;
    for (Expr child : value.children()) {
      count += mentions(child);
    }
    return count;
  }

  /** Adds what follows from equalities: {@code a = b AND a > 1} gives {@code b > 1}. */
  static List<Expr> withConsequences(List<Expr> conditions) {
    Map<Expr, Set<Expr>> equal = new HashMap<>();
    for (Expr condition : conditions) {
      if (isEquality(condition)
          && condition.children().stream().allMatch(ColumnRef.class::isInstance)) {
        Set<Expr> merged = new LinkedHashSet<>(condition.children());
        condition.children().forEach(side -> merged.addAll(equal.getOrDefault(side, Set.of())));
        merged.forEach(column -> equal.put(column, merged));
      }
    }
    Set<Expr> known = new LinkedHashSet<>(conditions);
    for (Expr condition : conditions) {
      Set<ColumnRef> columns = ColumnFlow.columnsOf(condition);
      if (columns.size() == 1) {
        Expr column = columns.iterator().next();
        for (Expr other : equal.getOrDefault(column, Set.of())) {
          known.addAll(substitute(List.of(condition), Map.of(column, other)));
        }
      }
    }
    List<Expr> joining =
        conditions.stream()
            .filter(condition -> ColumnFlow.columnsOf(condition).size() > 1)
            .toList();
    known.addAll(substitute(joining, constants(known)));
    return List.copyOf(known);
  }

  private static Map<Expr, Expr> constants(Collection<Expr> conditions) {
    Map<Expr, Expr> constants = new HashMap<>();
    for (Expr condition : conditions) {
      for (int side = 0; side < 2 && isEquality(condition); side++) {
        Expr other = condition.children().get(1 - side);
        if (condition.children().get(side) instanceof ColumnRef column && other.isConstant()) {
          constants.put(column, other);
        }
      }
    }
    return constants;
  }

  /** Whether it makes two values interchangeable, which 0.0 and -0.0 are not. */
  private static boolean isEquality(Expr condition) {
    if (!isCall(condition, "=") && !isCall(condition, "<=>")) {
      return false;
    }
    HiveType type = condition.children().get(0).type();
    return type.equals(condition.children().get(1).type())
        && !type.isFloating()
        && !type.isComplex();
  }

  /** Whether a condition cannot hold when all the given columns are NULL. */
  static boolean rejectsNulls(Expr condition, Set<ColumnRef> columns) {
    List<Expr> parts = condition.children();
    if (isCall(condition, "and")) {
      return parts.stream().anyMatch(part -> rejectsNulls(part, columns));
    } else if (isCall(condition, "or")) {
      return parts.stream().allMatch(part -> rejectsNulls(part, columns));
    }
    return isNull(isCall(condition, "isnotnull") ? parts.get(0) : condition, columns);
  }

  /** Whether a value is sure to be NULL when all the given columns are. */
  static boolean isNull(Expr value, Set<ColumnRef> columns) {
    if (value instanceof Expr.Call call) {
      String name = call.routine().name();
      return STRICT.contains(name)
          ? call.arguments().stream().anyMatch(argument -> isNull(argument, columns))
          : STRICT_IN_FIRST.contains(name) && isNull(call.arguments().get(0), columns);
    }
    return value instanceof Expr.Cast cast
        ? isNull(cast.operand(), columns)
        : value instanceof ColumnRef column && columns.contains(column);
  }
}

package dev.skep.embedded.query;

import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionFilter.Range;
import dev.skep.hiveql.CodePoints;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.pruning.PartitionCondition;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns conditions into ranges that the catalog's index can answer. They may match too much. */
record PartitionBounds(Map<ColumnRef, String> names) {
  /** Each alternative costs a look-up. */
  private static final int MAX_ALTERNATIVES = 256;

  private static final List<PartitionFilter> ALL = List.of(PartitionFilter.ALL);

  /** Whether the bounds of a condition match nothing that the condition does not. */
  static boolean isExact(Expr condition) {
    return condition instanceof Expr.Call call
        && List.of("=", "<=", ">=", "between").contains(call.routine().name())
        && call.arguments().get(0) instanceof ColumnRef column
        && column.type() == Primitive.STRING
        && call.arguments().stream()
            .skip(1)
            .allMatch(end -> end.type() == Primitive.STRING && textOf(end).isPresent());
  }

  /** A partition that meets all the conditions matches one of the filters. */
  List<PartitionFilter> ofAll(List<Expr> conditions) {
    List<PartitionFilter> filters = ALL;
    for (Expr condition : conditions) {
      List<PartitionFilter> next = of(condition);
      if (filters.size() > 1 && filters.size() * next.size() > MAX_ALTERNATIVES) {
        next = List.of(hull(next));
      }
      List<PartitionFilter> narrowed = new ArrayList<>();
      for (PartitionFilter left : filters) {
        next.forEach(right -> narrowed.add(intersect(left, right)));
      }
      filters = narrowed;
    }
    return filters;
  }

  private List<PartitionFilter> of(Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return ALL;
    }
    List<Expr> parts = call.arguments();
    return switch (call.routine().name()) {
      case "and" -> ofAll(parts);
      case "or" -> anyOf(parts.stream().flatMap(part -> of(part).stream()));
      case "in" -> anyOf(parts.stream().skip(1).map(value -> equal(parts.get(0), value)));
      case "=", "<=>" ->
          List.of(intersect(equal(parts.get(0), parts.get(1)), equal(parts.get(1), parts.get(0))));
      case "<", "<=" -> List.of(atMost(parts.get(0), parts.get(1)));
      case ">", ">=" -> List.of(atMost(parts.get(1), parts.get(0)));
      case "between" ->
          List.of(
              intersect(atMost(parts.get(1), parts.get(0)), atMost(parts.get(0), parts.get(2))));
      case "like" -> List.of(like(parts.get(0), parts.get(1)));
      default -> ALL;
    };
  }

  private static List<PartitionFilter> anyOf(Stream<PartitionFilter> alternatives) {
    List<PartitionFilter> filters = alternatives.distinct().toList();
    return filters.contains(PartitionFilter.ALL) || filters.size() > MAX_ALTERNATIVES
        ? List.of(hull(filters))
        : filters;
  }

  private PartitionFilter equal(Expr column, Expr value) {
    Expr stored = column instanceof Expr.Cast cast && isWidening(cast) ? cast.operand() : column;
    Optional<String> text = textOf(value);
    return sortsAsText(stored.type()) || (stored.type().isIntegral() && value.type().isIntegral())
        ? range(stored, text, text)
        : PartitionFilter.ALL;
  }

  private static boolean isWidening(Expr.Cast cast) {
    return cast.operand().type() instanceof Primitive from
        && cast.type() instanceof Primitive to
        && from.isIntegral()
        && to.isIntegral()
        && from.compareTo(to) < 0;
  }

  private PartitionFilter atMost(Expr low, Expr high) {
    return sortsAsText(low.type()) && low.type().equals(high.type())
        ? intersect(
            range(low, Optional.empty(), textOf(high)), range(high, textOf(low), Optional.empty()))
        : PartitionFilter.ALL;
  }

  private PartitionFilter like(Expr column, Expr pattern) {
    Optional<String> prefix = textOf(pattern).map(PartitionCondition::likePrefix);
    // The highest code point is not a character, so no value continues with it.
    Optional<String> end = prefix.map(text -> text + Character.toString(Character.MAX_CODE_POINT));
    return column.type() == Primitive.STRING ? range(column, prefix, end) : PartitionFilter.ALL;
  }

  private PartitionFilter range(Expr column, Optional<String> lowest, Optional<String> highest) {
    String name = column instanceof ColumnRef ? names.get(column) : null;
    return name == null || (lowest.isEmpty() && highest.isEmpty())
        ? PartitionFilter.ALL
        : new PartitionFilter(Map.of(name, new Range(lowest, highest)));
  }

  private static boolean sortsAsText(HiveType type) {
    return type == Primitive.STRING || type == Primitive.DATE;
  }

  private static Optional<String> textOf(Expr value) {
    return value instanceof Constant constant
        ? Optional.ofNullable(constant.value())
            .filter(known -> !(known instanceof LocalDate date) || date.toString().length() == 10)
            .map(Object::toString)
        : Optional.empty();
  }

  private static PartitionFilter intersect(PartitionFilter left, PartitionFilter right) {
    Map<String, Range> ranges = new HashMap<>(left.ranges());
    right
        .ranges()
        .forEach((column, range) -> ranges.merge(column, range, PartitionBounds::overlap));
    return new PartitionFilter(ranges);
  }

  private static Range overlap(Range first, Range second) {
    return new Range(
        ends(first.lowest(), second.lowest()).max(CodePoints::compare),
        ends(first.highest(), second.highest()).min(CodePoints::compare));
  }

  /** One filter that matches all that any of them does. */
  private static PartitionFilter hull(List<PartitionFilter> filters) {
    Map<String, Range> ranges = new HashMap<>(filters.get(0).ranges());
    for (PartitionFilter filter : filters) {
      ranges.keySet().retainAll(filter.ranges().keySet());
      ranges.replaceAll(
          (column, known) -> span(known, Objects.requireNonNull(filter.ranges().get(column))));
    }
    return new PartitionFilter(ranges);
  }

  private static Range span(Range first, Range second) {
    Optional<String> lowest = ends(first.lowest(), second.lowest()).min(CodePoints::compare);
    Optional<String> highest = ends(first.highest(), second.highest()).max(CodePoints::compare);
    boolean openBelow = first.lowest().isEmpty() || second.lowest().isEmpty();
    boolean openAbove = first.highest().isEmpty() || second.highest().isEmpty();
    return new Range(openBelow ? Optional.empty() : lowest, openAbove ? Optional.empty() : highest);
  }

  private static Stream<String> ends(Optional<String> first, Optional<String> second) {
    return Stream.concat(first.stream(), second.stream());
  }
}

package dev.skep.hiveql.pruning;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.type.NumericTypes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values of a column for which conditions can be true. It may find too many.
 *
 * @param fold computes a constant expression
 */
public record RangeFinder(ColumnRef column, Function<Expr, Constant> fold) {
  private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  public ValueRanges ofAll(List<Expr> conditions) {
    return isSupported(column.type())
        ? conditions.stream().map(this::of).reduce(ValueRanges.ALL, ValueRanges::intersect)
        : ValueRanges.ALL;
  }

  /** Floating point has NaN, and CHAR and VARCHAR are cut as they are read. */
  private static boolean isSupported(HiveType type) {
    return isExactNumber(type)
        || type == Primitive.STRING
        || type == Primitive.BOOLEAN
        || type == Primitive.DATE
        || type == Primitive.TIMESTAMP;
  }

  private ValueRanges of(Expr condition) {
    if (condition instanceof Constant constant) {
      return constant.equals(Constant.TRUE) ? ValueRanges.ALL : ValueRanges.NONE;
    } else if (condition.equals(column)) {
      return ValueRanges.between(true, true);
    }
    if (!(condition instanceof Expr.Call call)) {
      return ValueRanges.ALL;
    }
    List<Expr> parts = call.arguments();
    return switch (call.routine().name()) {
      case "and" -> ofAll(parts);
      case "or" -> ValueRanges.union(parts.stream().map(this::of).toList());
      case "isnull" -> isColumn(parts.get(0)) ? ValueRanges.ONLY_NULL : ValueRanges.ALL;
      case "isnotnull" -> isColumn(parts.get(0)) ? ValueRanges.NOT_NULL : ValueRanges.ALL;
      case "in" ->
          isColumn(parts.get(0))
              ? ValueRanges.union(parts.stream().skip(1).map(one -> within(one, one)).toList())
              : ValueRanges.ALL;
      case "=" -> atMost(parts.get(0), parts.get(1)).intersect(atMost(parts.get(1), parts.get(0)));
      case "<", "<=" -> atMost(parts.get(0), parts.get(1));
      case ">", ">=" -> atMost(parts.get(1), parts.get(0));
      case "between" ->
          atMost(parts.get(1), parts.get(0)).intersect(atMost(parts.get(0), parts.get(2)));
      default -> ValueRanges.ALL;
    };
  }

  private ValueRanges atMost(Expr low, Expr high) {
    if (isColumn(low)) {
      return within(null, high);
    }
    return isColumn(high) ? within(low, null) : ValueRanges.ALL;
  }

  /** A null end is open, as is one that is no constant. */
  private ValueRanges within(@Nullable Expr lowest, @Nullable Expr highest) {
    return ValueRanges.between(valueOf(lowest), valueOf(highest));
  }

  /** A value of the column's type. Rounding down keeps every value that the comparison accepts. */
  private @Nullable Object valueOf(@Nullable Expr end) {
    if (end == null || !end.isConstant()) {
      return null;
    }
    Object value = fold.apply(end).value();
    if (value instanceof BigDecimal number && column.type().isIntegral()) {
      return number.setScale(0, RoundingMode.FLOOR).max(MIN_LONG).min(MAX_LONG).longValueExact();
    } else if (value instanceof Long number && column.type() instanceof DecimalType) {
      return BigDecimal.valueOf(number);
    } else if (value instanceof LocalDateTime time && column.type() == Primitive.DATE) {
      return time.toLocalDate();
    }
    return value;
  }

  /** Whether it is the column, perhaps in a type that holds all of its values in their order. */
  private boolean isColumn(Expr value) {
    if (!(value instanceof Expr.Cast cast)) {
      return value.equals(column);
    }
    HiveType from = cast.operand().type();
    HiveType to = cast.type();
    boolean widens = from == Primitive.DATE && to == Primitive.TIMESTAMP;
    if (isExactNumber(from) && isExactNumber(to)) {
      widens =
          holds(NumericTypes.asDecimal(to), NumericTypes.asDecimal(from))
              && (from.isIntegral() || !to.isIntegral());
    }
    return widens && isColumn(cast.operand());
  }

  private static boolean holds(DecimalType wide, DecimalType narrow) {
    return wide.scale() >= narrow.scale() && NumericTypes.whole(wide) >= NumericTypes.whole(narrow);
  }

  private static boolean isExactNumber(HiveType type) {
    return type.isIntegral() || type instanceof DecimalType;
  }
}

package dev.skep.hiveql.pruning;

import dev.skep.hiveql.CodePoints;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column that a query can use. A reader may skip rows with any other value.
 *
 * <p>Values are Long (every integral type), BigDecimal (of any scale), String, LocalDate,
 * LocalDateTime or Boolean, as the table's column has them.
 *
 * @param ranges in ascending order, without overlaps
 * @param nulls whether NULL is one of the values
 */
public record ValueRanges(List<Range> ranges, boolean nulls) {
  public static final ValueRanges NOT_NULL = new ValueRanges(List.of(new Range(null, null)), false);
  public static final ValueRanges ALL = new ValueRanges(NOT_NULL.ranges, true);
  static final ValueRanges NONE = new ValueRanges(List.of(), false);
  static final ValueRanges ONLY_NULL = new ValueRanges(List.of(), true);

  private static final Comparator<Object> LOWER_ENDS = Comparator.nullsFirst(ValueRanges::compare);
  private static final Comparator<Object> UPPER_ENDS = Comparator.nullsLast(ValueRanges::compare);

  /** Both ends are included. A null end is open. */
  public record Range(@Nullable Object lowest, @Nullable Object highest) {}

  static ValueRanges between(@Nullable Object lowest, @Nullable Object highest) {
    return isBelow(highest, lowest)
        ? NONE
        : new ValueRanges(List.of(new Range(lowest, highest)), false);
  }

  /** Whether a value from {@code lowest} to {@code highest} is wanted. A null end is unknown. */
  public boolean overlaps(@Nullable Object lowest, @Nullable Object highest) {
    int first = 0;
    int end = ranges.size();
    while (first < end) {
      int middle = (first + end) >>> 1;
      if (isBelow(ranges.get(middle).highest, lowest)) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first < ranges.size() && !isBelow(highest, ranges.get(first).lowest);
  }

  public static ValueRanges union(List<ValueRanges> parts) {
    List<Range> sorted = new ArrayList<>();
    parts.forEach(part -> sorted.addAll(part.ranges));
    sorted.sort((left, right) -> LOWER_ENDS.compare(left.lowest, right.lowest));
    List<Range> merged = new ArrayList<>();
    for (Range next : sorted) {
      Range last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || isBelow(last.highest, next.lowest)) {
        merged.add(next);
      } else if (UPPER_ENDS.compare(last.highest, next.highest) < 0) {
        merged.set(merged.size() - 1, new Range(last.lowest, next.highest));
      }
    }
    return new ValueRanges(merged, parts.stream().anyMatch(ValueRanges::nulls));
  }

  ValueRanges intersect(ValueRanges other) {
    List<Range> common = new ArrayList<>();
    int i = 0;
    int j = 0;
    while (i < ranges.size() && j < other.ranges.size()) {
      Range left = ranges.get(i);
      Range right = other.ranges.get(j);
      Object lowest = (LOWER_ENDS.compare(left.lowest, right.lowest) < 0 ? right : left).lowest;
      boolean leftEndsFirst = UPPER_ENDS.compare(left.highest, right.highest) < 0;
      common.addAll(between(lowest, (leftEndsFirst ? left : right).highest).ranges);
      if (leftEndsFirst) {
        i++;
      } else {
        j++;
      }
    }
    return new ValueRanges(common, nulls && other.nulls);
  }

  private static boolean isBelow(@Nullable Object upperEnd, @Nullable Object lowerEnd) {
    return upperEnd != null && lowerEnd != null && compare(upperEnd, lowerEnd) < 0;
  }

  /** Compares two values of one column as queries do: strings by code point. */
  public static int compare(Object left, Object right) {
    if (left instanceof Long number) {
      return number.compareTo((Long) right);
    } else if (left instanceof BigDecimal number) {
      return number.compareTo((BigDecimal) right);
    } else if (left instanceof LocalDate date) {
      return date.compareTo((LocalDate) right);
    } else if (left instanceof LocalDateTime time) {
      return time.compareTo((LocalDateTime) right);
    } else if (left instanceof Boolean flag) {
      return flag.compareTo((Boolean) right);
    }
    return CodePoints.compare((String) left, (String) right);
  }
}

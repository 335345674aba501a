package dev.skep.hadoop;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.pruning.ValueRanges.Range;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of a column whose values are held as longs: integers, days or units of a decimal's last
 * digit. Ends are rounded down, so it may contain a few values too many.
 */
final class LongRanges {
  /** Ranges within this span are looked up in a bitmap, of at most 512 KB. */
  private static final long MAX_SPAN = 1 << 22;

  private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  private final long[] lowest;
  private final long[] highest;
  private final long first;
  private final long last;
  private final long @Nullable [] members;

  /** {@code ranges} are in ascending order. */
  LongRanges(List<Range> ranges, HiveType type) {
    int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    this.lowest = ranges.stream().mapToLong(r -> held(r.lowest(), scale, Long.MIN_VALUE)).toArray();
    this.highest =
        ranges.stream().mapToLong(r -> held(r.highest(), scale, Long.MAX_VALUE)).toArray();
    this.first = ranges.isEmpty() ? Long.MAX_VALUE : lowest[0];
    this.last = ranges.isEmpty() ? Long.MIN_VALUE : highest[highest.length - 1];
    this.members =
        first <= last && Long.compareUnsigned(last - first, MAX_SPAN) < 0 ? bitmap() : null;
  }

  /** A bit for each value from the first to the last, and a clear one for all others. */
  private long[] bitmap() {
    BitSet bits = new BitSet();
    for (int i = lowest.length - 1; i >= 0; i--) {
      bits.set((int) (lowest[i] - first), (int) (highest[i] - first) + 1);
    }
    return Arrays.copyOf(bits.toLongArray(), (int) (last - first + 1) / Long.SIZE + 1);
  }

  private static long held(@Nullable Object end, int scale, long ifOpen) {
    if (end instanceof BigDecimal number) {
      return floor(number.movePointRight(scale));
    } else if (end instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (end instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return end == null ? ifOpen : (Long) end;
  }

  private static long floor(BigDecimal number) {
    return number.setScale(0, RoundingMode.FLOOR).max(MIN_LONG).min(MAX_LONG).longValueExact();
  }

  /** 1 if it contains the value, or else 0. A caller can add that up without a branch. */
  int matches(long value) {
    if (members != null) {
      long offset = value - first;
      long others = last - first + 1;
      long outside = (offset | (others - offset)) >> (Long.SIZE - 1);
      int bit = (int) ((offset & ~outside) | (others & outside));
      return (int) (members[bit >>> 6] >>> bit) & 1;
    } else if (value < first || value > last) {
      return 0;
    }
    int found = Arrays.binarySearch(lowest, value);
    return found >= 0 || value <= highest[-found - 2] ? 1 : 0;
  }
}

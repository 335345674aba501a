package dev.skep.hiveql.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a window function sees. Without a frame, Hive's default applies. */
public record Over(List<Expr> partition, List<SortKey> order, @Nullable Frame frame) {
  public Over {
    partition = List.copyOf(partition);
    order = List.copyOf(order);
  }

  /**
   * ROWS or RANGE between two offsets from the current row: negative for PRECEDING, 0 for CURRENT
   * ROW, positive for FOLLOWING.
   */
  public record Frame(boolean rows, long start, long end) {
    public static final long UNBOUNDED_PRECEDING = Long.MIN_VALUE;
    public static final long UNBOUNDED_FOLLOWING = Long.MAX_VALUE;
  }
}

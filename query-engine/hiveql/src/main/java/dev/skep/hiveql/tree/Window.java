package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER, or defines a name in WINDOW. {@code base} is the named window that it builds
 * on. DISTRIBUTE BY, SORT BY and CLUSTER BY are given as the PARTITION BY and ORDER BY they mean.
 */
public record Window(
    Position position,
    @Nullable String base,
    List<Expression> partitionBy,
    List<SortItem> orderBy,
    @Nullable Frame frame)
    implements Node {
  /** ROWS, or else RANGE. Without BETWEEN, {@code end} is the current row. */
  public record Frame(Position position, boolean rows, Bound start, Bound end) {}

  /** {@code amount} counts only for PRECEDING and FOLLOWING. */
  public record Bound(Kind kind, int amount) {
    public enum Kind {
      UNBOUNDED_PRECEDING,
      PRECEDING,
      CURRENT_ROW,
      FOLLOWING,
      UNBOUNDED_FOLLOWING
    }
  }

  @Override
  public List<Node> children() {
    return Children.of(partitionBy, orderBy);
  }
}

package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;

/** A key of ORDER BY or SORT BY. */
public record SortItem(Position position, Expression expression, boolean descending, Nulls nulls)
    implements Node {
  public enum Nulls {
    UNSTATED,
    FIRST,
    LAST
  }

  @Override
  public List<Node> children() {
    return List.of(expression);
  }
}

package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A body with the WITH before it and the ordering and limit after it. */
public record Query(Position position, List<NamedQuery> with, QueryBody body, Ordering ordering)
    implements QueryBody {
  /** One query of WITH. {@code columns} is empty unless they were named. */
  public record NamedQuery(Position position, String name, List<Identifier> columns, Query query)
      implements Node {
    @Override
    public List<Node> children() {
      return List.of(query);
    }
  }

  /** CLUSTER BY is given as the DISTRIBUTE BY and SORT BY that it means. */
  public record Ordering(
      List<SortItem> orderBy,
      List<Expression> distributeBy,
      List<SortItem> sortBy,
      @Nullable Limit limit) {
    public static final Ordering NONE = new Ordering(List.of(), List.of(), List.of(), null);
  }

  public record Limit(long offset, long count) {}

  @Override
  public List<Node> children() {
    return Children.of(with, body, ordering.orderBy(), ordering.distributeBy(), ordering.sortBy());
  }
}

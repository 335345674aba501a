package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;

/** What gives a query its rows. A {@link Query} is a body when it stands in parentheses. */
public sealed interface QueryBody extends Node
    permits Query, Select, QueryBody.SetOperation, QueryBody.Values {
  /**
   * Two or more operands. As in Hive, all set operators bind alike, from the left; a run of the
   * same operator is one flat node.
   */
  record SetOperation(Position position, Operator operator, boolean all, List<QueryBody> operands)
      implements QueryBody {
    public enum Operator {
      UNION,
      INTERSECT,
      EXCEPT
    }

    @Override
    public List<Node> children() {
      return List.copyOf(operands);
    }
  }

  /** {@code names} holds the aliases of the first row, if it has any. */
  record Values(Position position, List<List<Expression>> rows, List<Identifier> names)
      implements QueryBody {
    @Override
    public List<Node> children() {
      return Children.of(rows);
    }
  }
}

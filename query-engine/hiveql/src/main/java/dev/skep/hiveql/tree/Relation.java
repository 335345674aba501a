package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands in FROM. */
public sealed interface Relation extends Node {
  /** A table, a view or a WITH query. */
  record Table(
      Position position, QualifiedName name, @Nullable Sample sample, @Nullable String alias)
      implements Relation {
    @Override
    public List<Node> children() {
      return Children.of(sample);
    }
  }

  /** Also {@code (VALUES ...) t (a, b)} and {@code TABLE(VALUES ...) AS t (a, b)}. */
  record Subquery(Position position, Query query, String alias, List<Identifier> columns)
      implements Relation {
    @Override
    public List<Node> children() {
      return List.of(query);
    }
  }

  /** A comma is an INNER join without a condition. The position is that of the join's keyword. */
  record Join(
      Position position,
      Kind kind,
      Relation left,
      Relation right,
      @Nullable Expression on,
      List<Identifier> using)
      implements Relation {
    public enum Kind {
      INNER,
      CROSS,
      LEFT,
      RIGHT,
      FULL,
      LEFT_SEMI,
      LEFT_ANTI
    }

    @Override
    public List<Node> children() {
      return Children.of(left, right, on);
    }
  }

  /** {@code columns} is empty without AS. */
  record LateralView(
      Position position,
      Relation source,
      boolean outer,
      Expression.Call function,
      String alias,
      List<Identifier> columns)
      implements Relation {
    @Override
    public List<Node> children() {
      return List.of(source, function);
    }
  }

  /** TABLESAMPLE. */
  sealed interface Sample extends Node {
    /** {@code on} is empty for the table's own bucket columns. Buckets count from 1. */
    record Bucket(Position position, int bucket, int outOf, List<Expression> on) implements Sample {
      @Override
      public List<Node> children() {
        return List.copyOf(on);
      }
    }

    record Percent(Position position, double percent) implements Sample {}

    record Rows(Position position, long rows) implements Sample {}

    record Bytes(Position position, long bytes) implements Sample {}
  }
}

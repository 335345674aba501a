package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * UPDATE, DELETE or MERGE. The first two have one branch, without a condition.
 *
 * @param rows what the branches choose from, with no select list: the target with its WHERE, or the
 *     target joined to the source
 * @param branches a row takes the first that fits it
 */
public record RowChange(
    Position position, Verb verb, Relation.Table target, Select rows, List<Branch> branches)
    implements Statement {
  public enum Verb {
    UPDATE,
    DELETE,
    MERGE
  }

  /** What becomes of a row. */
  public enum Action {
    UPDATE,
    DELETE,
    INSERT,
    /** MERGE has matched it, and no branch fits. */
    KEEP
  }

  /** {@code columns} is empty for a DELETE, and for an INSERT that lists none. */
  public record Branch(
      Position position,
      Action action,
      @Nullable Expression condition,
      List<Identifier> columns,
      List<Expression> values)
      implements Node {
    @Override
    public List<Node> children() {
      return Children.of(condition, values);
    }
  }

  public boolean has(Action action) {
    return branches.stream().anyMatch(branch -> branch.action() == action);
  }

  @Override
  public List<Node> children() {
    return Children.of(rows, branches);
  }
}

package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * INSERT, with several branches for a multi-insert. The FROM of {@code FROM t INSERT ...} is put
 * into each branch's query, as the same node; the {@code with} queries are in scope for all
 * branches.
 */
public record Insert(Position position, List<Query.NamedQuery> with, List<Branch> branches)
    implements Statement {
  public record Branch(Position position, Target target, Query query) implements Node {
    @Override
    public List<Node> children() {
      return List.of(target, query);
    }
  }

  /** Where the rows go. */
  public sealed interface Target extends Node {}

  /** {@code columns} is empty unless they were listed. */
  public record TableTarget(
      Position position,
      QualifiedName table,
      boolean overwrite,
      List<PartitionValue> partition,
      boolean ifNotExists,
      List<Identifier> columns)
      implements Target {}

  public record DirectoryTarget(
      Position position,
      boolean local,
      String path,
      @Nullable RowFormat rowFormat,
      @Nullable StoredAs storedAs)
      implements Target {}

  @Override
  public List<Node> children() {
    return Children.of(with, branches);
  }
}

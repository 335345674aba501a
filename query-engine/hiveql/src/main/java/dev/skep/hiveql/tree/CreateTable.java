package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * CREATE TABLE in all its forms: with {@code columns}, {@code like} another, or from a {@code
 * query}. With a query, PARTITIONED BY lists only names, in {@code partitionNames}.
 */
public record CreateTable(
    Position position,
    QualifiedName name,
    boolean temporary,
    boolean external,
    boolean ifNotExists,
    List<ColumnDefinition> columns,
    List<Constraint> constraints,
    @Nullable QualifiedName like,
    @Nullable String comment,
    List<ColumnDefinition> partitionColumns,
    List<Identifier> partitionNames,
    @Nullable Bucketing bucketing,
    List<Identifier> skewedBy,
    @Nullable RowFormat rowFormat,
    @Nullable StoredAs storedAs,
    @Nullable String location,
    Map<String, String> properties,
    @Nullable Query query)
    implements Statement {
  @Override
  public List<Node> children() {
    return Children.of(query);
  }
}

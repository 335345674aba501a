package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.List;

/** CLUSTERED BY ... SORTED BY ... INTO n BUCKETS. */
public record Bucketing(
    Position position, List<Identifier> columns, List<SortColumn> sortedBy, int buckets)
    implements Node {
  public record SortColumn(Identifier column, boolean descending) {}
}

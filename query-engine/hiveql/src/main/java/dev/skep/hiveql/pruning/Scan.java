package dev.skep.hiveql.pruning;

import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.Select;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One use of a table in FROM. A multi-insert has one for each branch, all with the same table.
 *
 * @param filters conditions that each row which it contributes meets
 * @param alone whether it is the only table in its FROM
 */
public record Scan(Relation.Table table, List<Expression> filters, boolean alone) {
  public static List<Scan> allIn(Statement statement) {
    List<Scan> scans = new ArrayList<>();
    statement.walk(
        node -> {
          if (node instanceof Select select && select.from() != null) {
            collect(select.from(), Stream.ofNullable(select.where()).toList(), true, scans);
          }
          return true;
        });
    return scans;
  }

  /** Whether a column with this qualifier, or with "" for none, is sure to be the table's. */
  public boolean owns(String qualifier) {
    return qualifier.equals(table.alias() == null ? table.name().name() : table.alias())
        || (alone && qualifier.isEmpty());
  }

  /** Whether one of its conditions is that a column equals a value. */
  public boolean fixes(String column, String value) {
    return filters.stream().anyMatch(filter -> fixes(filter, column, value));
  }

  private boolean fixes(Expression filter, String column, String value) {
    if (filter instanceof Expression.And and) {
      return and.operands().stream().anyMatch(part -> fixes(part, column, value));
    }
    return filter instanceof Expression.Binary binary
        && binary.operator().equals("=")
        && PartitionCondition.column(binary.left(), this::owns).equals(Optional.of(column))
        && PartitionCondition.constant(binary.right()).equals(Optional.of(value));
  }

  private static void collect(
      Node relation, List<Expression> filters, boolean alone, List<Scan> scans) {
    if (relation instanceof Relation.Table table) {
      scans.add(new Scan(table, filters, alone));
    } else if (relation instanceof Relation.LateralView view) {
      collect(view.source(), filters, alone, scans);
    } else if (relation instanceof Relation.Join join) {
      List<Expression> withOn =
          Stream.concat(filters.stream(), Stream.ofNullable(join.on())).toList();
      // ON does not limit the side whose rows are kept without a match.
      boolean keepsLeft =
          EnumSet.of(Relation.Join.Kind.LEFT, Relation.Join.Kind.FULL, Relation.Join.Kind.LEFT_ANTI)
              .contains(join.kind());
      boolean keepsRight =
          EnumSet.of(Relation.Join.Kind.RIGHT, Relation.Join.Kind.FULL).contains(join.kind());
      collect(join.left(), keepsLeft ? filters : withOn, false, scans);
      collect(join.right(), keepsRight ? filters : withOn, false, scans);
    }
  }
}

package dev.skep.hiveql.parser;

import dev.skep.hiveql.TableName;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.Select;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables that a statement reads and changes. */
public record TableUse(Set<TableName> reads, Set<TableName> changes) {
  /** Empty unless all that the statement does is held back until its commit. */
  public static Optional<TableUse> of(Statement statement, String database) {
    boolean staged =
        statement instanceof Statement.QueryStatement
            || statement instanceof Insert
            || statement instanceof Statement.DropTable
            || (statement instanceof CreateTable create
                && !create.temporary()
                && create.location() == null
                && !create.external());
    List<Node> outside = new ArrayList<>();
    statement.walk(
        node -> {
          if (node instanceof Insert.DirectoryTarget
              || (node instanceof Select select && select.transform() != null)) {
            outside.add(node);
          }
          return true;
        });
    if (!staged || !outside.isEmpty()) {
      return Optional.empty();
    }
    TableReferences references = TableReferences.of(statement, database);
    Set<TableName> changes = new HashSet<>(references.writes());
    changes.addAll(references.defines());
    return Optional.of(new TableUse(references.reads(), changes));
  }

  public boolean conflictsWith(TableUse other) {
    return !Collections.disjoint(changes, other.changes)
        || !Collections.disjoint(changes, other.reads)
        || !Collections.disjoint(reads, other.changes);
  }

  public Stream<TableName> tables() {
    return Stream.concat(reads.stream(), changes.stream());
  }

  /** How many statements may overlap. Each has its own memory limit and already uses every core. */
  public static int mostAtOnce(int asked) {
    return Math.min(asked, Math.max(2, Runtime.getRuntime().availableProcessors() / 2));
  }
}

package dev.skep.cli.sql;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.Dialect;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.TableReferences;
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
record Footprint(Set<TableName> reads, Set<TableName> changes) {
  /** Empty unless all that the statement does is held back until its commit. */
  static Optional<Footprint> of(Statement statement, String database) {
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
    return Optional.of(new Footprint(references.reads(), changes));
  }

  boolean conflictsWith(Footprint other) {
    return !Collections.disjoint(changes, other.changes)
        || !Collections.disjoint(changes, other.reads)
        || !Collections.disjoint(reads, other.changes);
  }

  /**
   * Whether the names tell the whole story. They do not for a view, a temporary table, or a table
   * whose LOCATION another may share.
   */
  boolean isComplete(SqlSession session) {
    return Stream.concat(reads.stream(), changes.stream())
        .allMatch(table -> isPlain(table, session));
  }

  private static boolean isPlain(TableName table, SqlSession session) {
    try {
      String definition = String.join("\n", session.ask("SHOW CREATE TABLE " + table.sql()));
      return new SqlParser(Dialect.PERMISSIVE)
                  .statement(SqlText.ofFile(definition, table.toString()))
              instanceof CreateTable create
          && !create.temporary()
          && create.location() == null;
    } catch (HiveQlException e) {
      return e.code() == HiveQlException.Code.TABLE_NOT_FOUND;
    }
  }
}

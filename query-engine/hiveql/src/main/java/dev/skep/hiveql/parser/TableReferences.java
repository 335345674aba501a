package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables that a script reads, writes and defines, found without a catalog. It follows USE and
 * SET, and leaves out WITH queries and the script's own temporary tables.
 */
public final class TableReferences {
  private final SqlParser parser = new SqlParser(ReservedWords.PERMISSIVE);
  private final Map<String, String> hivevars;
  private final Map<String, String> settings;

  private final List<Statement> statements = new ArrayList<>();
  private final IdentityHashMap<QualifiedName, TableName> resolved = new IdentityHashMap<>();
  private final Set<TableName> reads = new LinkedHashSet<>();
  private final Set<TableName> writes = new LinkedHashSet<>();
  private final Set<TableName> defines = new LinkedHashSet<>();
  private final Set<TableName> temporary = new HashSet<>();
  private String database = TableName.DEFAULT_DATABASE;

  private TableReferences(Map<String, String> hivevars, Map<String, String> settings) {
    this.hivevars = new HashMap<>(hivevars);
    this.settings = new HashMap<>(settings);
  }

  /**
   * Throws {@link HiveQlException} for a statement that does not parse, unless it still holds a
   * variable, which the session may know: such a statement is left out.
   */
  public static TableReferences of(
      SqlText script, Map<String, String> hivevars, Map<String, String> settings) {
    TableReferences references = new TableReferences(hivevars, settings);
    Scripts.split(script).forEach(references::add);
    return references;
  }

  /** The same, leaving out every statement that does not parse, as a cluster may still run it. */
  public static TableReferences ofKnown(
      SqlText script, Map<String, String> hivevars, Map<String, String> settings) {
    TableReferences references = new TableReferences(hivevars, settings);
    for (SqlText statement : Scripts.split(script)) {
      try {
        references.add(statement);
      } catch (HiveQlException unknown) {
        // Only 'after' can order it.
      }
    }
    return references;
  }

  /** For one parsed statement, run in a database. */
  public static TableReferences of(Statement statement, String database) {
    TableReferences references = new TableReferences(Map.of(), Map.of());
    references.database = database;
    references.add(statement);
    return references;
  }

  /** As parsed, with variables substituted. */
  public List<Statement> statements() {
    return Collections.unmodifiableList(statements);
  }

  /** The tables and views that its queries, and CREATE TABLE LIKE, name. */
  public Set<TableName> reads() {
    return Collections.unmodifiableSet(reads);
  }

  /** The tables whose rows or partitions it may change. */
  public Set<TableName> writes() {
    return Collections.unmodifiableSet(writes);
  }

  /** The tables and views that it creates, drops or redefines. */
  public Set<TableName> defines() {
    return Collections.unmodifiableSet(defines);
  }

  /** What a name in {@link #statements} stands for: empty for a WITH query or a temporary table. */
  public Optional<TableName> tableOf(QualifiedName name) {
    return Optional.ofNullable(resolved.get(name));
  }

  public Optional<TableName> tableOf(Relation.Table table) {
    return tableOf(table.name());
  }

  private void add(SqlText written) {
    SqlText text = Variables.substitute(written, Variables.lookup(hivevars, settings::get));
    try {
      add(parser.statement(text));
    } catch (HiveQlException e) {
      if (!e.reason().startsWith(SyntaxError.UNSET_VARIABLE)) {
        throw e;
      }
    }
  }

  private void add(Statement statement) {
    statements.add(statement);
    addReads(statement, Set.of());
    if (statement instanceof Statement.Use use) {
      database = use.database().name();
    } else if (statement instanceof Statement.SetValue set) {
      (set.isVariable() ? hivevars : settings).put(set.bareName(), set.value());
    } else if (statement instanceof Insert insert) {
      for (Insert.Branch branch : insert.branches()) {
        if (branch.target() instanceof Insert.TableTarget target) {
          note(target.table(), writes);
        }
      }
    } else if (statement instanceof RowChange change) {
      note(change.target().name(), writes);
    } else if (statement instanceof CreateTable create) {
      addCreation(create);
    } else if (statement instanceof Statement.CreateView view) {
      note(view.name(), defines);
    } else if (statement instanceof Statement.DropTable drop) {
      note(drop.name(), defines);
      temporary.remove(drop.name().resolve(database));
    } else if (statement instanceof AlterTable alter) {
      addAlteration(alter);
    } else if (statement instanceof Statement.Load load) {
      note(load.table(), writes);
    } else if (statement instanceof Statement.Truncate truncate) {
      note(truncate.table(), writes);
    } else if (statement instanceof Statement.Repair repair) {
      note(repair.table(), writes);
    }
  }

  private void addCreation(CreateTable create) {
    QualifiedName like = create.like();
    if (like != null) {
      note(like, reads);
    }
    if (create.temporary()) {
      temporary.add(create.name().resolve(database));
      return;
    }
    note(create.name(), defines);
    if (create.query() != null) {
      note(create.name(), writes);
    }
  }

  private void addAlteration(AlterTable alter) {
    AlterTable.Change change = alter.change();
    if (change instanceof AlterTable.Rename rename) {
      if (temporary.remove(alter.name().resolve(database))) {
        temporary.add(rename.to().resolve(database));
      } else {
        note(alter.name(), reads);
        note(alter.name(), defines);
        note(rename.to(), defines);
        note(rename.to(), writes);
      }
    } else if (change instanceof AlterTable.ExchangePartition exchange) {
      note(exchange.from(), reads);
      note(exchange.from(), writes);
      note(alter.name(), writes);
    } else {
      boolean changesRows =
          change instanceof AlterTable.AddPartitions
              || change instanceof AlterTable.DropPartitions
              || change instanceof AlterTable.SetLocation
              || !alter.partition().isEmpty();
      note(alter.name(), changesRows ? writes : defines);
    }
  }

  private void addReads(Node node, Set<String> outerQueries) {
    if (node instanceof Relation.Table table
        && (table.name().database() != null || !outerQueries.contains(table.name().name()))) {
      note(table.name(), reads);
    }
    Set<String> queries = outerQueries;
    for (Node child : node.children()) {
      addReads(child, queries);
      // A WITH query is in scope after its definition; inside it, its name is still the table's.
      if (child instanceof Query.NamedQuery named) {
        queries = new HashSet<>(queries);
        queries.add(named.name());
      }
    }
  }

  private void note(QualifiedName name, Set<TableName> role) {
    TableName table = name.resolve(database);
    if (!temporary.contains(table)) {
      resolved.put(name, table);
      role.add(table);
    }
  }
}

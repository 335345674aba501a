package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface Statement extends Node
    permits Insert,
        RowChange,
        CreateTable,
        AlterTable,
        Show,
        Statement.QueryStatement,
        Statement.Explain,
        Statement.Load,
        Statement.Use,
        Statement.CreateDatabase,
        Statement.AlterDatabase,
        Statement.DropDatabase,
        Statement.CreateView,
        Statement.DropTable,
        Statement.Truncate,
        Statement.Repair,
        Statement.Analyze,
        Statement.CreateFunction,
        Statement.DropFunction,
        Statement.ReloadFunctions,
        Statement.CreateMacro,
        Statement.DropMacro,
        Statement.SetValue,
        Statement.ShowSettings,
        Statement.Reset,
        Statement.ResourceCommand {
  record QueryStatement(Position position, Query query) implements Statement {
    @Override
    public List<Node> children() {
      return List.of(query);
    }
  }

  /** {@code options} are words such as {@code extended}, in lower case. */
  record Explain(Position position, List<String> options, Statement statement)
      implements Statement {
    @Override
    public List<Node> children() {
      return List.of(statement);
    }
  }

  record Load(
      Position position,
      boolean local,
      String path,
      boolean overwrite,
      QualifiedName table,
      List<PartitionValue> partition)
      implements Statement {}

  record Use(Position position, Identifier database) implements Statement {}

  record CreateDatabase(
      Position position,
      Identifier name,
      boolean ifNotExists,
      @Nullable String comment,
      @Nullable String location,
      Map<String, String> properties)
      implements Statement {}

  /** Adds properties, or sets the location. */
  record AlterDatabase(
      Position position, Identifier name, Map<String, String> properties, @Nullable String location)
      implements Statement {}

  record DropDatabase(Position position, Identifier name, boolean ifExists, boolean cascade)
      implements Statement {}

  /**
   * Also ALTER VIEW ... AS, as {@link Mode#ALTER}. {@code columns} is empty unless they were named.
   * {@code source} is the query's text.
   */
  record CreateView(
      Position position,
      QualifiedName name,
      Mode mode,
      List<ViewColumn> columns,
      @Nullable String comment,
      Map<String, String> properties,
      List<Identifier> partitionedOn,
      Query query,
      SqlText source)
      implements Statement {
    public enum Mode {
      CREATE,
      IF_NOT_EXISTS,
      OR_REPLACE,
      ALTER
    }

    public record ViewColumn(Identifier name, @Nullable String comment) {}

    @Override
    public List<Node> children() {
      return List.of(query);
    }
  }

  /** DROP TABLE, or DROP VIEW. */
  record DropTable(Position position, QualifiedName name, boolean view, boolean ifExists)
      implements Statement {}

  record Truncate(
      Position position, QualifiedName table, List<PartitionValue> partition, boolean force)
      implements Statement {}

  /** MSCK. Without {@code repair} it only reports. */
  record Repair(Position position, QualifiedName table, boolean repair, boolean add, boolean drop)
      implements Statement {}

  record Analyze(
      Position position,
      QualifiedName table,
      List<PartitionValue> partition,
      List<Identifier> columns)
      implements Statement {}

  /** {@code name} may be {@code database.function}. */
  record CreateFunction(
      Position position, String name, boolean temporary, String className, List<Resource> resources)
      implements Statement {}

  record DropFunction(Position position, String name, boolean temporary, boolean ifExists)
      implements Statement {}

  record ReloadFunctions(Position position) implements Statement {}

  record CreateMacro(
      Position position, String name, List<ColumnDefinition> parameters, Expression body)
      implements Statement {
    @Override
    public List<Node> children() {
      return List.of(body);
    }
  }

  record DropMacro(Position position, String name, boolean ifExists) implements Statement {}

  /** {@code SET name=value}. The name keeps its letter case and any prefix, as {@code hivevar:}. */
  record SetValue(Position position, String name, String value) implements Statement {
    public boolean isVariable() {
      return name.startsWith("hivevar:");
    }

    /** The name without {@code hivevar:} or {@code hiveconf:}. */
    public String bareName() {
      return isVariable() || name.startsWith("hiveconf:")
          ? name.substring(name.indexOf(':') + 1)
          : name;
    }
  }

  /** {@code SET name}, or a bare SET. */
  record ShowSettings(Position position, @Nullable String name) implements Statement {}

  /** With no names, every setting. */
  record Reset(Position position, List<String> names) implements Statement {}

  /** ADD, LIST or DELETE, of JAR, FILE or ARCHIVE. */
  record ResourceCommand(Position position, Action action, Resource.Kind kind, List<String> paths)
      implements Statement {
    public enum Action {
      ADD,
      LIST,
      DELETE
    }
  }

  /** A file that a function needs. */
  record Resource(Kind kind, String path) {
    public enum Kind {
      JAR,
      FILE,
      ARCHIVE
    }
  }
}

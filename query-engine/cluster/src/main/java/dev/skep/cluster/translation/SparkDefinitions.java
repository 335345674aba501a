package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.TableDetails;
import dev.skep.cluster.rewrite.Rewrite;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.sparksql.SparkLiterals;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.lookup.ViewShape;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.Syntax;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.Bucketing;
import dev.skep.hiveql.tree.ColumnDefinition;
import dev.skep.hiveql.tree.Constraint;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.RowFormat;
import dev.skep.hiveql.tree.Statement;
import dev.skep.hiveql.tree.StoredAs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Edits the clauses of DDL that Spark spells or reads otherwise than Hive. They compute no values.
 */
public record SparkDefinitions(ClusterSession session, Rewrite rewrite) {
  /** How many of a view's last columns are its partition columns, of which Spark knows nothing. */
  static final String VIEW_PARTITION_COLUMNS = "skep.view.partition.columns";

  public void edit() {
    Statement statement = rewrite.statement();
    respell(rewrite.root());
    declared(statement).forEach(column -> refuseInstants(column.type(), column.position()));
    if (statement instanceof CreateTable create) {
      table(create);
    } else if (statement instanceof Insert insert) {
      for (Insert.Branch branch : insert.branches()) {
        if (branch.target() instanceof Insert.DirectoryTarget directory) {
          rowFormat(directory.rowFormat(), directory.storedAs());
        }
      }
    } else if (statement instanceof Statement.DropTable drop
        && !drop.ifExists()
        && session.settings().isOn("hive.exec.drop.ignorenonexistent", true)) {
      rewrite.edit(rewrite.find(drop, "DropTable").parts().get(1), noun -> noun + " IF EXISTS");
    } else if (statement instanceof Statement.Analyze
        && rewrite.written(rewrite.root()).matches("(?is).*\\bfor\\s+columns")) {
      rewrite.edit(rewrite.root(), text -> text.replaceFirst("(?i)columns$", "ALL COLUMNS"));
    } else if (statement instanceof Statement.Truncate truncate) {
      Syntax syntax = rewrite.find(truncate, "Truncate");
      if (syntax.first("TABLE").isEmpty()) {
        rewrite.edit(syntax.parts().get(0), verb -> verb + " TABLE");
      }
    } else if (statement instanceof AlterTable alter) {
      alteration(alter);
    }
  }

  /** Spark would take the type for its TIMESTAMP, which its catalog shows as Hive's plain one. */
  static void refuseInstants(HiveType type, Position position) {
    if (type.holdsInstants()) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          "TIMESTAMP WITH LOCAL TIME ZONE is not supported on Spark. Use TIMESTAMP, or another engine.");
    }
  }

  private static List<ColumnDefinition> declared(Statement statement) {
    if (statement instanceof CreateTable create) {
      return Stream.concat(create.columns().stream(), create.partitionColumns().stream()).toList();
    } else if (statement instanceof AlterTable alter) {
      if (alter.change() instanceof AlterTable.AddColumns added) {
        return added.columns();
      } else if (alter.change() instanceof AlterTable.ChangeColumn changed) {
        return List.of(changed.to());
      }
    }
    return List.of();
  }

  private void table(CreateTable create) {
    rowFormat(create.rowFormat(), create.storedAs());
    Syntax syntax = rewrite.find(create, "CreateTable");
    syntax.first("SkewedBy").ifPresent(hint -> rewrite.replace(hint, ""));
    if (create.like() != null && create.external() && create.location() != null) {
      rewrite.replace(syntax.first("EXTERNAL").orElseThrow(), "");
    }
    dropUnenforcedConstraints(create, syntax);
    for (ColumnDefinition column : create.columns()) {
      Syntax type = rewrite.find(column, "ConstrainedColumn").parts().get(1);
      rewrite.edit(type, text -> text.replaceAll("(?i)\\bdouble\\s+precision\\b", "DOUBLE"));
    }
    Bucketing buckets = create.bucketing();
    if (buckets != null
        && rewrite
            .written(syntax.first("Bucketing").orElseThrow())
            .matches("(?is).*\\s(desc|nulls)\\b.*")) {
      // Spark sorts buckets only upwards, so the table does not claim an order.
      String columns =
          buckets.columns().stream()
              .map(column -> Quoting.name(column.name()))
              .collect(Collectors.joining(", "));
      rewrite.replace(
          syntax.first("Bucketing").orElseThrow(),
          "CLUSTERED BY (%s) INTO %d BUCKETS".formatted(columns, buckets.buckets()));
    }
    if (!create.external()
        && create.location() != null
        && !create.properties().containsKey(StoredTable.PURGE)
        && !Boolean.parseBoolean(create.properties().get("EXTERNAL"))) {
      // Spark makes any table with a LOCATION external. Hive 4 does too, and marks it as the files'
      // owner.
      String owner = Quoting.string(StoredTable.PURGE) + " = 'true'";
      syntax
          .first("Properties")
          .ifPresentOrElse(
              list -> rewrite.edit(list, text -> "(" + owner + ", " + text.substring(1)),
              () -> rewrite.edit(syntax, text -> text + " TBLPROPERTIES (" + owner + ")"));
    } else if (create.external() && !create.temporary() && create.location() == null) {
      // Spark wants the folder named.
      String location =
          " LOCATION " + Quoting.string(folderOf(create.name().resolve(session.database())));
      rewrite.edit(syntax, text -> text + location);
    }
  }

  /** Whether it only gives the planner a hint, such as a key, a skew or statistics. */
  public static boolean isHint(AlterTable alter) {
    return alter.change() instanceof AlterTable.Advice
        || (alter.change() instanceof AlterTable.AddConstraint added
            && isUnenforced(added.constraint()));
  }

  /** Hive does not check keys, nor a constraint that is disabled. */
  private static boolean isUnenforced(Constraint constraint) {
    return !constraint.enabled()
        || Set.of(Constraint.Kind.PRIMARY_KEY, Constraint.Kind.UNIQUE, Constraint.Kind.FOREIGN_KEY)
            .contains(constraint.kind());
  }

  /** Any other constraint is left for Spark to judge. */
  private void dropUnenforcedConstraints(CreateTable create, Syntax table) {
    for (Constraint constraint : create.constraints()) {
      if (isUnenforced(constraint)) {
        Optional<Syntax> element = rewrite.findIfThere(constraint, "TableElement");
        rewrite.replace(element.orElseGet(() -> rewrite.find(constraint, "ColumnConstraint")), "");
        element
            .map(table.parts()::indexOf)
            .map(index -> table.parts().get(index - 1))
            .filter(before -> before.is(","))
            .ifPresent(comma -> rewrite.replace(comma, ""));
      }
    }
  }

  private String folderOf(TableName table) {
    TableDetails database =
        TableDetails.of(
            session.connection().rows("DESCRIBE DATABASE " + Quoting.name(table.database())));
    return database.fact("Location").orElseThrow() + "/" + table.table();
  }

  private void rowFormat(@Nullable RowFormat format, @Nullable StoredAs storedAs) {
    if (format != null
        && storedAs instanceof StoredAs.Named named
        && String.valueOf(format.serde()).contains("." + named.name() + ".")
        && format.properties().isEmpty()) {
      // The format's own SerDe, which Spark refuses to be told twice.
      rewrite.replace(rewrite.find(format, "RowFormat"), "");
    } else if (format != null && (format.serde() != null || TextTables.isText(storedAs))) {
      rewrite.replace(rewrite.find(format, "RowFormat"), TextTables.rowFormat(format));
    } else if (format != null && storedAs instanceof StoredAs.Named) {
      // Hive ignores delimiters for a format that has its own SerDe, and Spark refuses them.
      rewrite.replace(rewrite.find(format, "RowFormat"), "");
    }
  }

  private void alteration(AlterTable alter) {
    if (alter.change() instanceof AlterTable.ChangeColumn change) {
      change.constraints().stream()
          .filter(SparkDefinitions::isUnenforced)
          .forEach(constraint -> rewrite.replace(rewrite.find(constraint, "ColumnConstraint"), ""));
    }
    Syntax last = rewrite.root();
    while (!last.parts().isEmpty()) {
      last = last.parts().get(last.parts().size() - 1);
    }
    // Spark's partitions follow their table's columns anyway.
    if ((alter.change() instanceof AlterTable.AddColumns
            || alter.change() instanceof AlterTable.ChangeColumn)
        && (last.is("CASCADE") || last.is("RESTRICT"))) {
      rewrite.replace(last, "");
    }
  }

  /**
   * Turns CREATE TABLE AS into a CREATE TABLE with the columns of its query, whose types are
   * Hive's.
   */
  public void declareColumns(CreateTable create, List<Column> columns) {
    Syntax syntax = rewrite.find(create, "CreateTable");
    int data = columns.size() - create.partitionNames().size();
    rewrite.edit(
        syntax.first("QualifiedName").orElseThrow(),
        name -> name + " " + Column.sql(columns.subList(0, data)));
    syntax
        .first("PartitionedBy")
        .ifPresent(
            clause ->
                rewrite.replace(
                    clause, "PARTITIONED BY " + Column.sql(columns.subList(data, columns.size()))));
    Stream.of("AS", "Query", "IfNotExists")
        .forEach(kind -> syntax.first(kind).ifPresent(part -> rewrite.replace(part, "")));
  }

  /**
   * A view keeps its text as written, and is marked as HiveQL, so that Skep translates it whenever
   * it is read. Its columns get Hive's names.
   */
  public static String view(
      Statement.CreateView view, TableName name, ViewShape shape, String database) {
    if (!view.columns().isEmpty() && view.columns().size() != shape.columns().size()) {
      throw view.name()
          .error(
              Code.INVALID,
              "The view names %d columns, but its query gives %d."
                  .formatted(view.columns().size(), shape.columns().size()));
    }
    Stream<String> columns =
        view.columns().isEmpty()
            ? shape.columns().stream().map(column -> Quoting.name(column.name()))
            : view.columns().stream()
                .map(column -> Quoting.name(column.name().name()) + comment(column.comment()));
    Map<String, String> properties = new HashMap<>(view.properties());
    properties.putAll(shape.properties());
    properties.put(SparkCatalog.VIEW_DATABASE, database);
    if (!view.partitionedOn().isEmpty()) {
      properties.put(
          VIEW_PARTITION_COLUMNS,
          String.valueOf(Math.min(view.partitionedOn().size(), shape.columns().size())));
    }
    String head =
        switch (view.mode()) {
          case CREATE -> "CREATE VIEW";
          case IF_NOT_EXISTS -> "CREATE VIEW IF NOT EXISTS";
          case OR_REPLACE, ALTER -> "CREATE OR REPLACE VIEW";
        };
    return "%s %s (%s)%s TBLPROPERTIES %s AS %s"
        .formatted(
            head,
            name.sql(),
            columns.collect(Collectors.joining(", ")),
            comment(view.comment()),
            SparkLiterals.properties(properties),
            view.source().text());
  }

  private static String comment(@Nullable String text) {
    return text == null ? "" : " COMMENT " + Quoting.string(text);
  }

  /**
   * Hive reads two quotes as the end of a string and the start of the next, and Spark as one quote.
   */
  private void respell(Syntax syntax) {
    syntax.parts().forEach(this::respell);
    String written = syntax.parts().isEmpty() ? rewrite.written(syntax) : "";
    if (written.matches("(?s)['\"].*['\"]{2}.*")) {
      Expression literal = new SqlParser().expression(SqlText.ofFile(written, ""));
      rewrite.replace(syntax, Quoting.string(((Expression.StringLiteral) literal).value()));
    } else if (syntax.is("Property") && syntax.parts().size() == 1) {
      // Hive lets a property have no value.
      rewrite.edit(syntax, key -> key + " = ''");
    }
  }
}

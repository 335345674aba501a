package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.ScratchTables;
import dev.skep.engine.RowSink;
import dev.skep.formats.udf.FunctionDescriptions;
import dev.skep.formats.udf.HiveFunctions;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.NamePattern;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.Show;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives SHOW and DESCRIBE the rows that they have in Hive, from Spark's answers. */
public record SparkListings(ClusterSession session, Metastore metastore) {
  /**
   * Returns false for a statement that Spark should answer.
   *
   * @param viewColumns the columns that a query gives, if the table is a view of HiveQL
   */
  public boolean answer(
      Show statement, Function<TableName, List<Column>> viewColumns, RowSink results) {
    if (statement instanceof Show.Databases show) {
      List<String> names =
          session.connection().rows("SHOW DATABASES").stream()
              .map(row -> String.valueOf(row.get(0)))
              .sorted()
              .toList();
      send("database_name", NamePattern.filter(names, show.pattern()), results);
    } else if (statement instanceof Show.Tables show && show.withTypes()) {
      throw show.error(
          Code.UNSUPPORTED,
          "Spark does not list the types of tables as Hive does. Use SHOW TABLES and SHOW VIEWS.");
    } else if (statement instanceof Show.Tables show) {
      String database = show.database() == null ? session.database() : show.database().name();
      send(
          "tab_name",
          NamePattern.filter(
              names(show.onlyViews() ? "VIEWS" : "TABLES", database), show.pattern()),
          results);
    } else if (statement instanceof Show.Columns show) {
      StoredTable table = table(show.table());
      Stream<String> names =
          Stream.concat(table.data().stream(), table.partitionColumns().stream()).map(Field::name);
      send(
          "field",
          NamePattern.filter((show.sorted() ? names.sorted() : names).toList(), show.pattern()),
          results);
    } else if (statement instanceof Show.Properties show && show.key() != null) {
      property(table(show.table()), show.key(), results);
    } else if (statement instanceof Show.DescribeTable show
        && show.detail() == Show.Detail.PLAIN
        && show.column().isEmpty()
        && !session.definitions().views().contains(show.table().name())) {
      StoredTable table = table(show.table());
      if (!show.partition().isEmpty() || table.comments().containsValue("from deserializer")) {
        throw show.error(
            Code.UNSUPPORTED,
            "Spark does not know the columns that Hive would show here. Use DESCRIBE FORMATTED, for Spark's.");
      }
      describe(table, table.view() ? viewColumns.apply(table.name()) : List.of(), results);
    } else if (statement instanceof Show.Functions show) {
      Set<String> names = new TreeSet<>(HiveFunctions.load().builtInNames());
      names.addAll(session.definitions().macros().keySet());
      session.connection().rows("SHOW USER FUNCTIONS").stream()
          .map(row -> String.valueOf(row.get(0)).replaceFirst("^spark_catalog\\.", ""))
          .filter(name -> !name.startsWith("skep_"))
          .forEach(names::add);
      send("tab_name", NamePattern.filter(names, show.pattern()), results);
    } else if (statement instanceof Show.DescribeFunction show
        && !session.definitions().functions().containsKey(show.name())
        && HiveFunctions.load().builtInNames().contains(show.name())) {
      String text =
          FunctionDescriptions.text(
              show, HiveFunctions.load().builtIn(show.name()).orElseThrow(), "BUILTIN");
      send("tab_name", text.replace("_FUNC_", show.name()).lines().toList(), results);
    } else {
      if (!(statement instanceof Show.Partitions)) {
        session.warn(
            session.connection().place() + "This description has Spark's layout, not Hive's.");
      }
      return false;
    }
    return true;
  }

  /**
   * Spark names a partition by a decimal with all its places, and Hive without the trailing zeros.
   */
  public RowSink partitionsAsInHive(Show.Partitions show, RowSink results) {
    List<String> decimals =
        table(show.table()).partitionColumns().stream()
            .filter(field -> field.type() instanceof DecimalType)
            .map(Field::name)
            .toList();
    Pattern zeros =
        Pattern.compile(
            "((?:^|/)(?:"
                + String.join("|", decimals)
                + ")=-?\\d+)(?:\\.0+|(\\.\\d*[1-9])0+)(?=/|$)");
    return new RowSink() {
      @Override
      public void begin(List<Column> columns) {
        results.begin(columns);
      }

      @Override
      public void row(List<@Nullable String> values) {
        results.row(cells(zeros.matcher(String.valueOf(values.get(0))).replaceAll("$1$2")));
      }

      @Override
      public void end() {
        results.end();
      }
    };
  }

  /** With the session's temporary tables, and without Skep's scratch tables. */
  List<String> names(String kind, String database) {
    Stream<String> stored =
        session.connection().rows("SHOW " + kind + " IN " + Quoting.name(database)).stream()
            .map(row -> String.valueOf(row.get(1)));
    Stream<String> temporary =
        session.temporary().keySet().stream()
            .filter(name -> kind.equals("TABLES") && name.database().equals(database))
            .map(TableName::table);
    return Stream.concat(stored.filter(name -> !name.startsWith(ScratchTables.PREFIX)), temporary)
        .distinct()
        .sorted()
        .toList();
  }

  public StoredTable table(QualifiedName written) {
    TableName name = written.resolve(session.database());
    return metastore
        .table(session.temporary().getOrDefault(name, name))
        .orElseThrow(() -> written.error(Code.TABLE_NOT_FOUND, "There is no table " + name + "."));
  }

  /** Spark keeps a table's comment and type apart from its properties. */
  Optional<String> property(StoredTable table, String key) {
    return switch (key) {
      case "comment" -> table.details().fact("Comment");
      case "EXTERNAL" ->
          table.details().fact("Type").filter("EXTERNAL"::equals).map(type -> "TRUE");
      default ->
          session.connection().rows("SHOW TBLPROPERTIES " + table.name().sql()).stream()
              .filter(row -> key.equals(row.get(0)))
              .map(row -> String.valueOf(row.get(1)))
              .findFirst();
    };
  }

  private void property(StoredTable table, String key, RowSink results) {
    begin(results, "prpt_name", "prpt_value");
    results.row(
        property(table, key)
            .map(text -> cells(key, text))
            .orElse(cells("Table " + table.name() + " does not have property: " + key, null)));
    results.end();
  }

  /** Spark's types of a view's columns follow Spark's rules, so {@code types} replace them. */
  private static void describe(StoredTable table, List<Column> types, RowSink results) {
    begin(results, "col_name", "data_type", "comment");
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int i = 0; i < table.data().size(); i++) {
      Field field = table.data().get(i);
      rows.add(
          row(table, field, types.isEmpty() ? field.typeName() : types.get(i).type().toString()));
    }
    table.partitionColumns().forEach(field -> rows.add(row(table, field, field.typeName())));
    rows.forEach(results::row);
    int partitionColumns =
        table.view()
            ? Integer.parseInt(
                table
                    .details()
                    .properties()
                    .getOrDefault(SparkDefinitions.VIEW_PARTITION_COLUMNS, "0"))
            : table.partitionColumns().size();
    if (partitionColumns > 0) {
      results.row(cells("", null, null));
      results.row(cells("# Partition Information", null, null));
      results.row(cells("# col_name", "data_type", "comment"));
      rows.subList(rows.size() - partitionColumns, rows.size()).forEach(results::row);
    }
    results.end();
  }

  private static List<@Nullable String> row(StoredTable table, Field field, String type) {
    return cells(
        field.name(),
        type,
        table.comments().getOrDefault(field.name(), "").replace("\n", "\\n").replace("\t", "\\t"));
  }

  private static List<@Nullable String> cells(@Nullable String... values) {
    return Arrays.asList(values);
  }

  private static void begin(RowSink results, String... headings) {
    results.begin(
        Stream.of(headings).map(heading -> new Column(heading, Primitive.STRING)).toList());
  }

  private static void send(String heading, List<String> lines, RowSink results) {
    begin(results, heading);
    lines.forEach(line -> results.row(cells(line)));
    results.end();
  }
}

package dev.skep.embedded.statement;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.query.PartitionPruner;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.table.Lookup;
import dev.skep.embedded.table.PartitionSpecs;
import dev.skep.embedded.table.TableProperties;
import dev.skep.embedded.table.ViewPartitioning;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.engine.RowSink;
import dev.skep.formats.udf.SettingDescriptions;
import dev.skep.hiveql.CodePoints;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.NamePattern;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Identifier;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Show;
import dev.skep.hiveql.tree.SortItem;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE, with the rows and columns that HiveServer2 gives. */
public record ShowStatements(
    CatalogTransaction catalog,
    SessionState session,
    Lookup lookup,
    Function<Table, PartitionSpecs> specsOf,
    PartitionPruner pruner,
    Supplier<FunctionStatements> functionStatements,
    RowSink results) {

  public void run(Show statement) {
    if (statement instanceof Show.Databases show) {
      TextResult.send(
          "database_name", NamePattern.filter(catalog.databaseNames(), show.pattern()), results);
    } else if (statement instanceof Show.Tables show) {
      tables(show);
    } else if (statement instanceof Show.Columns show) {
      columns(show);
    } else if (statement instanceof Show.Partitions show) {
      partitions(show);
    } else if (statement instanceof Show.Properties show) {
      properties(show);
    } else if (statement instanceof Show.TableDefinition show) {
      TableDefinition table = lookup.table(show.table()).definition();
      String text = DefinitionText.of(table, show.table().database() != null);
      TextResult.send("createtab_stmt", text.lines().toList(), results);
    } else if (statement instanceof Show.DatabaseDefinition show) {
      String text = DefinitionText.of(lookup.database(show.database()));
      TextResult.send("createdb_stmt", text.lines().toList(), results);
    } else if (statement instanceof Show.Setting show) {
      setting(show);
    } else if (statement instanceof Show.Functions show) {
      Set<String> names = new TreeSet<>(functionStatements.get().names());
      names.addAll(session.macros().keySet());
      TextResult.send("tab_name", NamePattern.filter(names, show.pattern()), results);
    } else if (statement instanceof Show.DescribeFunction describe) {
      functionStatements.get().describe(describe, results);
    } else if (statement instanceof Show.DescribeDatabase describe) {
      database(describe);
    } else {
      Show.DescribeTable describe = (Show.DescribeTable) statement;
      Table table = lookup.table(describe.table());
      new TableDescription(catalog, session, specsOf.apply(table), table, describe).sendTo(results);
    }
  }

  private void setting(Show.Setting show) {
    SettingDescriptions.Entry setting =
        SettingDescriptions.load()
            .of(show.name())
            .orElseThrow(
                () -> show.error(Code.NOT_FOUND, "Hive 4 has no setting " + show.name() + "."));
    new TextResult("default", "type", "desc")
        .add(setting.defaultValue(), setting.type(), setting.purpose())
        .sendTo(results);
  }

  private void tables(Show.Tables show) {
    Identifier named = show.database();
    String database = named == null ? session.database() : lookup.database(named).name();
    Map<String, String> types = new LinkedHashMap<>();
    catalog.tables(database).stream()
        .filter(table -> !show.onlyViews() || table.definition().view().isPresent())
        .forEach(
            table ->
                types.put(table.name().table(), TableDescription.tableType(table.definition())));
    List<String> names = NamePattern.filter(types.keySet(), show.pattern());
    if (show.withTypes()) {
      TextResult result = new TextResult("tab_name", "table_type");
      names.forEach(name -> result.add(name, Objects.requireNonNull(types.get(name))));
      result.sendTo(results);
    } else {
      TextResult.send("tab_name", names, results);
    }
  }

  private void columns(Show.Columns show) {
    Stream<String> names =
        Lookup.allColumns(lookup.table(show.table()).definition()).stream().map(TableColumn::name);
    List<String> ordered = (show.sorted() ? names.sorted() : names).toList();
    TextResult.send("field", NamePattern.filter(ordered, show.pattern()), results);
  }

  private void partitions(Show.Partitions show) {
    Table table = lookup.table(show.table());
    if (!ViewPartitioning.columns(table.definition()).isEmpty()) {
      throw show.error(
          Code.UNSUPPORTED,
          "Skep keeps no list of a view's partitions. Use SELECT DISTINCT on its partition columns.");
    }
    PartitionSpecs specs = specsOf.apply(table);
    specs.requirePartitioned(show.table());
    PartitionSpec wanted = specs.partial(show.partition());
    Expression where = show.where();
    List<Partition> found =
        where == null
            ? catalog.partitions(table, PartitionFilter.of(wanted))
            : pruner.matching(table, where);
    Comparator<PartitionSpec> order =
        Comparator.comparing(PartitionSpec::path, CodePoints::compare);
    for (int i = show.orderBy().size() - 1; i >= 0; i--) {
      order = order(show.orderBy().get(i), specs).thenComparing(order);
    }
    Query.Limit limit =
        Objects.requireNonNullElse(show.limit(), new Query.Limit(0, Long.MAX_VALUE));
    Stream<PartitionSpec> all =
        found.stream().map(Partition::spec).filter(spec -> spec.matches(wanted));
    Stream<PartitionSpec> shown = all.sorted(order).skip(limit.offset()).limit(limit.count());
    TextResult.send("partition", shown.map(PartitionSpec::path).toList(), results);
  }

  private static Comparator<PartitionSpec> order(SortItem key, PartitionSpecs specs) {
    if (!(key.expression() instanceof Expression.Name name)) {
      throw key.error(Code.INVALID, "SHOW PARTITIONS can be ordered only by partition columns.");
    }
    TableColumn column = specs.column(name.name(), name);
    Comparator<String> values =
        column.type().isNumeric()
            ? Comparator.comparing(
                ShowStatements::number, Comparator.nullsLast(Comparator.naturalOrder()))
            : CodePoints::compare;
    return Comparator.comparing(
        spec -> spec.values().get(column.name()), key.descending() ? values.reversed() : values);
  }

  private static @Nullable BigDecimal number(String value) {
    return Character.isDigit(value.charAt(value.length() - 1)) ? new BigDecimal(value) : null;
  }

  private void properties(Show.Properties show) {
    Table table = lookup.table(show.table());
    Map<String, String> properties = TableProperties.visible(table.definition());
    TextResult result = new TextResult("prpt_name", "prpt_value");
    String key = show.key();
    if (key == null) {
      properties.forEach(result::add);
    } else if (properties.containsKey(key)) {
      result.add(key, properties.get(key));
    } else {
      result.add("Table " + table.name() + " does not have property: " + key);
    }
    result.sendTo(results);
  }

  private void database(Show.DescribeDatabase describe) {
    CatalogDatabase database = lookup.database(describe.database());
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("db_name", database.name());
    cells.put("comment", database.comment().orElse(""));
    cells.put("location", catalog.location(database));
    Stream.of("managedLocation", "owner_name", "owner_type", "connector_name", "remote_dbname")
        .forEach(name -> cells.put(name, ""));
    if (describe.extended()) {
      cells.put(
          "parameters", database.properties().isEmpty() ? "" : database.properties().toString());
    }
    new TextResult(cells.keySet().toArray(String[]::new))
        .add(cells.values().toArray(String[]::new))
        .sendTo(results);
  }
}

package dev.skep.embedded.statement;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.table.Constraints;
import dev.skep.embedded.table.DeclaredTypes;
import dev.skep.embedded.table.TableProperties;
import dev.skep.embedded.table.ViewPartitioning;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The text of SHOW CREATE, in Hive's layout. It must recreate the object in any project, so it has
 * a LOCATION only if the user gave one.
 */
public final class DefinitionText {
  private DefinitionText() {}

  static String of(CatalogDatabase database) {
    return "CREATE DATABASE "
        + Quoting.name(database.name())
        + database.comment().map(text -> "\nCOMMENT\n  " + literal(text)).orElse("")
        + location(database.location())
        + properties("WITH DBPROPERTIES (", database.properties());
  }

  static String of(TableDefinition table, boolean qualified) {
    String name = qualified ? table.name().sql() : Quoting.name(table.name().table());
    Map<String, String> properties = TableProperties.visible(table);
    properties.remove(TableProperties.EXTERNAL);
    String comment =
        Optional.ofNullable(properties.remove(TableProperties.COMMENT))
            .map(text -> "\nCOMMENT " + literal(text))
            .orElse("");
    if (table.view().isPresent()) {
      String columns =
          table.columns().stream()
              .map(column -> Quoting.name(column.name()) + comment(column))
              .collect(Collectors.joining(", "));
      String partitions =
          ViewPartitioning.columns(table).stream()
              .map(column -> Quoting.name(column.name()))
              .collect(Collectors.joining(", "));
      String clauses =
          comment
              + properties("TBLPROPERTIES (", properties)
              + (partitions.isEmpty() ? "" : " PARTITIONED ON (" + partitions + ")");
      return "CREATE VIEW %s (%s)%s AS %s"
          .formatted(name, columns, clauses, qualifiedQuery(table.view().get()));
    }
    FileLayout layout = DeclaredTypes.toDeclared(table.layout());
    StorageFormat format = layout.format();
    List<String> elements = new ArrayList<>(columns(table, layout.columns()));
    elements.addAll(Constraints.checksOf(table));
    StringBuilder text = new StringBuilder("CREATE ");
    text.append(table.temporary() ? "TEMPORARY " : "").append(table.external() ? "EXTERNAL " : "");
    text.append("TABLE " + name + "(" + list(elements) + comment);
    if (!table.partitionColumns().isEmpty()) {
      text.append("\nPARTITIONED BY ( " + list(columns(table, table.partitionColumns())));
    }
    text.append(table.bucketing().map(DefinitionText::buckets).orElse(""));
    text.append("\nROW FORMAT SERDE \n  " + literal(format.serde()) + " ");
    if (!format.serdeProperties().isEmpty()) {
      text.append(properties("WITH SERDEPROPERTIES ( ", format.serdeProperties()) + " ");
    }
    FormatNames names = FileFormats.of(format).names();
    text.append("\nSTORED AS INPUTFORMAT \n  " + literal(names.inputFormat()));
    text.append(" \nOUTPUTFORMAT \n  " + literal(names.outputFormat()));
    return text + location(table.location()) + properties("TBLPROPERTIES (", properties);
  }

  /** A view's query with each table qualified by its database, so that it runs in any database. */
  public static String qualifiedQuery(TableDefinition.View view) {
    TableReferences references = ViewCreation.referencesOf(view);
    List<Position> bare = new ArrayList<>();
    Statement query = references.statements().get(0);
    query.walk(
        node -> {
          if (node instanceof Relation.Table table
              && table.name().database() == null
              && references.tableOf(table).isPresent()) {
            bare.add(table.name().position());
          }
          return true;
        });
    bare.sort(Comparator.comparingInt(Position::column).reversed());
    String[] lines = view.text().split("\n", -1);
    for (Position at : bare) {
      StringBuilder line = new StringBuilder(lines[at.line() - 1]);
      lines[at.line() - 1] =
          line.insert(at.column() - 1, Quoting.name(view.database()) + ".").toString();
    }
    return String.join("\n", lines);
  }

  /** Escapes control characters as Hive does, and a variable's start to prevent substitution. */
  static String escaped(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\t' -> escaped.append("\\t");
        case '\n' -> escaped.append("\\n");
        case '\r' -> escaped.append("\\r");
        case '\\', '\'' -> escaped.append('\\').append(c);
        default -> {
          boolean plain = c >= ' ' && !text.startsWith("${", i);
          escaped.append(plain ? String.valueOf(c) : "\\u%04X".formatted((int) c));
        }
      }
    }
    return escaped.toString();
  }

  private static List<String> columns(TableDefinition table, List<TableColumn> columns) {
    return columns.stream()
        .map(
            each -> each.column().sql() + Constraints.clausesOf(table, each.name()) + comment(each))
        .toList();
  }

  private static String comment(TableColumn column) {
    return column.comment().map(text -> " COMMENT " + literal(text)).orElse("");
  }

  private static String buckets(BucketLayout bucketing) {
    List<String> order =
        bucketing.order().stream()
            .map(key -> Quoting.name(key.name()) + (key.ascending() ? " ASC" : " DESC"))
            .toList();
    return "\nCLUSTERED BY ("
        + list(bucketing.columns().stream().map(Quoting::name).toList())
        + (order.isEmpty() ? "" : "\nSORTED BY ( " + list(order) + " ")
        + "\nINTO "
        + bucketing.count()
        + " BUCKETS";
  }

  private static String location(Optional<String> location) {
    return location.map(path -> "\nLOCATION\n  " + literal(path)).orElse("");
  }

  private static String properties(String opening, Map<String, String> properties) {
    List<String> items = new ArrayList<>();
    new TreeMap<>(properties)
        .forEach((key, value) -> items.add(literal(key) + "=" + literal(value)));
    return items.isEmpty() ? "" : "\n" + opening + list(items);
  }

  /** One item a line, and the closing bracket. */
  private static String list(List<String> items) {
    return items.stream().collect(Collectors.joining(", \n  ", "\n  ", ")"));
  }

  private static String literal(String text) {
    return "'" + escaped(text) + "'";
  }
}

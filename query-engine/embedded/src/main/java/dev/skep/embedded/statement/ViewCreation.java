package dev.skep.embedded.statement;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.table.Lookup;
import dev.skep.embedded.table.NameRules;
import dev.skep.embedded.table.TableProperties;
import dev.skep.embedded.table.ViewPartitioning;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.lookup.ViewShape;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.tree.ColumnDefinition;
import dev.skep.hiveql.tree.Identifier;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Statement;
import dev.skep.hiveql.tree.Statement.CreateView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** CREATE VIEW and ALTER VIEW AS. */
public record ViewCreation(
    CatalogTransaction catalog, SessionState session, Lookup lookup, Supplier<Analyzer> analyzer) {

  /** With a place after it, the property for a query's column that the view's own list renames. */
  private static final String QUERY_COLUMN = ViewShape.PROPERTY_PREFIX + "#";

  public void create(CreateView create) {
    TableName name = lookup.newName(create.name());
    Optional<Table> old =
        create.mode() == CreateView.Mode.ALTER
            ? Optional.of(lookup.table(create.name()))
            : catalog.table(name);
    if (old.isPresent()) {
      if (create.mode() == CreateView.Mode.IF_NOT_EXISTS) {
        return;
      } else if (old.get().definition().view().isEmpty()) {
        String reason = name + " is a table, which a view cannot replace.";
        throw create.name().error(Code.ALREADY_EXISTS, reason);
      } else if (create.mode() == CreateView.Mode.CREATE) {
        String reason =
            "The view %s already exists. Use CREATE OR REPLACE VIEW, or add IF NOT EXISTS to keep it.";
        throw create.name().error(Code.ALREADY_EXISTS, reason.formatted(name));
      }
    }
    ViewShape shape = analyzer.get().view(create.query());
    checkSources(
        create, name, TableReferences.of(create, session.database()).reads(), new HashSet<>());

    Map<String, String> properties = new LinkedHashMap<>();
    old.ifPresent(view -> properties.putAll(TableProperties.visible(view.definition())));
    properties.putAll(create.properties());
    properties.putAll(shape.properties());
    if (create.comment() != null) {
      properties.put(TableProperties.COMMENT, create.comment());
    }
    List<TableColumn> columns = columns(create, shape.columns());
    properties.putAll(ViewPartitioning.asProperties(create.partitionedOn(), columns));
    for (int i = 0; i < create.columns().size(); i++) {
      properties.put(QUERY_COLUMN + i, shape.columns().get(i).name());
    }
    TableDefinition definition =
        TableDefinition.builder(name)
            .columns(columns)
            .properties(properties)
            .view(Optional.of(new TableDefinition.View(create.source().text(), session.database())))
            .build();
    old.ifPresentOrElse(
        view -> catalog.alterTable(view, definition), () -> catalog.createTable(definition));
  }

  /** The names that a view's query gives its columns. Empty unless the view lists its own. */
  public static List<String> queryColumns(TableDefinition view) {
    return IntStream.range(0, view.columns().size())
        .mapToObj(i -> view.properties().get(QUERY_COLUMN + i))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The tables that a stored view names. */
  static TableReferences referencesOf(TableDefinition.View view) {
    Query query =
        new SqlParser(ReservedWords.PERMISSIVE).query(SqlText.ofFile(view.text(), "view"));
    return TableReferences.of(
        new Statement.QueryStatement(query.position(), query), view.database());
  }

  private void checkSources(
      CreateView create, TableName name, Set<TableName> sources, Set<TableName> seen) {
    for (TableName source : sources) {
      if (source.equals(name)) {
        throw create.name().error(Code.INVALID, "The view " + name + " would read itself.");
      }
      Optional<TableDefinition> table =
          seen.add(source) ? catalog.table(source).map(Table::definition) : Optional.empty();
      if (table.filter(TableDefinition::temporary).isPresent()) {
        String reason = "A view cannot read the temporary table %s, which it would outlive.";
        throw create.name().error(Code.INVALID, reason.formatted(source));
      }
      table
          .flatMap(TableDefinition::view)
          .ifPresent(view -> checkSources(create, name, referencesOf(view).reads(), seen));
    }
  }

  private static List<TableColumn> columns(CreateView create, List<Column> given) {
    List<CreateView.ViewColumn> named = create.columns();
    if (!named.isEmpty() && named.size() != given.size()) {
      String reason = "The view names %s columns, but its query gives %s.";
      throw create.name().error(Code.INVALID, reason.formatted(named.size(), given.size()));
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      HiveType type = given.get(i).type();
      if (named.isEmpty()) {
        columns.add(
            new ColumnDefinition(create.query().position(), given.get(i).name(), type, null));
      } else {
        Identifier name = named.get(i).name();
        columns.add(
            new ColumnDefinition(name.position(), name.name(), type, named.get(i).comment()));
      }
    }
    return NameRules.newColumns(columns, List.of());
  }
}

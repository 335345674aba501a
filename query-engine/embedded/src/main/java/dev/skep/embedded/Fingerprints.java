package dev.skep.embedded;

import dev.skep.digest.TextHash;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ReadProperties;
import dev.skep.embedded.function.hive.SessionResources;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.engine.Dependency;
import dev.skep.engine.Dependency.Definition;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hashes a definition or a file that a task depends on, so that a later change is noticed. */
final class Fingerprints {
  private Fingerprints() {}

  /** Empty if the dependency no longer exists. */
  static Optional<String> of(
      Dependency dependency, CatalogTransaction catalog, SessionResources resources) {
    return switch (dependency.kind()) {
      case TABLE -> catalog.table(TableName.parse(dependency.name())).map(Fingerprints::ofTable);
      case VIEW -> catalog.table(TableName.parse(dependency.name())).map(Fingerprints::ofView);
      case FUNCTION -> {
        TableName name = TableName.parse(dependency.name());
        yield catalog.function(name.database(), name.table()).map(Fingerprints::ofFunction);
      }
      case FILE -> resources.checksum(dependency.name());
    };
  }

  /** The views and functions among some entries. */
  static List<Definition> of(List<Entry> entries) {
    List<Definition> definitions = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry instanceof StoredFunction function) {
        Dependency name = Dependency.ofFunction(function.database(), function.name());
        definitions.add(new Definition(name, ofFunction(function), ""));
      } else if (entry instanceof Table table && table.definition().view().isPresent()) {
        String query = table.definition().view().get().text();
        definitions.add(new Definition(Dependency.ofView(table.name()), ofView(table), query));
      }
    }
    return definitions;
  }

  private static String ofFunction(StoredFunction function) {
    return TextHash.of(function.className() + function.jars());
  }

  private static String ofTable(Table table) {
    TableDefinition definition = table.definition();
    Map<String, String> properties =
        definition.partitionColumns().isEmpty()
            ? ReadProperties.of(definition)
            : ReadProperties.ofAllPartitions(definition);
    // Other programs' files may have values for a column that is added or retyped later.
    return TextHash.of(
        properties + (definition.external() ? Column.sql(definition.schema().columns()) : ""));
  }

  private static String ofView(Table table) {
    String query =
        table.definition().view().map(view -> view.database() + "\n" + view.text()).orElse("");
    return TextHash.of(
        query + table.definition().columns().stream().map(TableColumn::name).toList());
  }
}

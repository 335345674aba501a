package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.engine.Author;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How an overlay's own catalog records what it takes from its base and what it hides. They are
 * ordinary entries and partitions, so they commit, conflict, expire and are restored like any.
 */
final class Markers {
  private static final String DROPPED = "skep.base.dropped";
  private static final String INHERITED = "skep.base.inherited";
  private static final String NAME = "skep.base.table";
  private static final String ID = "skep.base.id";
  private static final String ALTERED = "skep.base.altered";

  /**
   * The table of the base from which a table inherits partitions.
   *
   * @param altered whether the overlay has changed the definition, and so no longer follows the
   *     base's
   */
  record Origin(TableName name, long id, boolean altered) {}

  private Markers() {}

  /** An entry that hides the base's entry of the same name. */
  static Entry dropped(Entry hidden) {
    Map<String, String> mark = Map.of(DROPPED, "true");
    if (hidden instanceof Table table) {
      // As a view, it has neither a folder nor partitions.
      TableDefinition view =
          TableDefinition.builder(table.name())
              .properties(mark)
              .view(Optional.of(new TableDefinition.View("", table.name().database())))
              .build();
      long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE - 1);
      return new Table(id, view, OverlayReader.usualFolder(table.name()), table.created());
    } else if (hidden instanceof StoredFunction function) {
      return new StoredFunction(function.database(), function.name(), DROPPED, List.of());
    }
    return new CatalogDatabase(hidden.key().name(), Optional.empty(), Optional.empty(), mark);
  }

  static boolean isDropped(Entry entry) {
    if (entry instanceof Table table) {
      return table.definition().properties().containsKey(DROPPED);
    }
    return entry instanceof StoredFunction function
        ? function.className().equals(DROPPED)
        : ((CatalogDatabase) entry).properties().containsKey(DROPPED);
  }

  /** A partition that hides the base's. */
  static Partition dropped(Table table, PartitionSpec spec) {
    return marker(table, spec, table.definition().layout(), DROPPED);
  }

  static boolean isDropped(Partition partition) {
    return partition.version().equals(DROPPED);
  }

  /** A partition that has the base's files, and reads them under a layout of its own. */
  static Partition inherited(Table table, Partition partition) {
    return marker(table, partition.spec(), partition.layout(), INHERITED);
  }

  static boolean isInherited(Partition partition) {
    return partition.version().equals(INHERITED);
  }

  private static Partition marker(Table table, PartitionSpec spec, FileLayout layout, String mark) {
    return new Partition(spec, OverlayReader.ownFolder(table, spec), layout, mark, Author.USER);
  }

  static Table with(Table table, Origin origin) {
    Map<String, String> properties = new LinkedHashMap<>(table.definition().properties());
    properties.put(NAME, origin.name().toString());
    properties.put(ID, Long.toString(origin.id()));
    properties.put(ALTERED, Boolean.toString(origin.altered()));
    return withProperties(table, properties);
  }

  static Optional<Origin> originOf(Table table) {
    Map<String, String> properties = table.definition().properties();
    return Optional.ofNullable(properties.get(NAME))
        .map(
            name ->
                new Origin(
                    TableName.parse(name),
                    Long.parseLong(properties.getOrDefault(ID, "0")),
                    Boolean.parseBoolean(properties.get(ALTERED))));
  }

  /** The table as statements see it. */
  static Table without(Table table) {
    Map<String, String> properties = new LinkedHashMap<>(table.definition().properties());
    properties.keySet().removeAll(Set.of(NAME, ID, ALTERED));
    return withProperties(table, properties);
  }

  private static Table withProperties(Table table, Map<String, String> properties) {
    return new Table(
        table.id(),
        table.definition().toBuilder().properties(properties).build(),
        table.folder(),
        table.created());
  }
}

package dev.skep.embedded.catalog;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Looks up definitions: databases, tables, views, functions and partitions. Names are in lower
 * case. The database {@code default} always exists.
 *
 * <p>Something missing is never a failure. If the catalog cannot be reached, each method throws
 * {@link dev.skep.store.StoreException} or {@link java.io.UncheckedIOException}.
 */
public interface CatalogReader {
  Optional<Entry> entry(Entry.Key key);

  /** The entries of one kind in a database, in any order. Databases are in the database "". */
  List<Entry> entries(Entry.Kind kind, String database);

  /**
   * The partitions that match, and perhaps others, since a catalog may be able to apply only part
   * of a filter. A view has none.
   */
  Map<PartitionKey, Partition> partitions(Table table, PartitionFilter filter);

  /** Looks up a batch of full specs, and returns the partitions that exist. */
  Map<PartitionKey, Partition> partitions(Table table, Collection<PartitionSpec> specs);

  /** The views and functions as they were at the upgrade from 0.1.0, if the catalog kept them. */
  default List<Entry> entriesAtUpgrade() {
    return List.of();
  }

  default Optional<CatalogDatabase> database(String name) {
    return entry(Entry.Key.ofDatabase(name)).map(CatalogDatabase.class::cast);
  }

  default Optional<Table> table(TableName name) {
    return entry(Entry.Key.ofTable(name)).map(Table.class::cast);
  }

  default List<Table> tables(String database) {
    return entries(Entry.Kind.TABLE, database).stream().map(Table.class::cast).toList();
  }

  /** A catalog on a server fetches only the wanted ones. */
  default List<Table> tables(String database, Predicate<TableName> wanted) {
    return tables(database).stream().filter(table -> wanted.test(table.name())).toList();
  }

  /** In alphabetical order. */
  default List<String> databaseNames() {
    return entries(Entry.Kind.DATABASE, "").stream()
        .map(entry -> entry.key().name())
        .sorted()
        .toList();
  }

  default Optional<Partition> partition(Table table, PartitionSpec spec) {
    return partitions(table, List.of(spec)).values().stream().findFirst();
  }
}

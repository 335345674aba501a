package dev.skep.embedded.commit;

import dev.skep.embedded.catalog.CatalogRows;
import dev.skep.embedded.catalog.CatalogRows.KeyedPartition;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.Versioned;
import dev.skep.store.Store;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** The catalog as one commit left it. It is taken when it is first read. */
final class Snapshot {
  /** A transaction that has looked up this many partitions one by one will go on to. */
  private static final int LOOKUPS_BEFORE_READING_ALL = 200;

  private record Choice(long table, PartitionFilter filter) {}

  private final Store store;
  private final LongSupplier take;
  private final Map<Entry.Key, Optional<Entry>> entries = new HashMap<>();
  private final Map<Choice, Map<PartitionKey, Partition>> chosen = new HashMap<>();
  private final Map<Long, Integer> lookups = new HashMap<>();
  private long commit = -1;

  Snapshot(Store store, LongSupplier take) {
    this.store = store;
    this.take = take;
  }

  long commit() {
    if (commit < 0) {
      commit = take.getAsLong();
    }
    return commit;
  }

  Optional<Entry> entry(Entry.Key key) {
    return entries.computeIfAbsent(
        key, unused -> visible(rows -> rows.entries(key, commit)).stream().findFirst());
  }

  List<Entry> entries(Entry.Kind kind, String database) {
    return visible(rows -> rows.entries(kind, database, commit));
  }

  /** At least those that match. */
  Map<PartitionKey, Partition> partitions(Table table, PartitionFilter filter) {
    return chosen.computeIfAbsent(
        new Choice(table.id(), filter),
        unused -> byKey(visible(rows -> rows.partitions(table, filter, commit))));
  }

  /** Those that exist. */
  Map<PartitionKey, Partition> partitions(Table table, Collection<PartitionKey> keys) {
    if (keys.isEmpty()) {
      return Map.of();
    } else if (!chosen.containsKey(new Choice(table.id(), PartitionFilter.ALL))
        && lookups.merge(table.id(), 1, Integer::sum) < LOOKUPS_BEFORE_READING_ALL) {
      return byKey(visible(rows -> rows.partitions(keys, commit)));
    }
    Map<PartitionKey, Partition> all = partitions(table, PartitionFilter.ALL);
    Map<PartitionKey, Partition> found = new HashMap<>();
    keys.forEach(key -> found.compute(key, (unused, none) -> all.get(key)));
    return found;
  }

  /** For rows beyond this snapshot too. */
  <T> T read(Function<CatalogRows, T> query) {
    commit();
    return store.read(handle -> query.apply(new CatalogRows(handle)));
  }

  private <T> List<T> visible(Function<CatalogRows, List<Versioned<T>>> query) {
    return read(query).stream().filter(row -> row.existedAt(commit)).map(Versioned::value).toList();
  }

  private static Map<PartitionKey, Partition> byKey(List<KeyedPartition> rows) {
    Map<PartitionKey, Partition> partitions = new HashMap<>();
    rows.forEach(row -> partitions.put(row.key(), row.partition()));
    return partitions;
  }
}

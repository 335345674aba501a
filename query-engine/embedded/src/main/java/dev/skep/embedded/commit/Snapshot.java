package dev.skep.embedded.commit;

import dev.skep.embedded.catalog.CatalogRows;
import dev.skep.embedded.catalog.CatalogRows.KeyedPartition;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.StoreSql;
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
  private final Store store;
  private final LongSupplier take;
  private final Map<Entry.Key, Optional<Entry>> entries = new HashMap<>();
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
    return byKey(visible(rows -> rows.partitions(table, filter, commit)));
  }

  Map<PartitionKey, Partition> partitions(Collection<PartitionKey> keys) {
    return keys.isEmpty() ? Map.of() : byKey(visible(rows -> rows.partitions(keys, commit)));
  }

  /** For rows beyond this snapshot too. */
  <T> T read(Function<CatalogRows, T> query) {
    commit();
    return store.read(handle -> query.apply(new CatalogRows(new StoreSql(handle))));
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

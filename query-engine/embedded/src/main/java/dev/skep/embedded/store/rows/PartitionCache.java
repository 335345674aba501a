package dev.skep.embedded.store.rows;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.store.rows.CatalogRows.KeyedFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The rows of partitions and files that have been read at one commit. A script's queries each take
 * a snapshot, and would otherwise read and parse thousands of the same rows again.
 */
public final class PartitionCache {
  /** At most about 30 MB. */
  private static final int MAX_ROWS = 30_000;

  /** A search among a table's partitions. */
  record Search(long table, PartitionFilter filter) {}

  private final Map<Search, Map<PartitionKey, Partition>> partitions = new HashMap<>();
  private final Map<PartitionKey, List<Versioned<KeyedFile>>> files = new HashMap<>();
  private int rows;

  PartitionCache() {}

  Map<PartitionKey, Partition> partitions(
      Search search, Supplier<Map<PartitionKey, Partition>> read) {
    synchronized (this) {
      if (partitions.containsKey(search)) {
        return partitions.get(search);
      }
    }
    Map<PartitionKey, Partition> found = read.get();
    keep(found.size() + 1, () -> partitions.put(search, found));
    return found;
  }

  Map<PartitionKey, List<Versioned<KeyedFile>>> files(
      Collection<PartitionKey> keys,
      Function<Collection<PartitionKey>, Map<PartitionKey, List<Versioned<KeyedFile>>>> read) {
    Map<PartitionKey, List<Versioned<KeyedFile>>> found = new HashMap<>();
    List<PartitionKey> missing = new ArrayList<>();
    synchronized (this) {
      for (PartitionKey key : keys) {
        if (found.compute(key, (unused, none) -> files.get(key)) == null) {
          missing.add(key);
        }
      }
    }
    Map<PartitionKey, List<Versioned<KeyedFile>>> more =
        missing.isEmpty() ? Map.of() : read.apply(missing);
    keep(more.values().stream().mapToInt(List::size).sum(), () -> files.putAll(more));
    found.putAll(more);
    return found;
  }

  private synchronized void keep(int count, Runnable add) {
    if (count > MAX_ROWS) {
      return;
    } else if (rows + count > MAX_ROWS) {
      partitions.clear();
      files.clear();
      rows = 0;
    }
    rows += count;
    add.run();
  }
}

package dev.skep.embedded.catalog;

import dev.skep.hiveql.PartitionSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The partitions that a transaction has read or searched for, whether or not they exist. */
public final class ReadSet {
  private final Map<Long, Set<PartitionFilter>> searches = new HashMap<>();
  private final Set<PartitionKey> opened = new HashSet<>();

  /** The tables of which no partition that was searched for may change before the commit. */
  private final Set<Long> held = new HashSet<>();

  public void hold(long table) {
    held.add(table);
  }

  public Set<Long> held() {
    return Set.copyOf(held);
  }

  /** The searches whose results must still hold at the commit. */
  public Set<PartitionFilter> heldSearches(long table) {
    return held.contains(table) ? searches.getOrDefault(table, Set.of()) : Set.of();
  }

  public void add(long table, PartitionFilter filter) {
    searches.computeIfAbsent(table, unused -> new HashSet<>()).add(filter);
  }

  public void add(PartitionKey key) {
    opened.add(key);
  }

  public boolean includes(PartitionKey key, PartitionSpec spec) {
    return opened.contains(key)
        || searches.getOrDefault(key.table(), Set.of()).stream()
            .anyMatch(filter -> filter.matches(spec));
  }

  public void renumber(long table, long other) {
    searches.getOrDefault(table, Set.of()).forEach(filter -> add(other, filter));
    for (PartitionKey key : Set.copyOf(opened)) {
      if (key.table() == table) {
        opened.add(new PartitionKey(other, key.values()));
      }
    }
  }
}

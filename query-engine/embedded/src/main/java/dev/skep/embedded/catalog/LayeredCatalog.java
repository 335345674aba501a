package dev.skep.embedded.catalog;

import dev.skep.embedded.catalog.CatalogChanges.PartitionUpdate;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A catalog as it would be after some changes. Changes that are added later show too. */
public record LayeredCatalog(CatalogReader base, CatalogChanges changes) implements CatalogReader {
  @Override
  public Optional<Entry> entry(Entry.Key key) {
    return Objects.requireNonNullElseGet(changes.entries().get(key), () -> base.entry(key));
  }

  /** In order of their names. */
  @Override
  public List<Entry> entries(Entry.Kind kind, String database) {
    return changed(base.entries(kind, database), kind, database);
  }

  @Override
  public List<Table> tables(String database, Predicate<TableName> wanted) {
    return changed(base.tables(database, wanted), Entry.Kind.TABLE, database).stream()
        .map(Table.class::cast)
        .filter(table -> wanted.test(table.name()))
        .toList();
  }

  private List<Entry> changed(List<? extends Entry> stored, Entry.Kind kind, String database) {
    Map<String, Entry> entries = new TreeMap<>();
    stored.forEach(entry -> entries.put(entry.key().name(), entry));
    for (var change : changes.entries().entrySet()) {
      Entry.Key key = change.getKey();
      if (key.kind() == kind && key.database().equals(database)) {
        entries.compute(key.name(), (name, before) -> change.getValue().orElse(null));
      }
    }
    return List.copyOf(entries.values());
  }

  /** Exactly those that match, in order of their values. */
  @Override
  public Map<PartitionKey, Partition> partitions(Table table, PartitionFilter filter) {
    Map<PartitionKey, Partition> found = new TreeMap<>();
    if (!table.definition().temporary()) {
      found.putAll(base.partitions(table, filter));
    }
    PartitionKey.ofTable(changes.partitions(), table.id())
        .forEach(
            (key, update) -> found.compute(key, (unused, old) -> update.partition().orElse(null)));
    found.values().removeIf(partition -> !filter.matches(partition.spec()));
    return found;
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, Collection<PartitionSpec> specs) {
    Map<PartitionKey, Partition> found = new HashMap<>();
    List<PartitionSpec> unchanged = new ArrayList<>();
    for (PartitionSpec spec : specs) {
      PartitionKey key = PartitionKey.of(table, spec);
      PartitionUpdate update = changes.partitions().get(key);
      if (update == null) {
        unchanged.add(spec);
      } else {
        update.partition().ifPresent(partition -> found.put(key, partition));
      }
    }
    if (!unchanged.isEmpty() && !table.definition().temporary()) {
      found.putAll(base.partitions(table, unchanged));
    }
    return found;
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.client.TableExtras;
import dev.skep.embedded.metastore.mapping.DatabaseMapping;
import dev.skep.embedded.metastore.mapping.ForeignTables;
import dev.skep.embedded.metastore.mapping.PartitionMapping;
import dev.skep.embedded.metastore.mapping.TableMapping;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The metastore's definitions for one transaction. A metastore has no snapshots, so each object is
 * remembered as it was first read, and the commit checks that it still is.
 */
final class MetastoreReader implements CatalogReader {
  /** Runs a read of the metastore when no commit is half made. */
  interface Gate {
    Gate OPEN = new Gate() {};

    default <T> T settled(Supplier<T> read) {
      return read.get();
    }

    default void requireSettled(TableName table) {}
  }

  private final MetastoreClient client;
  private final Supplier<TableMapping> mapping;
  private final Gate gate;
  private final Supplier<Position> position;
  private final Map<Entry.Key, Optional<MetastoreObject>> objects = new HashMap<>();
  private final Map<Entry.Key, Entry> entries = new HashMap<>();
  private final Map<Long, PartitionMapping> tables = new HashMap<>();
  private final NavigableMap<PartitionKey, Optional<MetastoreObject>> partitions = new TreeMap<>();
  private final Map<Long, Set<PartitionFilter>> searches = new HashMap<>();

  MetastoreReader(
      MetastoreClient client,
      Supplier<TableMapping> mapping,
      Gate gate,
      Supplier<Position> position) {
    this.client = client;
    this.mapping = mapping;
    this.gate = gate;
    this.position = position;
  }

  /** The object as this transaction first saw it. */
  Optional<MetastoreObject> object(Entry.Key key) {
    Optional<MetastoreObject> known = objects.get(key);
    if (known == null) {
      known = gate.settled(() -> client.get(ObjectName.of(key)));
      if (key.kind() == Entry.Kind.TABLE) {
        gate.requireSettled(new TableName(key.database(), key.name()));
      }
      objects.put(key, known);
    }
    return known;
  }

  /** Refuses a table that Skep would misread. */
  @Override
  public Optional<Entry> entry(Entry.Key key) {
    Optional<MetastoreObject> found = object(key);
    if (found.isPresent() && key.kind() == Entry.Kind.TABLE && !entries.containsKey(key)) {
      refuse(found.get(), mapping.get().unreadable(found.get()));
    }
    return found.map(this::entryOf);
  }

  private Entry entryOf(MetastoreObject object) {
    Entry.Key key = object.name().key();
    Entry entry = entries.get(key);
    if (entry == null) {
      entry =
          switch (key.kind()) {
            case DATABASE -> mapping.get().databases().database(object);
            case FUNCTION -> mapping.get().databases().function(object);
            case TABLE ->
                tableOf(
                    object,
                    TableMapping.mayHaveConstraints(object)
                        ? client.extras().constraints(object)
                        : TableExtras.Enforced.NONE);
          };
      entries.put(key, entry);
      if (entry instanceof Table table) {
        tables.put(table.id(), new PartitionMapping(object, table));
      }
    }
    return entry;
  }

  /** Without the constraints that the metastore keeps beside it. */
  Table tableOf(MetastoreObject object) {
    return tableOf(object, TableExtras.Enforced.NONE);
  }

  private Table tableOf(MetastoreObject object, TableExtras.Enforced constraints) {
    Entry.Key database = Entry.Key.ofDatabase(object.name().key().database());
    return mapping
        .get()
        .table(object, object(database).map(DatabaseMapping::location).orElse(""), constraints);
  }

  /** Includes the tables that cannot be read, so that they are listed and their names are taken. */
  @Override
  public List<Entry> entries(Entry.Kind kind, String database) {
    if (kind == Entry.Kind.TABLE) {
      return List.copyOf(tables(database, name -> true));
    } else if (kind != Entry.Kind.DATABASE && object(Entry.Key.ofDatabase(database)).isEmpty()) {
      return List.of();
    }
    return gate.settled(() -> client.names(kind, database)).stream()
        .flatMap(name -> entry(new Entry.Key(kind, database, name)).stream())
        .toList();
  }

  @Override
  public List<Table> tables(String database, Predicate<TableName> wanted) {
    if (object(Entry.Key.ofDatabase(database)).isEmpty()) {
      return List.of();
    }
    List<String> names =
        gate.settled(() -> client.names(Entry.Kind.TABLE, database)).stream()
            .filter(name -> wanted.test(new TableName(database, name)))
            .toList();
    List<String> unseen =
        names.stream()
            .filter(name -> !objects.containsKey(new Entry.Key(Entry.Kind.TABLE, database, name)))
            .toList();
    if (!unseen.isEmpty()) {
      gate.settled(() -> client.tables(database, unseen))
          .forEach(table -> objects.putIfAbsent(table.name().key(), Optional.of(table)));
    }
    List<Table> found = new ArrayList<>();
    for (String name : names) {
      Entry.Key key = new Entry.Key(Entry.Kind.TABLE, database, name);
      objects
          .getOrDefault(key, Optional.empty())
          .ifPresent(
              object ->
                  found.add(entries.get(key) instanceof Table known ? known : tableOf(object)));
    }
    return found;
  }

  @Override
  public List<String> databaseNames() {
    return gate.settled(() -> client.names(Entry.Kind.DATABASE, "")).stream().sorted().toList();
  }

  /** A committed table that this transaction has read, under the name that it had then. */
  Optional<PartitionMapping> committed(long id) {
    return Optional.ofNullable(tables.get(id));
  }

  /** Empty for a table that the metastore does not have yet. */
  Optional<PartitionMapping> committed(Table table) {
    if (!tables.containsKey(table.id())
        && object(table.key())
            .filter(object -> TableMapping.idOf(object) == table.id())
            .isPresent()) {
      entry(table.key());
    }
    return committed(table.id());
  }

  /** A partition's object as this transaction first saw it, if it has looked and found one. */
  Optional<MetastoreObject> object(PartitionKey key) {
    return key.values().isEmpty()
        ? committed(key.table()).map(PartitionMapping::object)
        : partitions.getOrDefault(key, Optional.empty());
  }

  /** How many of a table's partitions this transaction has seen. */
  long partitionsSeen(long table) {
    return PartitionKey.ofTable(partitions, table).values().stream()
        .filter(Optional::isPresent)
        .count();
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, PartitionFilter filter) {
    PartitionMapping owner = committed(table).orElse(null);
    if (owner == null || table.definition().partitionColumns().isEmpty()) {
      return partitions(table, List.of(PartitionSpec.NONE));
    }
    Set<PartitionFilter> earlier = searches.computeIfAbsent(table.id(), id -> new HashSet<>());
    if (!earlier.contains(filter) && !earlier.contains(PartitionFilter.ALL)) {
      search(owner, filter, filter::matches);
      earlier.add(filter);
    }
    Map<PartitionKey, Partition> found = new HashMap<>();
    PartitionKey.ofTable(partitions, table.id())
        .forEach(
            (key, object) ->
                object
                    .filter(each -> filter.matches(owner.spec(each.name().partition())))
                    .ifPresent(each -> found.put(key, partitionOf(owner, each))));
    return found;
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, Collection<PartitionSpec> specs) {
    PartitionMapping owner = committed(table).orElse(null);
    if (owner == null || table.definition().view().isPresent()) {
      return Map.of();
    }
    Set<PartitionSpec> unknown =
        specs.stream()
            .filter(spec -> !spec.values().isEmpty() && !isKnown(owner, spec))
            .collect(Collectors.toSet());
    if (!unknown.isEmpty()) {
      remember(owner, gate.settled(() -> fetch(owner, unknown)));
      unknown.forEach(
          spec -> partitions.putIfAbsent(PartitionKey.of(table, spec), Optional.empty()));
    }
    Map<PartitionKey, Partition> found = new HashMap<>();
    for (PartitionSpec spec : specs) {
      PartitionKey key = PartitionKey.of(table, spec);
      object(key).ifPresent(object -> found.put(key, partitionOf(owner, object)));
    }
    return found;
  }

  /** The present objects of some partitions, under whichever spelling the metastore has them. */
  List<MetastoreObject> fetch(PartitionMapping owner, Set<PartitionSpec> specs) {
    if (!owner.hasOtherSpellings()) {
      return client
          .partitions()
          .named(owner.object().name().table(), specs.stream().map(PartitionSpec::path).toList());
    }
    Map<String, String> shared = new HashMap<>(specs.iterator().next().values());
    specs.forEach(spec -> shared.entrySet().retainAll(spec.values().entrySet()));
    return matching(owner, PartitionFilter.of(new PartitionSpec(shared)), specs::contains);
  }

  private void search(
      PartitionMapping owner, PartitionFilter filter, Predicate<PartitionSpec> wanted) {
    remember(owner, gate.settled(() -> matching(owner, filter, wanted)));
  }

  private List<MetastoreObject> matching(
      PartitionMapping owner, PartitionFilter filter, Predicate<PartitionSpec> wanted) {
    Predicate<String> byName = name -> wanted.test(owner.spec(name));
    return client.partitions().matching(owner.object(), filter, byName).stream()
        .filter(each -> byName.test(each.name().partition()))
        .toList();
  }

  private void remember(PartitionMapping owner, List<MetastoreObject> found) {
    gate.requireSettled(owner.table().name());
    Map<PartitionSpec, MetastoreObject> bySpec = new HashMap<>();
    for (MetastoreObject each : found) {
      MetastoreObject twin = bySpec.put(owner.spec(each.name().partition()), each);
      if (twin != null) {
        refuse(each, Optional.of("has the same values as " + twin.name().partition()));
      }
    }
    bySpec.forEach(
        (spec, each) -> {
          if (!isKnown(owner, spec)) {
            partitions.put(PartitionKey.of(owner.table(), spec), Optional.of(each));
          }
        });
  }

  /** A partition that an earlier search would have found stays missing for this transaction. */
  private boolean isKnown(PartitionMapping owner, PartitionSpec spec) {
    return partitions.containsKey(PartitionKey.of(owner.table(), spec))
        || searches.getOrDefault(owner.table().id(), Set.of()).stream()
            .anyMatch(filter -> filter.matches(spec));
  }

  private Partition partitionOf(PartitionMapping owner, MetastoreObject object) {
    if (object.name().isPartition()) {
      refuse(object, owner.unreadable(object));
    }
    return owner.partition(object);
  }

  private void refuse(MetastoreObject object, Optional<String> reason) {
    if (reason.isPresent()) {
      throw ForeignTables.refusal(object.name(), reason.get(), position.get());
    }
  }

  /** A reader that has seen nothing yet, for a commit that holds the lock. */
  MetastoreReader afresh() {
    return new MetastoreReader(client, mapping, Gate.OPEN, position);
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.ObjectChange;
import dev.skep.embedded.metastore.mapping.ForeignTables;
import dev.skep.embedded.metastore.mapping.PartitionMapping;
import dev.skep.embedded.metastore.mapping.TableMapping;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns a transaction's changes into changes to the metastore's present objects, in an order that
 * the metastore accepts. Throws {@link LostRace} on a conflict. Needs the commit lock.
 */
final class CommitPlanner {
  private final TransactionScope scope;
  private final MetastoreReader reader;
  private final TableMapping mapping;
  private final CatalogChanges changes;
  private final Map<ObjectName, MetastoreObject> restored;
  private final EntryChecks checks;
  private final PartitionPlanner partitionPlanner;

  private final List<ObjectChange> first = new ArrayList<>();
  private final List<ObjectChange> drops = new ArrayList<>();
  private final List<ObjectChange> tables = new ArrayList<>();
  private final List<ObjectChange> partitions = new ArrayList<>();
  private final List<ObjectChange> last = new ArrayList<>();

  /** {@code restored} has the earlier objects that a restore brings back. */
  CommitPlanner(
      TransactionScope scope,
      MetastoreClient client,
      MetastoreReader reader,
      TableMapping mapping,
      CatalogChanges changes,
      FolderPlans folders,
      Map<ObjectName, MetastoreObject> restored) {
    this.scope = scope;
    this.reader = reader;
    this.mapping = mapping;
    this.changes = changes;
    this.restored = restored;
    this.checks = new EntryChecks(client, reader, mapping.databases(), changes);
    this.partitionPlanner = new PartitionPlanner(scope, reader, changes, folders, restored);
  }

  List<ObjectChange> plan() {
    Map<Long, Table> old = new LinkedHashMap<>();
    Map<Long, Table> wanted = new LinkedHashMap<>();
    changes
        .entries()
        .forEach(
            (key, entry) -> {
              if (key.kind() != Entry.Kind.TABLE) {
                planOther(key, entry);
                return;
              }
              reader
                  .entry(key)
                  .map(Table.class::cast)
                  .ifPresent(table -> old.put(table.id(), table));
              entry.map(Table.class::cast).ifPresent(table -> wanted.put(table.id(), table));
            });
    Set<Long> ids = new LinkedHashSet<>(old.keySet());
    ids.addAll(wanted.keySet());
    ids.forEach(
        id -> planTable(id, Optional.ofNullable(old.get(id)), Optional.ofNullable(wanted.get(id))));
    for (PartitionKey key : changes.partitions().keySet()) {
      if (ids.add(key.table())) {
        reader.committed(key.table()).ifPresent(owner -> planWritten(owner.table()));
      }
    }
    List<ObjectChange> all =
        Stream.of(first, drops, inOrderOfFreeNames(), partitions, last)
            .flatMap(List::stream)
            .toList();
    all.forEach(
        change ->
            change
                .after()
                .ifPresent(
                    object -> object.parameters().put(WriteMarks.COMMIT, scope.staging().id())));
    return all;
  }

  private void planOther(Entry.Key key, Optional<Entry> entry) {
    Optional<MetastoreObject> seen = reader.object(key);
    Optional<MetastoreObject> created =
        entry.filter(unused -> seen.isEmpty()).map(each -> objectOf(each, seen));
    if (checks.isShared(key, created) || (seen.isEmpty() && entry.isEmpty())) {
      return;
    }
    Optional<MetastoreObject> before = checks.present(key);
    Optional<MetastoreObject> after = entry.map(each -> objectOf(each, before));
    if (key.kind() == Entry.Kind.DATABASE) {
      (after.isPresent() ? first : last).add(new ObjectChange(before, after, Optional.empty()));
    } else {
      // The metastore cannot change a function's jars.
      before.ifPresent(
          unused -> drops.add(new ObjectChange(before, Optional.empty(), Optional.empty())));
      after.ifPresent(
          unused -> last.add(new ObjectChange(Optional.empty(), after, Optional.empty())));
    }
  }

  private MetastoreObject objectOf(Entry entry, Optional<MetastoreObject> before) {
    return entry instanceof CatalogDatabase database
        ? mapping.databases().changed(before, database, scope.locations()::uri)
        : mapping.databases().created((StoredFunction) entry, scope.clock().instant());
  }

  private void planTable(long id, Optional<Table> old, Optional<Table> wanted) {
    old.ifPresent(table -> checks.isShared(table.key(), Optional.empty()));
    old.filter(table -> changes.wholeTables().contains(id)).ifPresent(checks::checkWhole);
    Optional<MetastoreObject> before = old.flatMap(table -> checks.present(table.key()));
    before.ifPresent(this::requireChangeable);
    if (wanted.isEmpty()) {
      PartitionMapping owner = new PartitionMapping(before.orElseThrow(), old.orElseThrow());
      drops.addAll(partitionPlanner.partitions(before, owner));
      drops.add(partitionPlanner.table(before, Optional.empty(), owner.table()));
      return;
    }
    Table table = wanted.get();
    MetastoreObject after = objectOf(table, old, before);
    requireChangeable(after);
    if (checks.isShared(table.key(), Optional.of(after).filter(unused -> old.isEmpty()))) {
      Optional<MetastoreObject> shared = checks.present(table.key());
      partitions.addAll(
          partitionPlanner.partitions(shared, new PartitionMapping(shared.orElseThrow(), table)));
      return;
    }
    partitions.addAll(partitionPlanner.partitions(before, new PartitionMapping(after, table)));
    tables.add(partitionPlanner.table(before, Optional.of(after), table));
  }

  private MetastoreObject objectOf(
      Table table, Optional<Table> old, Optional<MetastoreObject> before) {
    MetastoreObject earlier = restored.get(ObjectName.of(table.key()));
    if (earlier != null) {
      return earlier.copy();
    }
    String location = table.definition().view().isPresent() ? "" : uriOf(table.folder());
    Position position = scope.caller().position();
    return before.isPresent()
        ? mapping.changed(
            before.get(), old.orElseThrow().definition(), table.definition(), location, position)
        : mapping.created(table.definition(), location, position);
  }

  private String uriOf(Folder folder) {
    return LocationResolver.isSupported(folder.path())
        ? scope.locations().uri(LocationResolver.addressOf(folder))
        : folder.path();
  }

  private void planWritten(Table table) {
    checks.checkWritten(table);
    Optional<MetastoreObject> present = checks.present(table.key());
    requireChangeable(present.orElseThrow());
    if (table.definition().partitionColumns().isEmpty()) {
      tables.add(partitionPlanner.table(present, present.map(MetastoreObject::copy), table));
    } else {
      partitions.addAll(
          partitionPlanner.partitions(present, new PartitionMapping(present.get(), table)));
    }
  }

  private void requireChangeable(MetastoreObject table) {
    Optional<String> objection =
        ForeignTables.unchangeable(table).or(() -> mapping.unreadable(table));
    if (objection.isPresent()) {
      throw ForeignTables.refusal(table.name(), objection.get(), scope.caller().position());
    }
  }

  /** A table takes a name only after another has given it up. */
  private List<ObjectChange> inOrderOfFreeNames() {
    List<ObjectChange> ordered = new ArrayList<>();
    List<ObjectChange> waiting = new ArrayList<>(tables);
    while (!waiting.isEmpty()) {
      Set<ObjectName> taken =
          waiting.stream()
              .filter(ObjectChange::renames)
              .map(change -> change.before().orElseThrow().name())
              .collect(Collectors.toSet());
      List<ObjectChange> free =
          waiting.stream().filter(change -> !taken.contains(change.name())).toList();
      if (free.isEmpty()) {
        throw scope.error(
            HiveQlException.Code.UNSUPPORTED,
            "On a metastore, one task cannot exchange the names of tables, such as "
                + waiting.get(0).name().table()
                + ". Rename them in separate tasks.");
      }
      ordered.addAll(free);
      waiting.removeIf(change -> !taken.contains(change.name()));
    }
    return ordered;
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.CommitJournal.PastChange;
import dev.skep.embedded.metastore.commit.ObjectChange.RowChange;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.engine.History;
import dev.skep.engine.PartitionChange;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** Writes an earlier state as the changes of a new transaction, so a restore can be undone too. */
final class MetastoreRestore {
  private final CatalogTransaction catalog;
  private final LayeredCatalog stored;
  private final MetastoreReader reader;
  private final StagedFolders folders;
  private final PastVersions past;
  private final Map<ObjectName, MetastoreObject> objects = new HashMap<>();
  private final List<History.Restored> restored = new ArrayList<>();
  private final List<History.Reversion> reversions = new ArrayList<>();

  MetastoreRestore(
      CatalogTransaction catalog,
      LayeredCatalog stored,
      MetastoreReader reader,
      StagedFolders folders,
      PastVersions past) {
    this.catalog = catalog;
    this.stored = stored;
    this.reader = reader;
    this.folders = folders;
    this.past = past;
  }

  /** The earlier objects that come back, with every field that they had. */
  Map<ObjectName, MetastoreObject> objects() {
    return objects;
  }

  List<History.Restored> restored() {
    return restored;
  }

  List<History.Reversion> reversions() {
    return reversions;
  }

  /** Without {@code force}, refuses if a partition has been written since. */
  void undo(List<PastChange> undone, boolean force) {
    Map<TableName, Map<ObjectName, List<PastChange>>> tables = new TreeMap<>();
    for (PastChange each : undone) {
      ObjectName name = each.change().name();
      tables
          .computeIfAbsent(name.table(), table -> new LinkedHashMap<>())
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(each);
    }
    tables.forEach((name, changes) -> undoTable(name, changes, force));
    if (restored.isEmpty()) {
      throw RestoreChoice.refusal("There is nothing to restore: no table that it wrote is left.");
    }
  }

  private void undoTable(TableName name, Map<ObjectName, List<PastChange>> changes, boolean force) {
    Map<ObjectName, String> versions = new HashMap<>();
    changes.forEach(
        (object, history) ->
            lastRows(history)
                .ifPresent(rows -> versions.put(object, presentVersion(object, rows.to(), force))));
    List<PastChange> own = changes.getOrDefault(ObjectName.of(name), List.of());
    boolean wasAbsent = !own.isEmpty() && own.get(0).change().before().isEmpty();
    if (!own.isEmpty() && !wasAbsent) {
      restoreDefinition(name, own, changes.keySet());
    }
    Table table = stored.table(name).orElse(null);
    if (table == null) {
      return;
    }
    versions.keySet().stream()
        .sorted(Comparator.comparing(ObjectName::partition))
        .forEach(
            object ->
                undoRows(
                    table,
                    Objects.requireNonNull(changes.get(object)),
                    Objects.requireNonNull(versions.get(object))));
    if (wasAbsent
        && (table.definition().partitionColumns().isEmpty()
            || catalog.partitions(table, PartitionFilter.ALL).isEmpty())) {
      catalog.dropTable(table);
      report(new History.Restored(name, PartitionSpec.NONE, true));
    }
  }

  private static Optional<RowChange> lastRows(List<PastChange> history) {
    return history.stream()
        .flatMap(each -> each.change().rows().stream())
        .reduce((earlier, later) -> later);
  }

  private String presentVersion(ObjectName name, String expected, boolean force) {
    Optional<Table> table = reader.table(name.table());
    Optional<Partition> partition = table.flatMap(its -> find(its, name));
    String version =
        partition
            .map(its -> folders.version(table.orElseThrow(), its))
            .orElse(PartitionChange.ABSENT);
    boolean sameFiles =
        version.equals(expected)
            || (!expected.isEmpty()
                && partition
                    .filter(
                        its ->
                            its.version().equals(expected) && !wroteFiles(table.orElseThrow(), its))
                    .isPresent());
    if (!sameFiles && !force) {
      throw RestoreChoice.refusal(
          "The "
              + name
              + " has been written again since. Restoring would undo that too: use --run with --force if you want it to.");
    }
    return version;
  }

  /** A partition that was only added or pointed elsewhere has its version whatever files it has. */
  private boolean wroteFiles(Table table, Partition partition) {
    return reader
        .object(PartitionKey.of(table, partition.spec()))
        .filter(WriteMarks::hasFiles)
        .isPresent();
  }

  private Optional<Partition> find(Table table, ObjectName name) {
    PartitionSpec spec =
        reader
            .committed(table)
            .map(owner -> owner.spec(name.partition()))
            .orElse(PartitionSpec.ofPath(name.partition()));
    return table.isPartitionedBy(spec) ? stored.partition(table, spec) : Optional.empty();
  }

  private void restoreDefinition(TableName name, List<PastChange> own, Set<ObjectName> undone) {
    MetastoreObject before = own.get(0).change().before().orElseThrow();
    Table old = reader.tableOf(before);
    Optional<Table> present = stored.table(name);
    boolean wasDropped = own.stream().anyMatch(each -> each.change().after().isEmpty());
    Optional<Table> left = own.get(own.size() - 1).change().after().map(reader::tableOf);
    if (wasDropped) {
      if (present.isPresent()) {
        boolean builtUpon =
            left.isEmpty()
                || catalog.partitions(present.get(), PartitionFilter.ALL).stream()
                    .anyMatch(each -> !undone.contains(ObjectName.of(name, each.spec())));
        if (builtUpon) {
          throw RestoreChoice.refusal(
              "Another table is now called " + name + ". Rename it, and restore again.");
        }
        catalog.dropTable(present.get());
      }
      if (catalog.database(name.database()).isEmpty()) {
        catalog.createDatabase(CatalogDatabase.named(name.database()));
      }
      putBack(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE - 1), old, before);
    } else if (present.isPresent()
        && !old.definition().equals(left.orElseThrow().definition())
        && reader
            .tableOf(reader.object(old.key()).orElseThrow())
            .definition()
            .equals(left.get().definition())) {
      putBack(present.get().id(), old, before);
    }
  }

  private void putBack(long id, Table old, MetastoreObject object) {
    Table table = new Table(id, old.definition(), old.folder(), old.created());
    stored.changes().put(table);
    if (old.definition().view().isEmpty()) {
      folders.create(table, table.folder());
    }
    remember(object.name(), object);
    report(new History.Restored(table.name(), PartitionSpec.NONE, false));
  }

  private void undoRows(Table table, List<PastChange> history, String present) {
    List<PastChange> withRows =
        history.stream().filter(each -> each.change().rows().isPresent()).toList();
    PastChange first = withRows.get(0);
    RowChange rows = first.change().rows().orElseThrow();
    Optional<PastChange> firstWrite =
        withRows.stream()
            .filter(
                each ->
                    each.change()
                        .rows()
                        .filter(
                            its -> its.files().isPresent() && its.folder().equals(rows.folder()))
                        .isPresent())
            .findFirst();
    Optional<Partition> now = find(table, first.change().name());
    if (first.change().before().isEmpty()) {
      if (now.isPresent()) {
        catalog.dropPartitions(table, List.of(now.get()));
        // An external table keeps its files, but not those that the undone commits wrote.
        firstWrite
            .filter(unused -> !table.ownsFiles())
            .ifPresent(write -> past.bringBack(table, now.get(), write));
        firstWrite.ifPresent(unused -> folders.prune(table, now.get().folder()));
        report(table, now.get().spec(), present, PartitionChange.ABSENT);
      }
      return;
    }
    MetastoreObject owner =
        Optional.ofNullable(objects.get(ObjectName.of(table.key())))
            .or(() -> reader.object(table.key()))
            .orElseThrow();
    Partition old = past.partitionBefore(table, owner, first);
    if (first.change().name().isPartition()) {
      remember(ObjectName.of(table.name(), old.spec()), first.change().before().get());
    }
    stored.changes().put(table, old, false);
    folders.create(table, old.folder());
    firstWrite.ifPresent(write -> past.bringBack(table, old, write));
    report(
        table,
        old.spec(),
        present,
        firstWrite.flatMap(write -> write.change().rows()).orElse(rows).from());
  }

  private void remember(ObjectName name, MetastoreObject object) {
    MetastoreObject copy = object.copy();
    WriteMarks.forgetStatistics(copy);
    objects.put(name, copy);
  }

  private void report(Table table, PartitionSpec spec, String from, String to) {
    report(new History.Restored(table.name(), spec, to.equals(PartitionChange.ABSENT)));
    reversions.add(new History.Reversion(table.name(), spec, from, to));
  }

  private void report(History.Restored change) {
    if (!restored.contains(change)) {
      restored.add(change);
    }
  }
}

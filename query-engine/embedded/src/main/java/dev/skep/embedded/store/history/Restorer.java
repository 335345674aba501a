package dev.skep.embedded.store.history;

import static java.util.stream.Collectors.groupingBy;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.store.rows.CatalogRows;
import dev.skep.embedded.store.rows.CatalogRows.KeyedFile;
import dev.skep.embedded.store.rows.CatalogRows.KeyedPartition;
import dev.skep.embedded.store.rows.Versioned;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.engine.History.Restored;
import dev.skep.engine.History.Reversion;
import dev.skep.engine.PartitionChange;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.store.Handle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes an earlier state as the changes of a new transaction, so a restore can be undone too. */
public final class Restorer {
  /** What a restore changes, for the user and for the ledger. */
  public record Result(List<Restored> restored, List<Reversion> reversions) {}

  private final CatalogRows rows;
  private final LayeredCatalog catalog;
  private final PartitionSwap swap;
  private final Map<List<Object>, Reversion> reversions = new LinkedHashMap<>();
  private final long now;
  private final Set<Restored> restored = new LinkedHashSet<>();
  private final Map<Long, List<Versioned<Entry>>> tables = new HashMap<>();

  /** Additions follow all removals, since one partition may get back another's folder. */
  private final List<Runnable> additions = new ArrayList<>();

  /** {@code now} is the last commit, and {@code catalog} takes the changes. */
  public Restorer(Handle store, long now, LayeredCatalog catalog, PartitionSwap swap) {
    this.rows = new CatalogRows(store);
    this.now = now;
    this.catalog = catalog;
    this.swap = swap;
  }

  public Result restore(UndoChoice undo) {
    // All present names are freed first, since one table may take back another's.
    for (long id : undo.tables().keySet()) {
      tableAt(id, now).ifPresent(table -> catalog.changes().drop(table.key()));
    }
    undo.tables().forEach(this::restoreTable);
    restorePartitions(undo);
    additions.forEach(Runnable::run);
    if (restored.isEmpty()) {
      throw UndoChoice.refusal("There is nothing to restore: no table that it wrote is left.");
    }
    // Something removed and restored under one name is reported only as restored.
    restored.removeIf(
        each ->
            each.removed()
                && restored.contains(new Restored(each.table(), each.partition(), false)));
    return new Result(
        restored.stream().sorted(Comparator.comparing(Restored::table)).toList(),
        List.copyOf(reversions.values()));
  }

  private void restoreTable(long id, long commit) {
    Optional<Table> present = tableAt(id, now);
    Optional<Table> old = tableAt(id, commit - 1);
    if (old.isEmpty()) {
      present.ifPresent(
          table -> restored.add(new Restored(table.name(), PartitionSpec.NONE, true)));
      present
          .filter(table -> !table.folder().isListed())
          .ifPresent(t -> swap.folders().prune(t, t.folder()));
      return;
    }
    Table table = old.get();
    if (catalog.entry(table.key()).isPresent()) {
      throw UndoChoice.refusal(
          "Another table is now called " + table.name() + ". Rename it, and restore again.");
    }
    Entry.Key database = Entry.Key.ofDatabase(table.name().database());
    if (catalog.entry(database).isEmpty()) {
      Entry last =
          rows.entries(database, 0).stream()
              .max(Comparator.comparingLong(Versioned::died))
              .map(Versioned::value)
              .orElse(CatalogDatabase.named(database.name()));
      catalog.changes().put(last);
    }
    catalog.changes().put(table);
    restored.add(new Restored(table.name(), PartitionSpec.NONE, false));
  }

  private void restorePartitions(UndoChoice undo) {
    Set<PartitionKey> keys = undo.partitions().keySet();
    Map<PartitionKey, List<Versioned<KeyedFile>>> allFiles =
        CatalogRows.byPartition(rows.files(keys, 0));
    Map<PartitionKey, List<Versioned<KeyedPartition>>> histories =
        rows.partitions(keys, 0).stream().collect(groupingBy(row -> row.value().key()));
    for (var undone : undo.partitions().entrySet()) {
      PartitionKey key = undone.getKey();
      long then = undone.getValue() - 1;
      List<Versioned<KeyedPartition>> history = histories.getOrDefault(key, List.of());
      List<Versioned<KeyedFile>> files = allFiles.getOrDefault(key, List.of());
      Optional<Table> table =
          tableAt(key.table(), undo.tables().getOrDefault(key.table(), now + 1) - 1);
      Optional<Partition> old =
          table.flatMap(its -> partitionAt(history, then).map(was -> in(its, was, then)));
      Optional<Partition> present = partitionAt(history, now);
      Map<String, StoredFile> oldFiles =
          old.map(was -> PartitionSwap.filesAt(files, then, was)).orElse(Map.of());
      Map<String, StoredFile> presentFiles =
          present.map(is -> PartitionSwap.filesAt(files, now, is)).orElse(Map.of());
      if (present.isPresent()) {
        Table owner = tableAt(key.table(), now).orElseThrow();
        swap.take(owner, present.get(), presentFiles, oldFiles);
        report(owner, present.get(), true);
      }
      if (old.isPresent()) {
        additions.add(() -> swap.put(table.orElseThrow(), old.get(), presentFiles, oldFiles));
        additions.add(() -> report(table.orElseThrow(), old.get(), false));
      }
    }
  }

  /** Called for a removed partition first, and then for the one restored under the same name. */
  private void report(Table table, Partition partition, boolean removed) {
    PartitionSpec spec = partition.spec();
    restored.add(new Restored(table.name(), spec, removed));
    String from = removed ? partition.version() : PartitionChange.ABSENT;
    String to = removed ? PartitionChange.ABSENT : partition.version();
    reversions.merge(
        List.of(table.name(), spec),
        new Reversion(table.name(), spec, from, to),
        (taken, put) -> new Reversion(taken.table(), spec, taken.from(), put.to()));
  }

  private Optional<Table> tableAt(long id, long commit) {
    List<Versioned<Entry>> versions = tables.computeIfAbsent(id, rows::entriesOfTable);
    return Versioned.at(commit, versions).map(Table.class::cast).findFirst();
  }

  private static Optional<Partition> partitionAt(
      List<Versioned<KeyedPartition>> history, long commit) {
    return Versioned.at(commit, history).map(KeyedPartition::partition).findFirst();
  }

  /** A managed partition follows its table, which may since have been renamed or made external. */
  private Partition in(Table table, Partition old, long then) {
    boolean followed =
        tableAt(table.id(), then)
            .filter(swap.scope().locations()::isManaged)
            .filter(was -> was.folder().isListed() && table.definition().location().isEmpty())
            .filter(was -> was.folder().child(old.spec().path()).equals(old.folder()))
            .isPresent();
    if (followed) {
      return old.in(table.folder().child(old.spec().path()));
    }
    return old.folder().isListed() || table.folder().kind() == Folder.Kind.LOCATION
        ? old
        : old.in(table.folder().child(old.spec().path()));
  }
}

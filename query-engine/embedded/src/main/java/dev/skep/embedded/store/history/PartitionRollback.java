package dev.skep.embedded.store.history;

import static dev.skep.engine.PartitionChange.ABSENT;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.store.layout.FileChanges.FileDelta;
import dev.skep.embedded.store.layout.PartitionFiles;
import dev.skep.embedded.store.layout.PartitionFiles.Found;
import dev.skep.embedded.store.rows.CatalogRows.KeyedFile;
import dev.skep.embedded.store.rows.CatalogRows.KeyedPartition;
import dev.skep.embedded.store.rows.Snapshot;
import dev.skep.embedded.store.rows.Versioned;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.KeptVersions;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.FileSets;
import dev.skep.embedded.warehouse.PartitionEdits;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.Rollback;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Undoes earlier writes within a transaction, from the versions that the catalog still keeps. */
public record PartitionRollback(
    State present,
    State committed,
    Snapshot snapshot,
    PartitionEdits edits,
    PartitionSwap swap,
    FileComparison comparison)
    implements Rollback, KeptVersions {
  /** The catalog and its files, with or without the transaction's changes. */
  public record State(CatalogReader catalog, PartitionFiles partitionFiles) {
    private Optional<Stored> find(TableName name, PartitionSpec spec) {
      return catalog
          .table(name)
          .filter(table -> table.isPartitionedBy(spec))
          .flatMap(table -> catalog.partition(table, spec).map(found -> new Stored(table, found)));
    }

    private List<Found> files(Stored stored) {
      Partition partition = stored.partition();
      return partitionFiles
          .of(stored.table(), List.of(partition))
          .getOrDefault(partition.spec(), List.of());
    }
  }

  private record Stored(Table table, Partition partition) {
    PartitionKey key() {
      return PartitionKey.of(table, partition.spec());
    }
  }

  @Override
  public List<PartitionChange> changes() {
    Map<Long, TableName> formerNames = new HashMap<>();
    for (Entry.Key key : swap.definitions().entries().keySet()) {
      if (snapshot.entry(key).orElse(null) instanceof Table table) {
        formerNames.put(table.id(), table.name());
      }
    }
    Map<List<Object>, PartitionChange> changes = new LinkedHashMap<>();
    for (var entry : swap.definitions().partitions().entrySet()) {
      TableName table = entry.getValue().table();
      PartitionSpec spec = entry.getValue().spec();
      for (TableName name :
          List.of(table, formerNames.getOrDefault(entry.getKey().table(), table))) {
        changes.computeIfAbsent(List.of(name, spec), unused -> changeOf(name, spec).orElse(null));
      }
    }
    return List.copyOf(changes.values());
  }

  /** Compares by name, so renaming a table into place also changes that name's partitions. */
  private Optional<PartitionChange> changeOf(TableName table, PartitionSpec spec) {
    Optional<Stored> old = committed.find(table, spec);
    Optional<Stored> now = present.find(table, spec);
    String ownVersion = swap.scope().staging().id();
    boolean sameTable = old.map(Stored::key).equals(now.map(Stored::key));
    if (sameTable
        && now.filter(stored -> stored.partition().version().equals(ownVersion)).isEmpty()) {
      return Optional.empty();
    }
    List<Found> files = old.map(committed::files).orElse(List.of());
    Optional<PartitionKey> key =
        now.map(Stored::key).filter(swap.definitions().partitions()::containsKey);
    List<StoredFile> written = key.map(swap.staged()::written).orElse(List.of());
    boolean keepsFiles = key.filter(this::onlyAppends).isPresent();
    return Optional.of(
        new PartitionChange(
            table,
            spec,
            old.map(stored -> PartitionFiles.version(stored.partition(), files)).orElse(ABSENT),
            now.map(stored -> stored.partition().version()).orElse(ABSENT),
            !Found.hasRows(files),
            keepsFiles && (sameTable || old.isEmpty()),
            StoredFile.rowsOf(written),
            written.stream().map(StoredFile::name).toList()));
  }

  /** Appending to a partition that was rolled back still counts as appending. */
  private boolean onlyAppends(PartitionKey key) {
    FileDelta delta = swap.staged().of(key);
    return delta.removed().isEmpty()
        && (delta.keepsFiles() || swap.staged().carried().containsKey(key));
  }

  @Override
  public void clear(TableName table, PartitionSpec partition) {
    Stored stored = stored(table, partition);
    replace(stored, edits.rewritten(stored.partition()), Map.of());
  }

  @Override
  public void drop(TableName table, PartitionSpec partition) {
    Stored stored = stored(table, partition);
    edits.drop(stored.table(), List.of(stored.partition()), true);
    // If a later append creates the partition again, that still counts as an append.
    swap.staged().carried().put(stored.key(), Set.of());
  }

  @Override
  public boolean keeps(TableName table, PartitionSpec partition, String version) {
    return old(stored(table, partition), version).isPresent();
  }

  @Override
  public void rewind(TableName table, PartitionSpec partition, String version) {
    Stored stored = stored(table, partition);
    Versioned<KeyedPartition> old = old(stored, version).orElseThrow();
    Partition was = old.value().partition().in(stored.partition().folder());
    List<Versioned<KeyedFile>> history =
        snapshot.read(rows -> rows.files(List.of(old.value().key()), 0));
    Map<String, StoredFile> files = PartitionSwap.filesAt(history, lastSeen(old), was);
    replace(stored, was, files);
  }

  @Override
  public Optional<List<DataFile>> filesAt(
      TableName table, PartitionSpec partition, String version) {
    LocationResolver locations = swap.scope().locations();
    Optional<Versioned<KeyedPartition>> old = old(stored(table, partition), version);
    if (old.isEmpty() || !PartitionVersion.committedPart(version).equals(version)) {
      return Optional.empty();
    }
    List<Versioned<KeyedFile>> history =
        snapshot.read(rows -> rows.files(List.of(old.get().value().key()), 0));
    List<DataFile> files = new ArrayList<>();
    for (StoredFile file :
        PartitionSwap.filesAt(history, lastSeen(old.get()), old.get().value().partition())
            .values()) {
      String source = locations.locate(file.held().orElse(file.address()));
      if (!locations.volume(source).exists(source)) {
        return Optional.empty();
      }
      files.add(comparison.open().apply(new Found(file, source, "")));
    }
    return Optional.of(files);
  }

  private long lastSeen(Versioned<?> row) {
    return Math.min(row.died() - 1, snapshot.commit());
  }

  /** Finds a kept version. A script may drop and create its table, so any of that name counts. */
  private Optional<Versioned<KeyedPartition>> old(Stored stored, String version) {

    PartitionSpec spec = stored.partition().spec();
    List<PartitionKey> keys =
        snapshot.read(rows -> rows.entries(stored.table().key(), 0)).stream()
            .map(row -> (Table) row.value())
            .filter(table -> table.isPartitionedBy(spec))
            .map(table -> PartitionKey.of(table, spec))
            .distinct()
            .toList();
    long horizon = snapshot.horizon();
    String wanted = PartitionVersion.committedPart(version);
    return snapshot.read(rows -> rows.partitions(keys, horizon)).stream()
        .filter(row -> row.born() <= snapshot.commit())
        .filter(row -> row.value().partition().version().equals(wanted))
        .max(Comparator.comparingLong(Versioned::born));
  }

  @Override
  public Set<String> fileNames(TableName table, PartitionSpec partition) {
    return present.files(stored(table, partition)).stream()
        .map(found -> found.file().name())
        .collect(Collectors.toSet());
  }

  @Override
  public void removeFiles(TableName table, PartitionSpec partition, Set<String> names) {
    Stored stored = stored(table, partition);
    Map<String, StoredFile> kept = recordedFiles(stored);
    kept.values().removeIf(file -> names.contains(file.name()));
    swap(stored, edits.rewritten(stored.partition()), recordedFiles(stored), kept);
  }

  /** The files that Skep wrote. Other programs' files stay in the folder. */
  private Map<String, StoredFile> recordedFiles(Stored stored) {
    return byAddress(present.files(stored).stream().filter(found -> found.stamp().isEmpty()));
  }

  private void replace(Stored stored, Partition partition, Map<String, StoredFile> wanted) {
    swap(stored, partition, byAddress(present.files(stored).stream()), wanted);
  }

  private static Map<String, StoredFile> byAddress(Stream<Found> files) {
    Map<String, StoredFile> keyed = new LinkedHashMap<>();
    files.forEach(found -> keyed.put(found.file().address(), found.file()));
    return keyed;
  }

  private void swap(
      Stored stored,
      Partition partition,
      Map<String, StoredFile> files,
      Map<String, StoredFile> wanted) {
    swap.take(stored.table(), stored.partition(), files, wanted);
    swap.put(stored.table(), partition, files, wanted);
    Set<String> names = wanted.values().stream().map(StoredFile::name).collect(Collectors.toSet());
    swap.staged().carried().put(stored.key(), names);
  }

  @Override
  public boolean discard(TableName table, PartitionSpec partition) {
    Optional<Stored> old = committed.find(table, partition);
    Optional<Stored> now = present.find(table, partition);
    if (old.isEmpty()
        || now.isEmpty()
        || !old.get().partition().folder().equals(now.get().partition().folder())) {
      return false;
    }
    if (!old.get().key().equals(now.get().key())) {
      // The table was dropped and made again. If it is the same, and has one partition, it stays.
      if (!partition.values().isEmpty()
          || !old.get().table().definition().equals(now.get().table().definition())
          || !isRecreated(old.get().table(), now.get().table())) {
        return false;
      }
      swap.definitions().entries().remove(old.get().table().key());
      for (Stored either : List.of(old.get(), now.get())) {
        swap.definitions().wholeTables().remove(either.table().id());
      }
      forget(old.get().key());
    }
    forget(now.get().key());
    swap.staged().folders().remove(swap.scope().locations().locate(now.get().partition().folder()));
    return true;
  }

  private void forget(PartitionKey key) {
    swap.definitions().partitions().remove(key);
    swap.staged().partitions().remove(key);
  }

  /** Whether {@code old} was dropped and {@code now} was created, with neither being renamed. */
  private boolean isRecreated(Table old, Table now) {
    return snapshot.read(rows -> rows.entriesOfTable(now.id())).isEmpty()
        && swap.definitions().entries().values().stream()
            .flatMap(Optional::stream)
            .noneMatch(entry -> entry instanceof Table table && table.id() == old.id());
  }

  @Override
  public boolean isUnchanged(TableName table, PartitionSpec partition, boolean anyFiles) {
    Optional<Stored> old = committed.find(table, partition);
    Optional<Stored> now = present.find(table, partition);
    return old.isPresent()
        && now.isPresent()
        && old.get().partition().layout().equals(now.get().partition().layout())
        && comparison.same(
            now.get().table(),
            now.get().partition(),
            committed.files(old.get()),
            present.files(now.get()),
            anyFiles);
  }

  private Stored stored(TableName table, PartitionSpec partition) {
    return present.find(table, partition).orElseThrow();
  }

  @Override
  public boolean hasRowsOf(TableName table, PartitionSpec partition, String version) {
    Stored now = stored(table, partition);
    List<DataFile> files = present.files(now).stream().map(comparison.open()).toList();
    return filesAt(table, partition, version)
        .filter(
            old ->
                new FileSets(comparison.rows())
                    .same(now.table(), now.partition(), old, files, true))
        .isPresent();
  }
}

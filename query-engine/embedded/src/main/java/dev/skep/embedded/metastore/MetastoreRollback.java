package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.metastore.commit.CommitJournal;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.KeptVersions;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.embedded.warehouse.FileSets;
import dev.skep.embedded.warehouse.PartitionEdits;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.Rollback;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Undoes earlier writes within a transaction, from the versions that the journal still keeps. */
record MetastoreRollback(
    LayeredCatalog stored,
    MetastoreReader committed,
    MetastoreFormat format,
    PastVersions past,
    PartitionEdits edits,
    FileSets comparison)
    implements Rollback, KeptVersions {

  private record Found(Table table, Partition partition) {
    PartitionKey key() {
      return PartitionKey.of(table, partition.spec());
    }
  }

  private static Optional<Found> find(CatalogReader catalog, TableName name, PartitionSpec spec) {
    return catalog
        .table(name)
        .filter(table -> table.isPartitionedBy(spec))
        .flatMap(
            table -> catalog.partition(table, spec).map(partition -> new Found(table, partition)));
  }

  private Found present(TableName table, PartitionSpec spec) {
    return find(stored, table, spec).orElseThrow();
  }

  @Override
  public List<PartitionChange> changes() {
    Map<List<Object>, PartitionChange> changes = new LinkedHashMap<>();
    stored
        .changes()
        .partitions()
        .forEach(
            (key, update) -> {
              TableName former =
                  committed
                      .committed(key.table())
                      .map(owner -> owner.table().name())
                      .orElse(update.table());
              for (TableName name : List.of(update.table(), former)) {
                changes.computeIfAbsent(
                    List.of(name, update.spec()),
                    unused -> changeOf(name, update.spec()).orElse(null));
              }
            });
    return List.copyOf(changes.values());
  }

  /** Compares by name, so renaming a table into place also changes that name's partitions. */
  private Optional<PartitionChange> changeOf(TableName table, PartitionSpec spec) {
    Optional<Found> old = find(committed, table, spec);
    Optional<Found> now = find(stored, table, spec);
    boolean sameTable = old.map(Found::key).equals(now.map(Found::key));
    if (sameTable
        && now.filter(found -> found.partition().version().equals(format.scope().staging().id()))
            .isEmpty()) {
      return Optional.empty();
    }
    FolderListings listings = format.listings();
    boolean hadRows =
        old.filter(
                found ->
                    listings
                            .rows(found.table(), found.partition())
                            .orElse(
                                PartitionFile.hasRows(
                                        listings.files(found.table(), found.partition()))
                                    ? 1
                                    : 0)
                        > 0)
            .isPresent();
    List<StoredFile> written =
        now.flatMap(found -> format.written(found.key()))
            .map(TableFormat.Written::files)
            .orElse(List.of());
    boolean appends =
        now.filter(found -> format.folders().rowEdit(found.table(), found.partition()).onlyAppends)
            .isPresent();
    return Optional.of(
        new PartitionChange(
            table,
            spec,
            old.map(found -> listings.version(found.table(), found.partition()))
                .orElse(PartitionChange.ABSENT),
            now.map(found -> format.folders().version(found.table(), found.partition()))
                .orElse(PartitionChange.ABSENT),
            !hadRows,
            appends && (sameTable || old.isEmpty()),
            StoredFile.rowsOf(written),
            written.stream().map(StoredFile::name).toList()));
  }

  @Override
  public void clear(TableName table, PartitionSpec partition) {
    Found found = present(table, partition);
    rolledBack(found, edits.rewritten(found.partition())).clear();
  }

  @Override
  public void drop(TableName table, PartitionSpec partition) {
    Found found = present(table, partition);
    if (partition.values().isEmpty()) {
      clear(table, partition);
      return;
    }
    edits.drop(found.table(), List.of(found.partition()), true);
    noteRollback(found);
  }

  @Override
  public boolean keeps(TableName table, PartitionSpec partition, String version) {
    Found found = present(table, partition);
    return past.replacing(found.table(), found.partition(), version).isPresent();
  }

  @Override
  public void rewind(TableName table, PartitionSpec partition, String version) {
    Found found = present(table, partition);
    CommitJournal.PastChange change =
        past.replacing(found.table(), found.partition(), version).orElseThrow();
    Partition was =
        past.partitionBefore(
                found.table(), committed.object(found.table().key()).orElseThrow(), change)
            .in(found.partition().folder());
    rolledBack(found, was);
    past.bringBack(found.table(), was, change);
  }

  @Override
  public Optional<List<DataFile>> filesAt(
      TableName table, PartitionSpec partition, String version) {
    Found found = present(table, partition);
    return past.replacing(found.table(), found.partition(), version)
        .map(
            change ->
                past.find(
                    change,
                    past.partitionBefore(
                        found.table(),
                        committed.object(found.table().key()).orElseThrow(),
                        change)))
        .map(files -> files.stream().map(file -> format.open(file.orElseThrow())).toList());
  }

  @Override
  public Set<String> fileNames(TableName table, PartitionSpec partition) {
    Found found = present(table, partition);
    return format.folders().files(found.table(), found.partition()).stream()
        .map(PartitionFile::name)
        .collect(Collectors.toSet());
  }

  @Override
  public void removeFiles(TableName table, PartitionSpec partition, Set<String> names) {
    Found found = present(table, partition);
    rolledBack(found, edits.rewritten(found.partition())).remove(names);
  }

  /** Gives a partition a new state, and returns the edit of its folder. */
  private FolderEdit rolledBack(Found found, Partition partition) {
    // The commit then checks that the files are still those that the rollback was planned on.
    format.listings().load(found.table(), List.of(found.partition()));
    stored.changes().put(found.table(), partition, false);
    noteRollback(found);
    return format.folders().edit(found.table(), partition.folder());
  }

  /** What is appended to a partition that was rolled back still counts as an append. */
  private void noteRollback(Found found) {
    StagedFolders.RowEdit rows = format.folders().rowEdit(found.table(), found.partition());
    rows.rolledBack = true;
    rows.replacedRows = true;
    rows.onlyAppends = true;
  }

  @Override
  public boolean discard(TableName table, PartitionSpec partition) {
    Optional<Found> old = find(committed, table, partition);
    Optional<Found> now = find(stored, table, partition);
    if (old.isEmpty()
        || now.isEmpty()
        || !old.get().key().equals(now.get().key())
        || !old.get().partition().folder().equals(now.get().partition().folder())) {
      return false;
    }
    stored.changes().partitions().remove(now.get().key());
    format.folders().rowEdits.remove(now.get().key());
    format.folders().edits.remove(format.listings().locate(now.get().partition().folder()));
    return true;
  }

  @Override
  public boolean isUnchanged(TableName table, PartitionSpec partition, boolean anyFiles) {
    Found old = find(committed, table, partition).orElse(null);
    Found now = find(stored, table, partition).orElse(null);
    if (old == null || now == null || !old.partition().layout().equals(now.partition().layout())) {
      return false;
    }
    List<DataFile> before =
        format.listings().files(old.table(), old.partition()).stream().map(format::open).toList();
    List<DataFile> after =
        format.folders().files(now.table(), now.partition()).stream().map(format::open).toList();
    OptionalLong hadRows = format.listings().rows(old.table(), old.partition());
    OptionalLong hasRows =
        StoredFile.rowsOf(
            format.folders().files(now.table(), now.partition()).stream()
                .map(PartitionFile::file)
                .toList());
    // The counts spare reading the old files in the usual case.
    return (hadRows.isEmpty() || hasRows.isEmpty() || hadRows.equals(hasRows))
        && comparison.same(now.table(), now.partition(), before, after, anyFiles);
  }

  @Override
  public boolean hasRowsOf(TableName table, PartitionSpec partition, String version) {
    Found now = present(table, partition);
    List<DataFile> files =
        format.folders().files(now.table(), now.partition()).stream().map(format::open).toList();
    return keeps(table, partition, version)
        && filesAt(table, partition, version)
            .filter(old -> comparison.same(now.table(), now.partition(), old, files, true))
            .isPresent();
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.acid.AcidScan;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.metastore.mapping.ForeignTables;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.EngineException;
import dev.skep.formats.AcidPaths;
import dev.skep.formats.io.FileEntry;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Hive's table format as other engines see it: a partition is the files in its folder, and all of
 * them are read under the partition's layout.
 */
record MetastoreFormat(
    TransactionScope scope, CatalogChanges changes, FolderListings listings, StagedFolders folders)
    implements TableFormat {

  @Override
  public Map<PartitionSpec, List<DataFile>> scan(Table table, List<Partition> partitions) {
    folders.load(table, partitions);
    Map<PartitionSpec, List<DataFile>> files = new LinkedHashMap<>();
    partitions.forEach(partition -> files.put(partition.spec(), scan(table, partition)));
    return files;
  }

  private List<DataFile> scan(Table table, Partition partition) {
    List<PartitionFile> files = folders.files(table, partition);
    boolean listed = !table.definition().temporary() && !folders.isEmptied(partition.folder());
    List<String> writeFolders = listed ? listings.of(table, partition).writeFolders() : List.of();
    if (writeFolders.isEmpty()) {
      for (PartitionFile file : files) {
        if (file.name().contains("/") && AcidPaths.matches(file.name())) {
          throw AcidScan.misplaced(file.source().location());
        }
      }
      return files.stream().map(this::open).toList();
    }
    String location = listings.locate(partition.folder());
    Map<String, DataFile> listing = new HashMap<>();
    files.forEach(file -> listing.put(file.name(), open(file)));
    for (String name : writeFolders) {
      StoredFile folder = StoredFile.foreign(location, name + "/", 0, partition.layout());
      listing.put(
          folder.name(),
          open(new PartitionFile(folder, new FileEntry(location + "/" + name, true, 0))));
    }
    return new AcidScan(
            scope.locations().volume(location),
            location,
            listing,
            listings.validWrites(table, partition))
        .files();
  }

  DataFile open(PartitionFile file) {
    StoredFile stored = file.file();
    FileEntry source = file.source();
    return new DataFile(
        source.location(),
        source.version(),
        scope.locations().uri(stored.address()),
        stored.bytes(),
        stored.rows(),
        stored.note(),
        stored.layout(),
        scope.fetcher(source));
  }

  @Override
  public List<Summary> summarize(Table table, List<Partition> partitions) {
    folders.load(table, partitions);
    return partitions.stream()
        .map(
            each ->
                new Summary(
                    folders.version(table, each),
                    folders.files(table, each).stream().map(file -> file.file().bytes()).toList()))
        .toList();
  }

  @Override
  public void stage(Table table, List<PartitionWrite> writes) {
    if (!table.definition().temporary()) {
      folders.refuse(table, ForeignTables::unwritable);
    }
    folders.load(
        table,
        writes.stream()
            .filter(write -> write.files().removesAll() || !write.files().removed().isEmpty())
            .flatMap(write -> write.previous().stream())
            .toList());
    for (PartitionWrite write : writes) {
      scope.caller().checkpoint();
      Partition partition = write.partition();
      FileChange change = write.files();
      List<PartitionFile> added =
          change.added().stream().map(file -> staged(table, partition, file)).toList();
      List<PartitionFile> removed = removedBy(table, write);
      if (table.definition().temporary()) {
        List<PartitionFile> files = new ArrayList<>(folders.files(table, partition));
        files.removeAll(removed);
        files.addAll(added);
        folders.setTemporaryFiles(
            table, partition, files.stream().map(PartitionFile::file).toList());
        continue;
      }
      FolderEdit edit = folders.edit(table, partition.folder());
      StagedFolders.RowEdit rows = folders.rowEdit(table, partition);
      rows.replacedRows |=
          PartitionFile.hasRows(
              removed.stream().filter(file -> !edit.written.contains(file)).toList());
      rows.onlyAppends &= !change.removesAll() && removed.isEmpty();
      rows.rolledBack &= !change.removesAll();
      if (change.removesAll()) {
        edit.clear();
      } else {
        followLayout(table, partition, added);
        edit.remove(removed.stream().map(PartitionFile::name).collect(Collectors.toSet()));
      }
      edit.add(added);
    }
  }

  /** Skipping a scanned file that has gone could double its rows. */
  private List<PartitionFile> removedBy(Table table, PartitionWrite write) {
    FileChange change = write.files();
    if (write.previous().isEmpty() || (!change.removesAll() && change.removed().isEmpty())) {
      return List.of();
    }
    List<PartitionFile> present = folders.files(table, write.previous().get());
    if (change.removesAll()) {
      return present;
    }
    Map<String, PartitionFile> byLocation = new HashMap<>();
    present.forEach(file -> byLocation.put(open(file).location(), file));
    return change.removed().stream()
        .map(
            file ->
                Optional.ofNullable(byLocation.get(file.location()))
                    .orElseThrow(
                        () ->
                            new EngineException(
                                EngineException.Kind.PLATFORM,
                                file.location()
                                    + " was changed or removed after it was read. Run the statement again.",
                                null)))
        .toList();
  }

  /** New files have the table's layout, and other engines read them under the partition's. */
  private void followLayout(Table table, Partition partition, List<PartitionFile> added) {
    FileLayout own = partition.layout();
    FileLayout wanted = table.definition().layout();
    List<Column> columns = own.columns().stream().map(TableColumn::column).toList();
    List<Column> present = table.definition().schema().columns();
    boolean sameFormat =
        own.format().equals(wanted.format()) && own.bucketing().equals(wanted.bucketing());
    if (added.isEmpty() || (sameFormat && columns.equals(present))) {
      return;
    }
    boolean extended =
        sameFormat && columns.equals(present.subList(0, Math.min(columns.size(), present.size())));
    if (!extended && !folders.files(table, partition).isEmpty()) {
      throw scope.error(
          HiveQlException.Code.UNSUPPORTED,
          "The partition %s of %s has other columns or another format than its table, so added rows would be misread. Rewrite it with INSERT OVERWRITE first."
              .formatted(partition.spec(), table.name()));
    }
    changes.put(table, partition.under(wanted), true);
  }

  private PartitionFile staged(Table table, Partition partition, StagedFile file) {
    Optional<String> held =
        table.definition().temporary()
            ? Optional.of(scope.temporary().hold(file.path(), file.name()))
            : Optional.empty();
    long bytes = scope.locations().disk().entry(file.path()).bytes();
    StoredFile stored =
        new StoredFile(
            LocationResolver.addressOf(partition.folder()),
            UniqueIds.uniqueName(file.name()),
            held,
            bytes,
            file.rows(),
            file.note(),
            table.definition().layout());
    return new PartitionFile(
        stored, new FileEntry(held.orElse(file.path().toString()), false, bytes));
  }

  @Override
  public Optional<Written> written(PartitionKey key) {
    StagedFolders.RowEdit rows = folders.rowEdits.getOrDefault(key, new StagedFolders.RowEdit());
    List<StoredFile> files =
        Optional.ofNullable(changes.partitions().get(key))
            .flatMap(CatalogChanges.PartitionUpdate::partition)
            .flatMap(partition -> folders.find(partition.folder()))
            .map(edit -> edit.written.stream().map(PartitionFile::file).toList())
            .orElse(List.of());
    return files.isEmpty() && rows.rolledBack
        ? Optional.empty()
        : Optional.of(new Written(files, rows.replacedRows));
  }
}

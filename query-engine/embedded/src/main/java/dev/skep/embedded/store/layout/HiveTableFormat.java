package dev.skep.embedded.store.layout;

import dev.skep.embedded.acid.AcidScan;
import dev.skep.embedded.acid.ValidWriteIds;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.store.layout.FileChanges.FileDelta;
import dev.skep.embedded.store.layout.PartitionFiles.Found;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.EngineException;
import dev.skep.formats.AcidPaths;
import dev.skep.formats.io.FileEntry;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Hive's table format: a partition is the files of one folder. In a transactional table's folder,
 * which is only read, {@link AcidScan} chooses the files and their deletes.
 */
public final class HiveTableFormat implements TableFormat {
  private final TransactionScope scope;
  private final LocationResolver locations;
  private final HiveFolders folders;

  public HiveTableFormat(HiveFolders folders) {
    this.scope = folders.scope();
    this.locations = scope.locations();
    this.folders = folders;
  }

  @Override
  public Map<PartitionSpec, List<DataFile>> scan(Table table, List<Partition> partitions) {
    Map<PartitionSpec, List<Found>> found = folders.partitionFiles().of(table, partitions);
    Map<PartitionSpec, List<DataFile>> files = new LinkedHashMap<>();
    for (Partition partition : partitions) {
      files.put(
          partition.spec(),
          scan(table, partition, found.getOrDefault(partition.spec(), List.of())));
    }
    return files;
  }

  private List<DataFile> scan(Table table, Partition partition, List<Found> files) {
    if (files.stream().noneMatch(Found::isWriteFolder)) {
      return files.stream().map(this::open).toList();
    }
    Map<String, DataFile> listing = new HashMap<>();
    files.forEach(found -> listing.put(found.file().name(), dataFile(found)));
    String location = locations.locate(partition.folder());
    Optional<ValidWriteIds> writes = ValidWriteIds.of(table.definition().properties());
    return new AcidScan(locations.volume(location), location, listing, writes).files();
  }

  @Override
  public List<Summary> summarize(Table table, List<Partition> partitions) {
    Map<PartitionSpec, List<Found>> found = folders.partitionFiles().of(table, partitions);
    List<Summary> summaries = new ArrayList<>();
    for (Partition partition : partitions) {
      List<Found> files = found.getOrDefault(partition.spec(), List.of());
      List<Long> sizes =
          files.stream()
              .filter(each -> !each.isWriteFolder())
              .map(each -> each.file().bytes())
              .toList();
      summaries.add(new Summary(PartitionFiles.version(partition, files), sizes));
    }
    return summaries;
  }

  @Override
  public void stage(Table table, List<PartitionWrite> writes) {
    writes.forEach(write -> folders.refuseTransactional(table, write.partition().folder()));
    List<Partition> losingFiles =
        writes.stream()
            .filter(write -> write.files().removesAll() || !write.files().removed().isEmpty())
            .flatMap(write -> write.previous().stream())
            .toList();
    Map<PartitionSpec, List<Found>> before = folders.partitionFiles().of(table, losingFiles);
    for (PartitionWrite write : writes) {
      scope.caller().checkpoint();
      Partition partition = write.partition();
      Partition old = write.previous().orElse(partition);
      List<Found> present = before.getOrDefault(partition.spec(), List.of());
      List<StoredFile> added =
          write.files().added().stream().map(file -> hold(table, partition, file)).toList();
      if (write.files().removesAll()) {
        folders.record(table, partition, FileDelta.only(added, Found.hasRows(present)));
        folders.clear(table, old);
      } else {
        List<Found> removed = select(write.files().removed(), present);
        Set<String> names =
            removed.stream().map(found -> found.file().name()).collect(Collectors.toSet());
        folders.record(table, partition, new FileDelta(true, names, added, Found.hasRows(removed)));
        if (!names.isEmpty()) {
          folders.removeAny(table, old, names);
        }
      }
      folders.fill(table, partition.folder(), added);
    }
  }

  @Override
  public Optional<Written> written(PartitionKey partition) {
    FileChanges changes = folders.changes();
    List<StoredFile> files = changes.written(partition);
    return files.isEmpty() && changes.carried().containsKey(partition)
        ? Optional.empty()
        : Optional.of(new Written(files, changes.of(partition).replacedRows()));
  }

  /** Makes a file ready to be read. */
  public DataFile open(Found found) {
    String name = found.file().name();
    if (name.contains("/") && AcidPaths.matches(name)) {
      throw AcidScan.misplaced(locations.locate(found.file().address()));
    }
    return dataFile(found);
  }

  private DataFile dataFile(Found found) {
    StoredFile file = found.file();
    // Skep never changes a file of its own, so only other programs' files need a stamp.
    String version = found.stamp().isEmpty() ? Long.toString(file.bytes()) : found.stamp();
    return new DataFile(
        found.source(),
        version,
        locations.uri(file.address()),
        file.bytes(),
        file.rows(),
        file.note(),
        file.layout(),
        scope.fetcher(found.source(), found.listed()));
  }

  /** Finds scanned files among a partition's present ones. Skipping one could double its rows. */
  private List<Found> select(List<DataFile> scanned, List<Found> present) {
    Map<String, Found> byLocation = new HashMap<>();
    present.forEach(found -> byLocation.put(locations.uri(found.file().address()), found));
    List<Found> selected = new ArrayList<>();
    for (DataFile file : scanned) {
      Found found = byLocation.get(file.location());
      if (found == null || found.file().bytes() != file.bytes()) {
        throw new EngineException(
            EngineException.Kind.PLATFORM,
            file.location() + " was changed or removed after it was read. Run the statement again.",
            null);
      }
      selected.add(found);
    }
    return selected;
  }

  private StoredFile hold(Table table, Partition partition, StagedFile file) {
    String held =
        partition.folder().kind() == Folder.Kind.TEMPORARY
            ? scope.temporary().hold(file.path(), file.name())
            : scope.staging().hold(file.path().toString(), file.name());
    FileEntry entry = locations.disk().entry(file.path());
    return new StoredFile(
        LocationResolver.addressOf(partition.folder()),
        UniqueIds.uniqueName(file.name()),
        Optional.of(held),
        entry.bytes(),
        file.rows(),
        file.note().with(file.note().bounds().ofVersion(entry.modifiedMillis())),
        table.definition().layout());
  }
}

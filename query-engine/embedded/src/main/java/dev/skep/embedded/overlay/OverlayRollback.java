package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.KeptVersions;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.embedded.warehouse.PartitionEdits;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.Rollback;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Undoes writes in an overlay. The overlay's own partitions have their own history. An inherited
 * one is undone by taking the wanted files from the base, whose history is only read.
 */
record OverlayRollback(OverlayBackend backend, Rollback own, PartitionEdits edits)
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
    return find(backend.stored(), table, spec).orElseThrow();
  }

  private boolean isOwn(Found found) {
    return backend.files().source(found.key()).isEmpty()
        && found.partition().folder().kind() != Folder.Kind.LOCATION;
  }

  /** Whether the overlay had written all that this transaction replaces in a partition. */
  private boolean wasOwn(TableName table, PartitionSpec spec) {
    return find(backend.committed(), table, spec)
        .filter(
            old ->
                !backend.files().isDetached(old.key())
                    && backend.committed().source(old.key()).isEmpty()
                    && old.partition().folder().kind() != Folder.Kind.LOCATION)
        .isPresent();
  }

  @Override
  public List<PartitionChange> changes() {
    Map<List<Object>, PartitionChange> mine = new LinkedHashMap<>();
    own.changes().forEach(change -> mine.put(List.of(change.table(), change.partition()), change));
    Set<List<Object>> places = new LinkedHashSet<>(mine.keySet());
    backend
        .stored()
        .changes()
        .partitions()
        .values()
        .forEach(update -> places.add(List.of(update.table(), update.spec())));
    List<PartitionChange> changes = new ArrayList<>();
    for (List<Object> place : places) {
      changeOf(
              (TableName) place.get(0),
              (PartitionSpec) place.get(1),
              Optional.ofNullable(mine.get(place)))
          .ifPresent(changes::add);
    }
    return changes;
  }

  /** Corrects the own catalog's view of a change, which knows nothing of the base's rows. */
  private Optional<PartitionChange> changeOf(
      TableName table, PartitionSpec spec, Optional<PartitionChange> mine) {
    Optional<Found> old = find(backend.committed(), table, spec);
    Optional<Found> now = find(backend.stored(), table, spec);
    if (old.isEmpty() && now.isEmpty()) {
      return Optional.empty();
    }
    boolean sameTable = old.map(Found::key).equals(now.map(Found::key));
    if (sameTable
        && !now.orElseThrow().partition().version().equals(backend.scope().staging().id())) {
      return Optional.empty();
    }
    Optional<TableFormat.Summary> inherited =
        old.flatMap(found -> backend.committed().source(found.key()))
            .map(
                source ->
                    backend
                        .base()
                        .format()
                        .summarize(source.table(), List.of(source.partition()))
                        .get(0));
    Optional<PartitionChange> known = mine.filter(change -> old.isPresent() && inherited.isEmpty());
    List<StoredFile> written =
        now.flatMap(found -> backend.files().written(found.key()))
            .map(TableFormat.Written::files)
            .orElse(List.of());
    return Optional.of(
        new PartitionChange(
            table,
            spec,
            inherited
                .map(TableFormat.Summary::version)
                .or(() -> known.map(PartitionChange::before))
                .orElse(PartitionChange.ABSENT),
            now.map(found -> found.partition().version()).orElse(PartitionChange.ABSENT),
            inherited
                .map(summary -> !OverlayFiles.hasBytes(summary))
                .or(() -> known.map(PartitionChange::wasEmpty))
                .orElse(true),
            mine.filter(PartitionChange::appends).isPresent() && (sameTable || old.isEmpty()),
            StoredFile.rowsOf(written),
            written.stream().map(StoredFile::name).toList()));
  }

  @Override
  public void clear(TableName table, PartitionSpec partition) {
    Found found = present(table, partition);
    if (isOwn(found)) {
      own.clear(table, partition);
    } else {
      replace(found, edits.rewritten(found.partition()), List.of());
    }
  }

  @Override
  public void drop(TableName table, PartitionSpec partition) {
    Found found = present(table, partition);
    if (isOwn(found)) {
      own.drop(table, partition);
    } else {
      edits.drop(found.table(), List.of(found.partition()), true);
    }
  }

  @Override
  public boolean keeps(TableName table, PartitionSpec partition, String version) {
    return ownKeeps(table, partition, version) || inBase(table, partition, version).isPresent();
  }

  private boolean ownKeeps(TableName table, PartitionSpec partition, String version) {
    return isOwn(present(table, partition)) && own.keeps(table, partition, version);
  }

  @Override
  public void rewind(TableName table, PartitionSpec partition, String version) {
    if (ownKeeps(table, partition, version)) {
      own.rewind(table, partition, version);
      return;
    }
    Found found = present(table, partition);
    Partition now = found.partition();
    Partition then =
        new Partition(
            partition,
            now.folder(),
            now.layout(),
            PartitionVersion.committedPart(version),
            now.author());
    replace(found, then, inBase(table, partition, version).orElseThrow());
  }

  @Override
  public Optional<List<DataFile>> filesAt(
      TableName table, PartitionSpec partition, String version) {
    return ownKeeps(table, partition, version) && own instanceof KeptVersions kept
        ? kept.filesAt(table, partition, version)
        : inBase(table, partition, version);
  }

  private Optional<List<DataFile>> inBase(TableName table, PartitionSpec spec, String version) {
    return backend
        .stored()
        .table(table)
        .flatMap(backend.committed()::inheritsFrom)
        .flatMap(theirs -> backend.baseFilesAt(theirs, spec, version));
  }

  /** A file that was taken from the base also goes by the name that it has there. */
  @Override
  public Set<String> fileNames(TableName table, PartitionSpec partition) {
    Set<String> names = new HashSet<>();
    for (DataFile file : filesOf(present(table, partition))) {
      names.addAll(UniqueIds.namesOf(file.name()));
    }
    return names;
  }

  @Override
  public void removeFiles(TableName table, PartitionSpec partition, Set<String> names) {
    Found found = present(table, partition);
    Map<Boolean, List<DataFile>> stays =
        filesOf(found).stream()
            .collect(
                Collectors.partitioningBy(
                    file -> Collections.disjoint(names, UniqueIds.namesOf(file.name()))));
    if (isOwn(found)) {
      Set<String> leaving =
          stays.getOrDefault(false, List.of()).stream()
              .map(DataFile::name)
              .collect(Collectors.toSet());
      own.removeFiles(table, partition, leaving);
      if (!names.containsAll(leaving)) {
        // The base's rows go, so the write must be published even if it gives the same rows.
        backend.files().detach(found.table(), found.partition(), true);
      }
    } else {
      replace(found, edits.rewritten(found.partition()), stays.getOrDefault(true, List.of()));
    }
  }

  private List<DataFile> filesOf(Found found) {
    return backend
        .files()
        .files(found.table(), List.of(found.partition()))
        .getOrDefault(found.partition().spec(), List.of());
  }

  private void replace(Found found, Partition partition, List<DataFile> files) {
    Table table = found.table();
    if (isOwn(found)) {
      own.clear(table.name(), partition.spec());
    }
    backend.files().detach(table, found.partition(), true);
    backend
        .files()
        .take(table, partition.in(backend.files().folderToWrite(table, partition)), files);
  }

  @Override
  public boolean discard(TableName table, PartitionSpec partition) {
    return wasOwn(table, partition) && own.discard(table, partition);
  }

  @Override
  public boolean isUnchanged(TableName table, PartitionSpec partition, boolean anyFiles) {
    return wasOwn(table, partition) && own.isUnchanged(table, partition, anyFiles);
  }

  @Override
  public boolean hasRowsOf(TableName table, PartitionSpec partition, String version) {
    return ownKeeps(table, partition, version) && own.hasRowsOf(table, partition, version);
  }
}

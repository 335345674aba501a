package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.CommitJournal;
import dev.skep.embedded.metastore.commit.CommitJournal.PastChange;
import dev.skep.embedded.metastore.commit.ObjectChange.RowChange;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.embedded.metastore.mapping.PartitionMapping;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.EngineException;
import dev.skep.formats.io.FileEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Brings back the files that a partition had before a commit, from its folder and those set aside.
 */
record PastVersions(
    TransactionScope scope, CommitJournal journal, MetastoreReader reader, StagedFolders folders) {

  /**
   * The last commit that replaced this version of a partition, if all its files are still there.
   */
  Optional<PastChange> replacing(Table table, Partition partition, String version) {
    ObjectName name =
        reader
            .object(PartitionKey.of(table, partition.spec()))
            .map(MetastoreObject::name)
            .orElse(ObjectName.of(table.name(), partition.spec()));
    return journal.changesOf(name).stream()
        .filter(past -> reader.object(table.key()).isPresent())
        .filter(
            past ->
                past.change().before().isPresent()
                    && past.change()
                        .rows()
                        .filter(rows -> rows.from().equals(version) && rows.files().isPresent())
                        .isPresent())
        .reduce((earlier, later) -> later)
        .filter(
            past ->
                fits(table, past) && find(past, partition).stream().allMatch(Optional::isPresent));
  }

  /** The partition as it was before a change. {@code owner} is the table's object, then or now. */
  Partition partitionBefore(Table table, MetastoreObject owner, PastChange past) {
    MetastoreObject before = past.change().before().orElseThrow();
    Partition was = new PartitionMapping(owner, reader.tableOf(owner)).partition(before);
    return before.name().isPartition() ? was : was.under(table.definition().layout());
  }

  /** An unpartitioned table reads all its files in its present format. */
  private boolean fits(Table table, PastChange past) {
    return past.change()
        .before()
        .filter(
            before ->
                before.name().isTable()
                    && !reader
                        .tableOf(before)
                        .definition()
                        .format()
                        .equals(table.definition().format()))
        .isEmpty();
  }

  /** Leaves a partition's folder with the files that it had before a change. */
  void bringBack(Table table, Partition partition, PastChange past) {
    RowChange rows = past.change().rows().orElseThrow();
    List<FileStamp> stamps = rows.files().orElseThrow();
    List<Optional<PartitionFile>> files = find(past, partition);
    int missing = files.indexOf(Optional.<PartitionFile>empty());
    if (missing >= 0) {
      throw new EngineException(
          EngineException.Kind.DATA,
          "The old version of %s cannot be restored: %s/%s is gone."
              .formatted(table.name(), rows.folder(), stamps.get(missing).name()),
          null);
    }
    if (!stamps.isEmpty() && !fits(table, past)) {
      throw new EngineException(
          EngineException.Kind.DATA,
          "The old version of "
              + table.name()
              + " cannot be restored: its files are in another format than the table has now.",
          null);
    }
    OptionalLong count =
        past.change()
            .before()
            .map(before -> WriteMarks.rows(before, stamps))
            .orElse(OptionalLong.empty());
    folders
        .edit(table, partition.folder())
        .carry(
            files.stream().map(Optional::orElseThrow).toList(),
            stamps.isEmpty() ? OptionalLong.of(0) : count,
            Optional.of(rows.from()));
  }

  /** The files from before a change, each empty if it is gone. */
  List<Optional<PartitionFile>> find(PastChange past, Partition partition) {
    RowChange rows = past.change().rows().orElseThrow();
    Volume volume = scope.locations().volume(rows.folder());
    Map<FileStamp, FileEntry> present = new HashMap<>();
    volume
        .files(rows.folder())
        .forEach(listed -> present.put(FileStamp.of(listed), listed.entry()));
    Map<FileStamp, String> replaced = journal.replacedFiles(rows.folder(), past.commit());
    String address = LocationResolver.addressOf(partition.folder());
    List<Optional<PartitionFile>> files = new ArrayList<>();
    for (FileStamp stamp : rows.files().orElseThrow()) {
      Optional<FileEntry> source =
          Optional.ofNullable(present.get(stamp))
              .or(
                  () ->
                      Optional.ofNullable(replaced.get(stamp))
                          .flatMap(kept -> volume.entries(kept).stream().findFirst()));
      files.add(
          source.map(
              entry ->
                  new PartitionFile(
                      StoredFile.foreign(address, stamp.name(), stamp.bytes(), partition.layout()),
                      entry)));
    }
    return files;
  }
}

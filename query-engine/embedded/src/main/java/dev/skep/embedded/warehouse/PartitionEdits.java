package dev.skep.embedded.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.store.Migration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Checks and records a transaction's changes to partitions, and has their files follow. */
public final class PartitionEdits {
  private static final int LONGEST_FOLDER_NAME_BYTES = 255;

  private final TransactionScope scope;
  private final CatalogView view;
  private final TransactionBackend backend;
  private long count;

  PartitionEdits(TransactionScope scope, CatalogView view, TransactionBackend backend) {
    this.scope = scope;
    this.view = view;
    this.backend = backend;
  }

  /** The number of changes so far. */
  long count() {
    return count;
  }

  /** A new partition with this transaction's version, in its usual folder. */
  Partition fresh(Table table, PartitionSpec spec) {
    String key = PartitionKey.of(table, spec).values();
    if (key.codePointCount(0, key.length()) > Migration.LONG_KEY_LENGTH) {
      throw tooLong(
          spec, "its values together exceed " + Migration.LONG_KEY_LENGTH + " characters");
    }
    for (String level : spec.path().split("/")) {
      if (level.getBytes(UTF_8).length > LONGEST_FOLDER_NAME_BYTES) {
        throw tooLong(
            spec, "a folder's name takes " + LONGEST_FOLDER_NAME_BYTES + " bytes at most");
      }
    }
    Folder folder = table.folder().child(spec.path());
    FileLayout layout = table.definition().layout();
    return new Partition(spec, folder, layout, scope.staging().id(), scope.caller().author());
  }

  /** The same partition with this transaction's version. */
  public Partition rewritten(Partition old) {
    return new Partition(
        old.spec(), old.folder(), old.layout(), scope.staging().id(), scope.caller().author());
  }

  /** Adds a partition, or changes its definition. It keeps its files. */
  void put(Table table, Partition partition) {
    changing(table).put(table, partition, false);
    backend.folders().create(table, partition.folder());
  }

  /** Creates the partitions that are missing. */
  void write(Table table, Map<PartitionSpec, FileChange> changes) {
    Map<PartitionKey, Partition> existing = view.layerOf(table).partitions(table, changes.keySet());
    List<TableFormat.PartitionWrite> writes = new ArrayList<>();
    for (var entry : changes.entrySet()) {
      scope.caller().checkpoint();
      PartitionSpec spec = entry.getKey();
      FileChange change = entry.getValue();
      Partition previous = existing.get(PartitionKey.of(table, spec));
      Partition fresh = fresh(table, spec);
      Partition old = previous == null ? fresh : previous;
      Folder folder = backend.folders().folderToWrite(table, old);
      requireWritable(table, folder);
      // Only a partition that loses all its files takes on the table's present layout.
      Partition partition = (change.removesAll() ? fresh : rewritten(old)).in(folder);
      writes.add(new TableFormat.PartitionWrite(Optional.ofNullable(previous), partition, change));
    }
    // Removing single files is valid only if no other transaction has written the partition since.
    writes.forEach(
        write -> changing(table).put(table, write.partition(), write.files().removed().isEmpty()));
    backend.format().stage(table, writes);
  }

  /** Drops partitions. Their files go too only if the table {@code ownsFiles}. */
  public void drop(Table table, List<Partition> partitions, boolean ownsFiles) {
    partitions.forEach(partition -> changing(table).drop(table, partition.spec()));
    backend.folders().drop(table, partitions, ownsFiles);
  }

  /** Gives partitions other values or folders, and takes their files along. */
  void move(Table from, Table to, List<Partition> partitions, UnaryOperator<Partition> moved) {
    Map<Partition, Partition> moves = new LinkedHashMap<>();
    for (Partition old : partitions) {
      Partition partition = moved.apply(old);
      changing(from).drop(from, old.spec());
      changing(to).put(to, partition, false);
      if (!partition.folder().equals(old.folder())) {
        requireWritable(from, old.folder());
        requireWritable(to, partition.folder());
      }
      moves.put(old, partition);
    }
    backend.folders().move(from, to, moves);
  }

  /** Points a partition at another folder. The files of both folders stay where they are. */
  void relocate(Table table, Partition partition, Folder folder) {
    Partition relocated = rewritten(partition).in(folder);
    changing(table).put(table, relocated, false);
    backend.folders().relocate(table, relocated);
  }

  private CatalogChanges changing(Table table) {
    count++;
    return view.layerOf(table).changes();
  }

  private void requireWritable(Table table, Folder folder) {
    if (folder.kind() != Folder.Kind.LOCATION) {
      return;
    }
    String location = scope.locations().locate(folder);
    if (!Locations.isRemote(location) && Files.isRegularFile(Path.of(location))) {
      throw scope.error(
          Code.INVALID,
          "The LOCATION " + location + " is a file, so it cannot be written. Name its folder.");
    }
    Optional<String> objection = backend.rules().objection(table, folder);
    if (objection.isPresent()) {
      throw scope.error(
          Code.INVALID,
          "The LOCATION " + location + " can only be read: it " + objection.get() + ".");
    }
  }

  private HiveQlException tooLong(PartitionSpec spec, String why) {
    String path = spec.path();
    String start = path.substring(0, path.offsetByCodePoints(0, 60));
    return scope.error(
        Code.LIMIT_EXCEEDED,
        "The partition " + start + "... is too long: " + why + ". Partition by a shorter value.");
  }
}

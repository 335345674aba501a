package dev.skep.embedded.commit;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.StoredFile;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a transaction lays over its snapshot. An absent value is something dropped. */
final class Changes {
  /**
   * The net change to a partition's rows in the catalog.
   *
   * @param keepsFiles whether the files that the catalog has for it stay its files
   * @param onlyWrites whether it would be the same change after another's write to it
   * @param replacedRows whether any row that it held is gone
   */
  record PartitionChange(
      TableName table,
      PartitionSpec spec,
      Optional<Partition> partition,
      boolean keepsFiles,
      List<StoredFile> added,
      boolean onlyWrites,
      boolean replacedRows) {
    /** This change and then a later one. */
    PartitionChange then(PartitionChange later) {
      List<StoredFile> files = new ArrayList<>(later.keepsFiles ? added : List.of());
      files.addAll(later.added);
      return new PartitionChange(
          later.table,
          later.spec,
          later.partition,
          keepsFiles && later.keepsFiles,
          files,
          onlyWrites && later.onlyWrites,
          replacedRows || (keepsFiles && later.replacedRows));
    }
  }

  /** A partition that had a folder. */
  record Owner(TableName table, PartitionKey key, Partition partition) {}

  /**
   * The net change to what is in a folder. It is apart from the partition's because a folder can
   * outlive its partition, and pass from one table to another.
   */
  static final class FolderChange {
    Folder folder;
    long table;

    /** The partition in whose history the files that go are kept. */
    @Nullable Owner formerOwner;

    /** Whether every file goes, or only those {@link #removed}. */
    boolean cleared;

    final Set<String> removed = new HashSet<>();
    final List<StoredFile> added = new ArrayList<>();

    /** If the folder itself is to go once it is empty: the address where that stops. */
    @Nullable String pruneBelow;

    FolderChange(Folder folder, long table) {
      this.folder = folder;
      this.table = table;
    }

    boolean removes(String name) {
      return cleared || removed.contains(name);
    }
  }

  final Map<Entry.Key, Optional<Entry>> entries = new LinkedHashMap<>();
  final NavigableMap<PartitionKey, PartitionChange> partitions = new TreeMap<>();

  /**
   * For a partition that was rolled back: the names of those files in its change that an earlier
   * transaction wrote.
   */
  final Map<PartitionKey, Set<String>> carried = new HashMap<>();

  /** By location. */
  final Map<String, FolderChange> folders = new LinkedHashMap<>();

  /** The tables whose change, such as a drop, reckons with every partition. */
  final Set<Long> wholeTables = new HashSet<>();

  boolean isEmpty() {
    return entries.isEmpty() && partitions.isEmpty() && folders.isEmpty();
  }

  /** The files that this transaction has itself written to a partition that it changes. */
  List<StoredFile> written(PartitionKey key) {
    List<StoredFile> added = Objects.requireNonNull(partitions.get(key)).added();
    Set<String> earlier = carried.get(key);
    return earlier == null
        ? added
        : added.stream().filter(file -> !earlier.contains(file.name())).toList();
  }

  SortedMap<PartitionKey, PartitionChange> partitionsOf(long table) {
    return partitions.subMap(new PartitionKey(table, ""), new PartitionKey(table + 1, ""));
  }

  /** Makes the changes to one table's partitions changes to another's. */
  void renumber(long table, long other) {
    Map<PartitionKey, PartitionChange> moved = Map.copyOf(partitionsOf(table));
    partitionsOf(table).clear();
    moved.forEach((key, change) -> partitions.put(new PartitionKey(other, key.values()), change));
    for (FolderChange change : folders.values()) {
      Owner owner = change.formerOwner;
      if (owner != null && owner.key().table() == table) {
        PartitionKey key = new PartitionKey(other, owner.key().values());
        change.formerOwner = new Owner(owner.table(), key, owner.partition());
      }
      change.table = change.table == table ? other : change.table;
    }
  }

  /** Takes over another's entries and partitions, for changes that never reach the store. */
  void addAll(Changes later) {
    entries.putAll(later.entries);
    partitions.putAll(later.partitions);
  }
}

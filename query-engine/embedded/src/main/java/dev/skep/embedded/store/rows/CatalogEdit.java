package dev.skep.embedded.store.rows;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.store.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows that one commit ends and adds, collected so that they are written in batches. */
public final class CatalogEdit {
  private final Handle store;
  private final long commit;
  private final Map<Long, Map<FileLayout, Long>> layoutIds = new HashMap<>();
  private final List<Object[]> endedEntries = new ArrayList<>();
  private final List<Object[]> endedPartitions = new ArrayList<>();
  private final List<Object[]> endedFiles = new ArrayList<>();
  private final List<Object[]> partlyRemoved = new ArrayList<>();
  private final List<Object[]> entries = new ArrayList<>();
  private final List<Object[]> partitions = new ArrayList<>();
  private final List<Object[]> files = new ArrayList<>();

  public CatalogEdit(Handle store, long commit) {
    this.store = store;
    this.commit = commit;
  }

  public void end(Entry.Key key) {
    endedEntries.add(row(commit, key.kind().ordinal(), key.database(), key.name()));
  }

  public void add(Entry entry) {
    Entry.Key key = entry.key();
    long table = entry instanceof Table stored ? stored.id() : 0;
    String body = EntrySerializer.of(entry);
    entries.add(row(key.kind().ordinal(), key.database(), key.name(), commit, table, body));
  }

  public void end(PartitionKey key) {
    endedPartitions.add(row(commit, key.table(), key.values()));
  }

  public void add(PartitionKey key, Partition partition) {
    long layout = layoutId(key.table(), partition.layout());
    partitions.add(row(key.table(), key.values(), commit, layout, EntrySerializer.of(partition)));
  }

  /** Ends a file's row, and records the held copy from which the file can be restored. */
  public void end(long id, StoredFile file) {
    endedFiles.add(row(commit, file.held().orElse(""), id));
  }

  public void add(PartitionKey key, StoredFile file) {
    add(key, file, commit, Versioned.NEVER);
  }

  /** Records a file that the catalog did not know until this commit replaced it. */
  public void addReplaced(PartitionKey key, StoredFile file, long born) {
    add(key, file, born, commit);
  }

  /** Records that this commit removes only some of a partition's files. */
  public void markRemovedAlone(PartitionKey key) {
    partlyRemoved.add(row(key.table(), key.values(), commit));
  }

  private void add(PartitionKey key, StoredFile file, long born, long died) {
    files.add(
        row(
            key.table(),
            key.values(),
            born,
            died,
            layoutId(key.table(), file.layout()),
            file.folder(),
            file.name(),
            file.held().orElse(""),
            file.bytes(),
            file.rows().orElse(-1),
            EntrySerializer.of(file.note()),
            (long) file.name().hashCode(),
            file.note().bounds().json(),
            file.note().bounds().modifiedMillis()));
  }

  public void write() {
    if (!endedEntries.isEmpty() || !entries.isEmpty()) {
      store.execute("UPDATE catalog_state SET last_definition = ?", commit);
    }
    String live = Long.toString(Versioned.NEVER);
    store.batch(
        "UPDATE catalog_entry SET died = ?"
            + " WHERE kind = ? AND database_name = ? AND name = ? AND died = "
            + live,
        endedEntries);
    store.batch(
        "UPDATE catalog_partition SET died = ? WHERE table_id = ? AND partition_key = ? AND died = "
            + live,
        endedPartitions);
    store.batch("UPDATE catalog_file SET died = ?, held = ? WHERE id = ?", endedFiles);
    store.batch("INSERT INTO catalog_entry VALUES (?, ?, ?, ?, " + live + ", ?, ?)", entries);
    store.batch("INSERT INTO catalog_partition VALUES (?, ?, ?, " + live + ", ?, ?)", partitions);
    store.batch(
        "INSERT INTO catalog_file (table_id, partition_key, born, died, layout_id, folder, name,"
            + " held, bytes, row_count, note, name_hash, bounds, bounds_time)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        files);
    store.batch(
        "UPDATE catalog_file SET removed_alone = 1 WHERE table_id = ? AND partition_key = ? AND died = ?",
        partlyRemoved);
  }

  private long layoutId(long table, FileLayout layout) {
    return layoutIds
        .computeIfAbsent(table, unused -> new HashMap<>())
        .computeIfAbsent(layout, unused -> findOrAdd(table, EntrySerializer.of(layout)));
  }

  private long findOrAdd(long table, String body) {
    String find = "SELECT coalesce(max(id), 0) FROM catalog_layout WHERE table_id = ? AND body = ?";
    long id = store.number(find, table, body);
    if (id != 0) {
      return id;
    }
    store.execute("INSERT INTO catalog_layout (table_id, body) VALUES (?, ?)", table, body);
    return store.number(find, table, body);
  }

  private static Object[] row(Object... values) {
    return values;
  }
}

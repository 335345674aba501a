package dev.skep.embedded.store.rows;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.FileBounds;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.store.Handle;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Reads the catalog's rows inside one store transaction. A query with {@code after} returns the
 * rows that had not ended by that commit, including later ones. To get that commit's snapshot, keep
 * those that {@link Versioned#existedAt} it.
 *
 * @param layouts a cache by id, which this reads and fills
 */
public record CatalogRows(Handle store, Map<Long, FileLayout> layouts) {
  /** A partition's row with its key. */
  public record KeyedPartition(PartitionKey key, Partition partition) {}

  /**
   * A file's row.
   *
   * @param removedAlone whether the commit that ended the row left the partition's other files
   */
  public record KeyedFile(long id, PartitionKey key, StoredFile file, boolean removedAlone) {}

  /** Within every database's limit on parameters. */
  private static final int KEYS_PER_QUERY = 500;

  public CatalogRows(Handle store) {
    this(store, new HashMap<>());
  }

  public List<Versioned<Entry>> entries(Entry.Key key, long after) {
    String condition = "kind = ? AND database_name = ? AND name = ? AND died > ?";
    return entries(condition, key.kind().ordinal(), key.database(), key.name(), after);
  }

  public List<Versioned<Entry>> entries(Entry.Kind kind, String database, long after) {
    return entries("kind = ? AND database_name = ? AND died > ?", kind.ordinal(), database, after);
  }

  /** Every version of a table, under any name. */
  public List<Versioned<Entry>> entriesOfTable(long table) {
    return entries("table_id = ?", table);
  }

  public List<Versioned<Entry>> entriesChangedBy(long commit) {
    return entries("born = ? OR died = ?", commit, commit);
  }

  /** The views and functions that there were when the catalog was upgraded from 0.1.0. */
  public List<Entry> entriesAtUpgrade() {
    String query = "SELECT kind, database_name, name, body FROM catalog_entry_at_upgrade";
    return store.list(query + " ORDER BY kind, database_name, name", CatalogRows::entry);
  }

  private List<Versioned<Entry>> entries(String condition, Object... values) {
    return store.list(
        "SELECT born, died, kind, database_name, name, body FROM catalog_entry WHERE " + condition,
        row -> versioned(entry(row), row),
        values);
  }

  private static Entry entry(ResultSet row) throws SQLException {
    Entry.Kind kind = Entry.Kind.values()[row.getInt("kind")];
    Entry.Key key = new Entry.Key(kind, row.getString("database_name"), row.getString("name"));
    return EntrySerializer.entry(key, row.getString("body"));
  }

  /** The partitions that match, and perhaps others. */
  public List<Versioned<KeyedPartition>> partitions(
      Table table, PartitionFilter filter, long after) {
    PartitionKey.Span span = PartitionKey.span(table, filter);
    // The "+ 0" keeps the planner from choosing the index on died.
    StringBuilder condition =
        new StringBuilder("table_id = ? AND died + 0 > ? AND partition_key >= ?");
    List<Object> values = new ArrayList<>(List.of(table.id(), after, span.from()));
    if (span.to().isPresent()) {
      condition.append(" AND partition_key < ?");
      values.add(span.to().get());
    }
    for (String pattern : span.patterns()) {
      condition.append(" AND partition_key LIKE ? ESCAPE '!'");
      values.add(pattern);
    }
    return partitions(condition.toString(), values.toArray());
  }

  public List<Versioned<KeyedPartition>> partitions(Collection<PartitionKey> keys, long after) {
    return inGroups(keys, after, this::partitions);
  }

  public List<Versioned<KeyedPartition>> partitionsChangedBy(long commit) {
    return partitions("born = ? OR died = ?", commit, commit);
  }

  private List<Versioned<KeyedPartition>> partitions(String condition, Object... values) {
    return store.list(
        "SELECT born, died, table_id, partition_key, layout_id, body FROM catalog_partition WHERE "
            + condition,
        row -> {
          Partition partition = EntrySerializer.partition(row.getString(6), layout(row.getLong(5)));
          return versioned(new KeyedPartition(key(row), partition), row);
        },
        values);
  }

  /** The files of partitions, in the order in which they were recorded. */
  public List<Versioned<KeyedFile>> files(Collection<PartitionKey> keys, long after) {
    List<Versioned<KeyedFile>> rows = inGroups(keys, after, this::files);
    rows.sort((left, right) -> Long.compare(left.value().id(), right.value().id()));
    return rows;
  }

  public static Map<PartitionKey, List<Versioned<KeyedFile>>> byPartition(
      List<Versioned<KeyedFile>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row.value().key()));
  }

  /** The live files of that name, in any table. */
  public List<StoredFile> liveFilesNamed(String name) {
    return files("name_hash = ?", (long) name.hashCode()).stream()
        .filter(row -> row.isLive() && row.value().file().name().equals(name))
        .map(row -> row.value().file())
        .toList();
  }

  private List<Versioned<KeyedFile>> files(String condition, Object... values) {
    return store.list(
        "SELECT born, died, table_id, partition_key, layout_id, id, folder, name, held, bytes,"
            + " row_count, note, removed_alone, bounds, bounds_time FROM catalog_file WHERE "
            + condition,
        row -> {
          long count = row.getLong(11);
          long time = row.getLong(15);
          FileBounds bounds = time == 0 ? FileBounds.NONE : new FileBounds(row.getString(14), time);
          StoredFile file =
              new StoredFile(
                  row.getString(7),
                  row.getString(8),
                  Optional.of(row.getString(9)).filter(held -> !held.isEmpty()),
                  row.getLong(10),
                  count < 0 ? OptionalLong.empty() : OptionalLong.of(count),
                  EntrySerializer.note(row.getString(12)).with(bounds),
                  layout(row.getLong(5)));
          return versioned(
              new KeyedFile(row.getLong(6), key(row), file, row.getLong(13) != 0), row);
        },
        values);
  }

  private FileLayout layout(long id) {
    FileLayout layout = layouts.get(id);
    if (layout == null) {
      String query = "SELECT body FROM catalog_layout WHERE id = ?";
      layout = EntrySerializer.layout(store.list(query, row -> row.getString(1), id).get(0));
      layouts.put(id, layout);
    }
    return layout;
  }

  private static PartitionKey key(ResultSet row) throws SQLException {
    return new PartitionKey(row.getLong(3), row.getString(4));
  }

  private static <T> Versioned<T> versioned(T value, ResultSet row) throws SQLException {
    return new Versioned<>(value, row.getLong(1), row.getLong(2));
  }

  /** Runs a query, given its condition and values, for as many keys at a time as it can take. */
  private static <T> List<T> inGroups(
      Collection<PartitionKey> keys, long after, BiFunction<String, Object[], List<T>> query) {
    Map<Long, List<String>> byTable = new HashMap<>();
    for (PartitionKey key : keys) {
      byTable.computeIfAbsent(key.table(), table -> new ArrayList<>()).add(key.values());
    }
    List<T> rows = new ArrayList<>();
    for (var table : byTable.entrySet()) {
      List<String> all = table.getValue();
      for (int from = 0; from < all.size(); from += KEYS_PER_QUERY) {
        List<String> group = all.subList(from, Math.min(all.size(), from + KEYS_PER_QUERY));
        List<Object> values = new ArrayList<>(List.of(table.getKey(), after));
        values.addAll(group);
        String condition = "table_id = ? AND died + 0 > ? AND partition_key IN (?";
        rows.addAll(
            query.apply(condition + ", ?".repeat(group.size() - 1) + ")", values.toArray()));
      }
    }
    return rows;
  }
}

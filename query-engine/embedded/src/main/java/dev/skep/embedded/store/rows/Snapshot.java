package dev.skep.embedded.store.rows;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.store.rows.CatalogRows.KeyedFile;
import dev.skep.embedded.store.rows.CatalogRows.KeyedPartition;
import dev.skep.embedded.store.rows.PartitionCache.Search;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The catalog as one commit left it. That commit is chosen at the first read. */
public final class Snapshot implements CatalogReader {
  /** After this many single lookups in a table, reading all its partitions at once is cheaper. */
  private static final int LOOKUPS_BEFORE_READING_ALL = 200;

  /** It has a row only once it has been altered. */
  private static final Entry DEFAULT_DATABASE = CatalogDatabase.named(TableName.DEFAULT_DATABASE);

  /** For fewer partitions, asking whether the cache is still valid costs as much as reading. */
  private static final int FEW_PARTITIONS = 16;

  /**
   * A commit, with the definitions and layouts that have been looked up at it. A small task is
   * mostly lookups, so later points share these caches until a commit changes any definition.
   *
   * @param since the last commit that changed a definition
   */
  public record Point(
      long commit,
      long since,
      Map<Entry.Key, Optional<Entry>> entries,
      Map<Long, FileLayout> layouts,
      PartitionCache partitions) {
    private static final int MOST_ENTRIES = 10_000;

    public Point(long commit, long since) {
      this(
          commit,
          since,
          new ConcurrentHashMap<>(),
          new ConcurrentHashMap<>(),
          new PartitionCache());
    }

    /** The point at the head, which keeps the caches if they are still valid. */
    public Point at(CommitLog.State state) {
      return since == state.lastDefinition() && entries.size() < MOST_ENTRIES
          ? new Point(
              state.head(),
              since,
              entries,
              layouts,
              commit == state.head() ? partitions : new PartitionCache())
          : new Point(state.head(), state.lastDefinition());
    }
  }

  private final Store store;
  private final Supplier<Point> take;
  private final Map<Search, Map<PartitionKey, Partition>> chosen = new HashMap<>();
  private final Map<Long, Integer> lookups = new HashMap<>();
  private @Nullable Point point;

  public Snapshot(Store store, Supplier<Point> take) {
    this.store = store;
    this.take = take;
  }

  private Point point() {
    if (point == null) {
      point = take.get();
    }
    return point;
  }

  public long commit() {
    return point().commit();
  }

  /** The oldest commit whose files are all still there. */
  public long horizon() {
    return state().horizon();
  }

  private CommitLog.State state() {
    return store.lookUp(handle -> new CommitLog(handle).state());
  }

  @Override
  public Optional<Entry> entry(Entry.Key key) {
    Map<Entry.Key, Optional<Entry>> known = point().entries();
    // Not computeIfAbsent, which would hold up other transactions while the store is read.
    if (!known.containsKey(key)) {
      Optional<Entry> stored = visible(rows -> rows.entries(key, commit())).stream().findFirst();
      boolean isDefault = stored.isEmpty() && key.equals(DEFAULT_DATABASE.key());
      known.put(key, isDefault ? Optional.of(DEFAULT_DATABASE) : stored);
    }
    return known.getOrDefault(key, Optional.empty());
  }

  @Override
  public List<Entry> entries(Entry.Kind kind, String database) {
    List<Entry> entries = new ArrayList<>(visible(rows -> rows.entries(kind, database, commit())));
    if (kind == Entry.Kind.DATABASE
        && entries.stream().noneMatch(entry -> entry.key().equals(DEFAULT_DATABASE.key()))) {
      entries.add(DEFAULT_DATABASE);
    }
    return entries;
  }

  @Override
  public List<Entry> entriesAtUpgrade() {
    return read(CatalogRows::entriesAtUpgrade);
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, PartitionFilter filter) {
    return chosen.computeIfAbsent(
        new Search(table.id(), filter),
        search ->
            point()
                .partitions()
                .partitions(
                    search,
                    () -> byKey(visible(rows -> rows.partitions(table, filter, commit())))));
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, Collection<PartitionSpec> specs) {
    List<PartitionKey> wanted =
        specs.stream().map(spec -> PartitionKey.of(table, spec)).distinct().toList();
    Map<PartitionKey, Partition> known = chosen.get(new Search(table.id(), PartitionFilter.ALL));
    if (known == null && wanted.size() == 1) {
      known = chosen.get(new Search(table.id(), PartitionFilter.of(specs.iterator().next())));
    }
    if (known == null && lookups.merge(table.id(), 1, Integer::sum) < LOOKUPS_BEFORE_READING_ALL) {
      return byKey(visible(rows -> rows.partitions(wanted, commit())));
    }
    Map<PartitionKey, Partition> among =
        known != null ? known : partitions(table, PartitionFilter.ALL);
    Map<PartitionKey, Partition> found = new HashMap<>();
    wanted.forEach(key -> found.compute(key, (unused, none) -> among.get(key)));
    return found;
  }

  /** The rows of partitions' files that had not ended by this snapshot, including later ones. */
  public Map<PartitionKey, List<Versioned<KeyedFile>>> files(Collection<PartitionKey> keys) {
    // A later commit may have recorded a file that another program put there before this one.
    return keys.size() > FEW_PARTITIONS && state().head() == commit()
        ? point().partitions().files(keys, this::readFiles)
        : readFiles(keys);
  }

  private Map<PartitionKey, List<Versioned<KeyedFile>>> readFiles(Collection<PartitionKey> keys) {
    long commit = commit();
    return CatalogRows.byPartition(read(rows -> rows.files(keys, commit)));
  }

  /** Runs a query, which may also see rows from before and after this snapshot. */
  public <T> T read(Function<CatalogRows, T> query) {
    Map<Long, FileLayout> layouts = point().layouts();
    return store.lookUp(handle -> query.apply(new CatalogRows(handle, layouts)));
  }

  private <T> List<T> visible(Function<CatalogRows, List<Versioned<T>>> query) {
    return Versioned.at(commit(), read(query)).toList();
  }

  private static Map<PartitionKey, Partition> byKey(List<KeyedPartition> rows) {
    Map<PartitionKey, Partition> partitions = new TreeMap<>();
    rows.forEach(row -> partitions.put(row.key(), row.partition()));
    return partitions;
  }
}

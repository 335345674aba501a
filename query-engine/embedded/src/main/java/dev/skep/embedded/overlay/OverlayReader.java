package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * The committed definitions of an overlay: its own over its base's, one entry and one partition at
 * a time. A table that owns its files is shown with a folder in the overlay's warehouse, so no
 * statement is given a managed folder of the base. An external table keeps its LOCATION, where
 * {@code ADD PARTITION} and {@code MSCK} look for files.
 */
final class OverlayReader implements CatalogReader {
  /** A partition of the base, as the base's catalog has it. */
  record Source(Table table, Partition partition) {}

  private final CatalogReader own;
  private final CatalogReader base;
  private final Path baseFolder;
  private final Map<Long, Markers.Origin> origins = new ConcurrentHashMap<>();
  private final Map<PartitionKey, Source> sources = new ConcurrentHashMap<>();

  OverlayReader(CatalogReader own, CatalogReader base, Path baseFolder) {
    this.own = own;
    this.base = base;
    this.baseFolder = baseFolder;
  }

  CatalogReader own() {
    return own;
  }

  CatalogReader base() {
    return base;
  }

  static Folder usualFolder(TableName name) {
    String database =
        name.database().equals(TableName.DEFAULT_DATABASE) ? "" : name.database() + ".db";
    return new Folder(Folder.Kind.MANAGED, database).child(name.table());
  }

  /**
   * Where the overlay keeps a partition. A table at a LOCATION keeps its folder when it is renamed,
   * so the id is part of the path.
   */
  static Folder ownFolder(Table table, PartitionSpec spec) {
    Folder folder =
        table.folder().kind() == Folder.Kind.LOCATION
            ? new Folder(
                Folder.Kind.MANAGED,
                usualFolder(table.name()).path() + "." + Long.toString(table.id(), 36))
            : table.folder();
    return folder.child(spec.path());
  }

  @Override
  public Optional<Entry> entry(Entry.Key key) {
    Optional<Entry> mine = own.entry(key);
    return mine.isPresent() ? shownOwn(mine.get()) : base.entry(key).map(this::shownInherited);
  }

  @Override
  public List<Entry> entries(Entry.Kind kind, String database) {
    return overlaid(base.entries(kind, database), own.entries(kind, database));
  }

  @Override
  public List<Table> tables(String database, Predicate<TableName> wanted) {
    return overlaid(base.tables(database, wanted), own.tables(database, wanted)).stream()
        .map(Table.class::cast)
        .toList();
  }

  private List<Entry> overlaid(List<? extends Entry> inherited, List<? extends Entry> mine) {
    Map<Entry.Key, Entry> all = new HashMap<>();
    inherited.forEach(entry -> all.put(entry.key(), entry));
    List<Entry> shown = new ArrayList<>();
    for (Entry entry : mine) {
      all.remove(entry.key());
      shownOwn(entry).ifPresent(shown::add);
    }
    all.values().forEach(entry -> shown.add(shownInherited(entry)));
    return shown;
  }

  private Optional<Entry> shownOwn(Entry entry) {
    if (Markers.isDropped(entry)) {
      return Optional.empty();
    }
    if (!(entry instanceof Table table) || Markers.originOf(table).isEmpty()) {
      return Optional.of(entry);
    }
    Markers.Origin origin = Markers.originOf(table).orElseThrow();
    origins.put(table.id(), origin);
    Optional<Entry> followed =
        base.table(origin.name())
            .filter(theirs -> !origin.altered() && theirs.id() == origin.id())
            .map(this::shownInherited);
    return followed.or(() -> Optional.of(Markers.without(table)));
  }

  private Entry shownInherited(Entry entry) {
    if (entry instanceof CatalogDatabase database) {
      return new CatalogDatabase(
          database.name(), database.comment(), Optional.empty(), database.properties());
    }
    if (!(entry instanceof Table table)) {
      return entry;
    }
    // The name is part of the id, so a table that the base renames does not meet its old self.
    long id =
        1
            + Math.floorMod(
                table.id() * 1_000_003 + table.name().toString().hashCode(), Long.MAX_VALUE - 2);
    origins.putIfAbsent(id, new Markers.Origin(table.name(), table.id(), false));
    if (isExternal(table)) {
      return new Table(id, table.definition(), located(table.folder()), table.created());
    }
    TableDefinition definition = table.definition().toBuilder().location(Optional.empty()).build();
    return new Table(id, definition, usualFolder(table.name()), table.created());
  }

  private static boolean isExternal(Table table) {
    return table.definition().external() && table.folder().isListed();
  }

  /** A folder of the base, in a form that means the same in the overlay. */
  Folder located(Folder folder) {
    return folder.kind() == Folder.Kind.LOCATION
        ? folder
        : new Folder(Folder.Kind.LOCATION, baseFolder.resolve(folder.path()).toString());
  }

  Optional<Markers.Origin> origin(Table table) {
    if (!origins.containsKey(table.id())) {
      entry(table.key());
    }
    return Optional.ofNullable(origins.get(table.id()));
  }

  /** The base's table from which a table inherits partitions, if it still has one. */
  Optional<Table> inheritsFrom(Table table) {
    return origin(table)
        .flatMap(origin -> base.table(origin.name()))
        .filter(theirs -> partitionNames(theirs).equals(partitionNames(table)));
  }

  static List<String> partitionNames(Table table) {
    return table.definition().partitionColumns().stream().map(TableColumn::name).toList();
  }

  /** Where a partition that this reader has given comes from, if the base has its files. */
  Optional<Source> source(PartitionKey key) {
    return Optional.ofNullable(sources.get(key));
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, PartitionFilter filter) {
    return merged(table, (catalog, its) -> catalog.partitions(its, filter));
  }

  @Override
  public Map<PartitionKey, Partition> partitions(Table table, Collection<PartitionSpec> specs) {
    return merged(table, (catalog, its) -> catalog.partitions(its, specs));
  }

  private Map<PartitionKey, Partition> merged(
      Table table, BiFunction<CatalogReader, Table, Map<PartitionKey, Partition>> lookUp) {
    Map<PartitionKey, Partition> mine = lookUp.apply(own, table);
    Map<PartitionKey, Partition> shown = new HashMap<>(mine);
    shown.values().removeIf(each -> Markers.isDropped(each) || Markers.isInherited(each));
    Table theirs = inheritsFrom(table).orElse(null);
    if (theirs == null) {
      return shown;
    }
    for (Partition partition : lookUp.apply(base, theirs).values()) {
      PartitionKey key = PartitionKey.of(table, partition.spec());
      Partition marker = mine.get(key);
      if (marker == null || Markers.isInherited(marker)) {
        sources.put(key, new Source(theirs, partition));
        Folder folder =
            table.folder().kind() == Folder.Kind.LOCATION
                ? located(partition.folder())
                : ownFolder(table, partition.spec());
        shown.put(
            key, partition.in(folder).under(marker == null ? partition.layout() : marker.layout()));
      }
    }
    return shown;
  }
}

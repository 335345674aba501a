package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ReadProperties;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The tables as a transaction's statements read and change them. It applies the rules of DDL, and
 * passes definitions to the {@link Catalog} and files to the {@link TableFormat}. A temporary table
 * hides a stored one of the same name. Names are in lower case.
 *
 * <p>Creating what exists, or using a database that does not, throws {@link
 * dev.skep.hiveql.HiveQlException} at the running statement.
 */
public final class CatalogTransaction {
  private final TransactionScope scope;
  private final CatalogView view;
  private final CatalogChanges changes;
  private final TransactionBackend backend;
  private final PartitionEdits partitions;
  private final TableEdits tables;
  private final TableSchemas schemas;
  private final List<Runnable> afterCommit = new ArrayList<>();

  CatalogTransaction(
      TransactionScope scope,
      CatalogView view,
      TransactionBackend backend,
      PartitionEdits partitions) {
    this.scope = scope;
    this.view = view;
    this.changes = view.stored().changes();
    this.backend = backend;
    this.partitions = partitions;
    this.tables = new TableEdits(scope, view, partitions, backend.folders());
    this.schemas = new TableSchemas(scope);
  }

  /** In alphabetical order. */
  public List<String> databaseNames() {
    return view.stored().databaseNames();
  }

  public Optional<CatalogDatabase> database(String name) {
    return view.stored().database(name);
  }

  public void createDatabase(CatalogDatabase database) {
    tables.create(database);
  }

  public void alterDatabase(CatalogDatabase database) {
    database.location().ifPresent(tables::locationFolder);
    changes.entries().put(tables.database(database.name()).key(), Optional.of(database));
  }

  /** Drops it with its tables, views and functions. */
  public void dropDatabase(String name) {
    tables.dropDatabase(name);
  }

  /** In alphabetical order. */
  public List<StoredFunction> functions(String database) {
    return view.stored().entries(Entry.Kind.FUNCTION, database).stream()
        .map(StoredFunction.class::cast)
        .toList();
  }

  public Optional<StoredFunction> function(String database, String name) {
    return view.stored()
        .entry(new Entry.Key(Entry.Kind.FUNCTION, database, name))
        .map(StoredFunction.class::cast);
  }

  public void createFunction(StoredFunction function) {
    tables.create(function);
  }

  public void dropFunction(String database, String name) {
    changes.drop(new Entry.Key(Entry.Kind.FUNCTION, database, name));
  }

  /** The tables and views of a database, in alphabetical order. */
  public List<Table> tables(String database) {
    Map<String, Table> all = new TreeMap<>();
    view.stored().tables(database).forEach(table -> all.put(table.name().table(), table));
    view.temporaryTables(database).forEach(table -> all.put(table.name().table(), table));
    return List.copyOf(all.values());
  }

  public Optional<Table> table(TableName name) {
    return view.table(name).map(schemas::current);
  }

  public Table createTable(TableDefinition definition) {
    return tables.create(schemas.created(definition));
  }

  /** Changes anything but the names of the partition columns. A new name renames the table. */
  public Table alterTable(Table table, TableDefinition changed) {
    return tables.alter(table, schemas.altered(table.definition(), changed));
  }

  /** An external table's files stay, unless it has {@code external.table.purge=true}. */
  public void dropTable(Table table) {
    tables.drop(table);
  }

  /** In order of their values. A view has none. */
  public List<Partition> partitions(Table table, PartitionFilter filter) {
    changes.reads().add(table.id(), filter);
    return view.partitions(table, filter);
  }

  /** Takes a full spec, whose values are the canonical text of their columns' types. */
  public Optional<Partition> partition(Table table, PartitionSpec spec) {
    return view.layerOf(table).partition(table, ordered(table, spec));
  }

  /** Those that exist, in any order. A metastore is asked for them in batches. */
  public List<Partition> partitionsAmong(Table table, Collection<PartitionSpec> specs) {
    List<PartitionSpec> wanted = specs.stream().map(spec -> ordered(table, spec)).toList();
    return List.copyOf(view.layerOf(table).partitions(table, wanted).values());
  }

  /** Adds a partition that does not exist yet, with whatever files are in its folder. */
  public void addPartition(Table table, PartitionSpec spec, Optional<String> location) {
    Partition fresh = partitions.fresh(table, requireAbsent(table, spec));
    Optional<Folder> own = location.map(path -> partitionLocation(table, path));
    partitions.put(table, own.map(fresh::in).orElse(fresh));
  }

  public void dropPartitions(Table table, List<Partition> dropped) {
    partitions.drop(table, dropped, table.ownsFiles());
  }

  public void renamePartition(Table table, Partition partition, PartitionSpec to) {
    Partition fresh = partitions.fresh(table, requireAbsent(table, to));
    boolean staysPut = table.definition().external() && partition.folder().isListed();
    Partition renamed =
        fresh.under(partition.layout()).in(staysPut ? partition.folder() : fresh.folder());
    partitions.move(table, table, List.of(partition), unused -> renamed);
  }

  public void setLocation(Table table, Partition partition, String location) {
    partitions.relocate(table, partition, tables.locationFolder(location));
  }

  /**
   * For {@code CASCADE} and {@code PARTITION ... SET}: files that Skep did not write are read under
   * this layout from now on.
   */
  public void setLayout(Table table, Partition partition, FileLayout layout) {
    // Another SerDe finds other rows in the same files, so the partition's readers become stale.
    boolean otherRows =
        !partition.spec().values().isEmpty()
            && !ReadProperties.of(layout.format())
                .equals(ReadProperties.of(partition.layout().format()));
    partitions.put(table, (otherRows ? partitions.rewritten(partition) : partition).under(layout));
  }

  /** The partitions that have a folder under the table's own, for {@code MSCK}. */
  public List<PartitionSpec> partitionFolders(Table table) {
    return backend.folders().partitionFolders(table);
  }

  /** Whether the partition's folder will exist after the commit. */
  public boolean hasFolder(Partition partition) {
    return backend.folders().exists(partition.folder());
  }

  /** A folder as a {@code file:} or other URI, for {@code DESCRIBE}. */
  public String location(Folder folder) {
    return scope.locations().uri(LocationResolver.addressOf(folder));
  }

  public String location(CatalogDatabase database) {
    return location(scope.locations().folderOf(database));
  }

  /**
   * Plans a scan of partitions. If the transaction also writes one of them, its commit conflicts
   * with another transaction's write to that partition.
   */
  public Map<PartitionSpec, List<DataFile>> files(Table table, List<Partition> wanted) {
    wanted.forEach(partition -> changes.reads().add(PartitionKey.of(table, partition.spec())));
    return backend.format().scan(table, wanted);
  }

  /** Adds files to partitions and removes files from them. Missing partitions are created. */
  public void write(Table table, Map<PartitionSpec, FileChange> files) {
    Map<PartitionSpec, FileChange> bySpec = new LinkedHashMap<>();
    files.forEach((spec, change) -> bySpec.put(ordered(table, spec), change));
    partitions.write(table, bySpec);
  }

  /** Makes the commit conflict with a write to any partition that was read, or searched for. */
  public void holdReads(Table table) {
    view.layerOf(table).changes().reads().hold(table.id());
  }

  /** Runs an action once the commit has succeeded. If the action fails, that is only a warning. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  void runAfterCommit() {
    for (Runnable action : afterCommit) {
      try {
        action.run();
      } catch (RuntimeException e) {
        scope.caller().message(StorageFailures.warning("the write is committed, but ", e));
      }
    }
  }

  /** As in Hive, a relative LOCATION of a partition starts from its table's folder. */
  private Folder partitionLocation(Table table, String location) {
    Folder folder = tables.locationFolder(location);
    boolean relative = !location.startsWith("/") && !location.matches("(?s)\\w+:/.*");
    if (!relative || scope.locations().disk().exists(scope.locations().locate(folder))) {
      return folder;
    }
    Folder below = table.folder().child(folder.path());
    return below.isListed() ? below : new Folder(Folder.Kind.LISTED, below.path());
  }

  private PartitionSpec requireAbsent(Table table, PartitionSpec spec) {
    if (partition(table, spec).isPresent()) {
      throw scope.error(
          Code.ALREADY_EXISTS,
          "The partition " + spec + " of " + table.name() + " already exists.");
    }
    return ordered(table, spec);
  }

  /** The spec with its values in the order of the table's partition columns. */
  private static PartitionSpec ordered(Table table, PartitionSpec spec) {
    Map<String, String> values = new LinkedHashMap<>();
    for (TableColumn column : table.definition().partitionColumns()) {
      String value = spec.values().get(column.name());
      if (value == null) {
        throw new IllegalArgumentException(spec + " has no value for " + column.name());
      }
      values.put(column.name(), value);
    }
    return new PartitionSpec(values);
  }
}

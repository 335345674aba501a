package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Folder.Kind;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.tableformat.TableFolders;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Records a transaction's changes to databases and tables, and decides where their folders are. */
record TableEdits(
    TransactionScope scope, CatalogView view, PartitionEdits partitions, TableFolders folders) {
  /** A name becomes a folder, so it must not make a hidden folder or lead outside. */
  private static final Pattern NAME = Pattern.compile("[^./\\\\:\\p{Cntrl}]+");

  private static final int LONGEST_DATABASE_NAME = 128;
  private static final int LONGEST_NAME = 255;

  /** Adds a database or function. */
  void create(Entry entry) {
    requireFree(entry.key(), false);
    if (entry instanceof CatalogDatabase database) {
      database.location().ifPresent(this::locationFolder);
    }
    view.stored().changes().put(entry);
  }

  void dropDatabase(String name) {
    CatalogDatabase database = database(name);
    if (name.equals(TableName.DEFAULT_DATABASE)) {
      throw scope.error(Code.INVALID, "The default database cannot be dropped.");
    }
    view.temporaryTables(name).forEach(this::drop);
    view.stored().tables(name).forEach(this::drop);
    CatalogChanges changes = view.stored().changes();
    view.stored().entries(Entry.Kind.FUNCTION, name).forEach(entry -> changes.drop(entry.key()));
    changes.drop(database.key());
    Folder folder = scope.locations().folderOf(database);
    if (database.location().isEmpty()) {
      folders.pruneDatabase(folder);
    }
  }

  Table create(TableDefinition declared) {
    requireFree(Entry.Key.ofTable(declared.name()), declared.temporary());
    // Numbered in order, so that equal declarations give equal tables.
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column : declared.columns()) {
      columns.add(withId(column, columns.size() + 1));
    }
    TableDefinition definition = declared.toBuilder().columns(columns).build();
    long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE - 1);
    Instant now = Instant.ofEpochMilli(scope.clock().millis());
    Table table = new Table(id, definition, folderOf(definition), now);
    view.layerOf(table).changes().put(table);
    if (definition.view().isEmpty()) {
      folders.create(table, table.folder());
      if (definition.partitionColumns().isEmpty()) {
        partitions.put(table, partitions.fresh(table, PartitionSpec.NONE));
      }
    }
    return table;
  }

  void drop(Table table) {
    CatalogChanges changes = view.layerOf(table).changes();
    changes.drop(table.key());
    changes.wholeTables().add(table.id());
    if (table.definition().view().isEmpty()) {
      partitions.drop(table, view.partitions(table, PartitionFilter.ALL), table.ownsFiles());
      if (table.ownsFiles() && !table.definition().temporary()) {
        folders.prune(table, table.folder());
      }
    }
  }

  Table alter(Table old, TableDefinition changed) {
    TableDefinition definition =
        changed.toBuilder()
            .columns(continued(old.definition().columns(), changed.columns()))
            .temporary(old.definition().temporary())
            .build();
    boolean renamed = !definition.name().equals(old.name());
    if (renamed) {
      requireFree(Entry.Key.ofTable(definition.name()), definition.temporary());
    }
    Table table = new Table(old.id(), definition, folderAfter(old, definition), old.created());
    CatalogChanges changes = view.layerOf(old).changes();
    changes.drop(old.key());
    changes.put(table);
    if (definition.view().isPresent()) {
      return table;
    }
    if (!table.folder().equals(old.folder())) {
      changes.wholeTables().add(table.id());
      follow(old, table);
    }
    // As in Hive, an unpartitioned table has no layout apart from its own.
    if (definition.partitionColumns().isEmpty()
        && !definition.layout().equals(old.definition().layout())) {
      for (Partition only : view.partitions(table, PartitionFilter.ALL)) {
        partitions.put(table, only.under(definition.layout()));
      }
    }
    return table;
  }

  /** Moves or converts a table's partitions after the table's folder has changed. */
  private void follow(Table old, Table table) {
    List<Partition> all = view.partitions(old, PartitionFilter.ALL);
    boolean remote = old.folder().isListed() && isManaged(old);
    List<Partition> managed =
        all.stream()
            .filter(each -> remote ? isInUsualFolder(old, each) : !each.folder().isListed())
            .toList();
    boolean follows = table.definition().location().isEmpty();
    if (table.folder().kind() == Kind.LOCATION
        && table.definition().partitionColumns().isEmpty()
        && !follows) {
      all.forEach(only -> partitions.relocate(table, only, table.folder()));
    } else if (table.definition().location().isEmpty()
        && !table.folder().path().equals(old.folder().path())) {
      partitions.move(
          old, table, managed, each -> each.in(table.folder().child(each.spec().path())));
      folders.prune(old, old.folder());
    } else if (!remote && (table.folder().kind() == Kind.LISTED || table.definition().external())) {
      managed.forEach(
          each -> partitions.put(table, each.in(new Folder(Kind.LISTED, each.folder().path()))));
    }
    folders.create(table, table.folder());
  }

  private boolean isManaged(Table table) {
    return scope.locations().isManaged(table) || folders.movesWithName(table);
  }

  private static boolean isInUsualFolder(Table table, Partition partition) {
    return partition.folder().equals(table.folder().child(partition.spec().path()));
  }

  /** Only a managed table's folder is moved, because other programs may use the others. */
  private Folder folderAfter(Table old, TableDefinition definition) {
    Folder folder = old.folder();
    if (!definition.location().equals(old.definition().location())) {
      return folderOf(definition);
    } else if (!isManaged(old)) {
      return folder;
    } else if (definition.external()) {
      return folder.isListed() ? folder : new Folder(Kind.LISTED, folder.path());
    }
    return definition.name().equals(old.name()) ? folder : folderOf(definition);
  }

  /** Gives each new column the id of the old one of its name, or else an unused id. */
  static List<TableColumn> continued(List<TableColumn> old, List<TableColumn> changed) {
    Set<Integer> taken = new HashSet<>();
    changed.forEach(column -> taken.add(column.id()));
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column : changed) {
      int id = column.id();
      if (id == TableColumn.NEW) {
        id =
            old.stream()
                .filter(was -> was.name().equals(column.name()) && !taken.contains(was.id()))
                .map(TableColumn::id)
                .findFirst()
                // Random, so it is not the id of a dropped column, whose values old files still
                // hold.
                .orElse(ThreadLocalRandom.current().nextInt(1 << 20, Integer.MAX_VALUE));
      }
      columns.add(withId(column, id));
    }
    return columns;
  }

  private static TableColumn withId(TableColumn column, int id) {
    return new TableColumn(id, column.name(), column.type(), column.comment());
  }

  Folder locationFolder(String location) {
    if (!LocationResolver.isSupported(location)) {
      throw scope.error(
          Code.UNSUPPORTED,
          "The LOCATION '" + location + "' is neither a path nor a file:, hdfs: or s3a: URI.");
    }
    return new Folder(Kind.LOCATION, location.replaceFirst("(?<=[^/:])/+$", ""));
  }

  private Folder folderOf(TableDefinition definition) {
    if (definition.location().isPresent()) {
      return locationFolder(definition.location().get());
    }
    TableName name = definition.name();
    if (definition.temporary()) {
      return new Folder(Kind.TEMPORARY, LocationResolver.HIDDEN + "/temporary/" + name);
    }
    Folder folder = scope.locations().folderOf(database(name.database())).child(name.table());
    return definition.external() && folder.kind() == Kind.MANAGED
        ? new Folder(Kind.LISTED, folder.path())
        : folder;
  }

  CatalogDatabase database(String name) {
    Optional<CatalogDatabase> found = view.stored().database(name);
    if (found.isEmpty()) {
      String hint = Spelling.didYouMean(name, view.stored().databaseNames());
      throw scope.error(Code.NOT_FOUND, "There is no database " + name + "." + hint);
    }
    return found.get();
  }

  private void requireFree(Entry.Key key, boolean temporary) {
    boolean isDatabase = key.kind() == Entry.Kind.DATABASE;
    int longest = isDatabase ? LONGEST_DATABASE_NAME : LONGEST_NAME;
    if (!NAME.matcher(key.name()).matches() || key.name().length() > longest) {
      throw scope.error(
          Code.INVALID,
          "The name '%s' cannot be used: it needs 1 to %d characters, and none of . / \\ :"
              .formatted(key.name(), longest));
    }
    if (!isDatabase) {
      database(key.database());
    }
    if ((temporary ? view.temporaryEntry(key) : view.stored().entry(key)).isPresent()) {
      throw scope.error(Code.ALREADY_EXISTS, "The " + key + " already exists.");
    }
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.FolderSwitch;
import dev.skep.embedded.metastore.mapping.ForeignTables;
import dev.skep.embedded.metastore.mapping.PartitionMapping;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFolders;
import dev.skep.embedded.warehouse.LocationRules;
import dev.skep.embedded.warehouse.PartitionFolders;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.EngineException;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Records what a transaction does to folders, and gives partitions' files with those changes. */
final class StagedFolders implements TableFolders {

  /** What the transaction has done to one partition's rows. */
  static final class RowEdit {
    /** Whether any committed row is gone, other than by a rollback. */
    boolean replacedRows;

    boolean onlyAppends = true;
    boolean rolledBack;
  }

  private final TransactionScope scope;
  private final MetastoreReader reader;
  private final FolderListings listings;
  private final LocationRules rules;
  final Map<String, FolderEdit> edits = new LinkedHashMap<>();
  final Map<PartitionKey, RowEdit> rowEdits = new HashMap<>();

  StagedFolders(
      TransactionScope scope,
      MetastoreReader reader,
      FolderListings listings,
      LocationRules rules) {
    this.scope = scope;
    this.reader = reader;
    this.listings = listings;
    this.rules = rules;
  }

  RowEdit rowEdit(Table table, Partition partition) {
    return rowEdits.computeIfAbsent(PartitionKey.of(table, partition.spec()), key -> new RowEdit());
  }

  Optional<FolderEdit> find(Folder folder) {
    return folder.kind() == Folder.Kind.TEMPORARY
        ? Optional.empty()
        : Optional.ofNullable(edits.get(listings.locate(folder)));
  }

  /** Refuses a folder whose files Skep must not change. */
  FolderEdit edit(Table table, Folder folder) {
    String location = listings.locate(folder);
    refuse(table, ForeignTables::unchangeable);
    if (FolderSwitch.isSide(location)) {
      throw new EngineException(
          EngineException.Kind.PLATFORM,
          "Another Skep project is committing to "
              + table.name()
              + ", which points at "
              + location
              + " for now. If that project has crashed, run any statement on the table in it.",
          null);
    }
    FolderEdit fresh = new FolderEdit(areaParent(table, location));
    // An edit that is not recorded is never made, so a drop leaves a protected folder as it is.
    return rules.objection(table, folder).isPresent()
        ? fresh
        : edits.computeIfAbsent(location, unused -> fresh);
  }

  void refuse(Table table, Function<MetastoreObject, Optional<String>> objection) {
    Optional<String> reason =
        reader.committed(table).map(PartitionMapping::object).flatMap(objection);
    if (reason.isPresent()) {
      throw ForeignTables.refusal(
          ObjectName.of(table.name()), reason.get(), scope.caller().position());
    }
  }

  /**
   * A managed table's folder must be able to go, since engines refuse to create a table in a used
   * one.
   */
  private String areaParent(Table table, String location) {
    String own = listings.locate(table.folder());
    if (!location.equals(own) && !location.startsWith(own + "/")) {
      return location;
    }
    return movesWithName(table) ? Locations.parent(own) : own;
  }

  /** Makes {@link #files} quick for these partitions. */
  void load(Table table, List<Partition> partitions) {
    if (!table.definition().temporary()) {
      listings.load(table, partitions.stream().filter(each -> !isEmptied(each.folder())).toList());
    }
  }

  List<PartitionFile> files(Table table, Partition partition) {
    if (table.definition().temporary()) {
      return temporaryFiles(table, partition).stream()
          .map(
              file ->
                  new PartitionFile(
                      file, new FileEntry(file.held().orElseThrow(), false, file.bytes())))
          .toList();
    }
    Optional<FolderEdit> edit = find(partition.folder());
    List<PartitionFile> files =
        new ArrayList<>(
            isEmptied(partition.folder()) ? List.of() : listings.files(table, partition));
    if (edit.isPresent()) {
      files.removeIf(file -> !edit.get().keeps(file.name()));
      files.addAll(edit.get().carried);
      files.addAll(edit.get().written);
    }
    return files;
  }

  private List<StoredFile> temporaryFiles(Table table, Partition partition) {
    return scope
        .temporary()
        .files()
        .getOrDefault(PartitionKey.of(table, partition.spec()), List.of());
  }

  void setTemporaryFiles(Table table, Partition partition, List<StoredFile> files) {
    scope.temporary().files().put(PartitionKey.of(table, partition.spec()), files);
  }

  /** As {@link TableFormat.Summary#version}. */
  String version(Table table, Partition partition) {
    if (table.definition().temporary() || partition.version().equals(scope.staging().id())) {
      return partition.version();
    }
    return find(partition.folder())
        .flatMap(edit -> edit.carriedVersion)
        .orElseGet(() -> listings.version(table, partition));
  }

  /** Otherwise a later table of the old name would get the same folder, in any engine. */
  @Override
  public boolean movesWithName(Table table) {
    TableDefinition definition = table.definition();
    return table.folder().isListed() && !definition.external() && definition.location().isEmpty();
  }

  /** The metastore creates the folders of new tables and partitions. */
  @Override
  public void create(Table table, Folder folder) {
    find(folder).ifPresent(edit -> edit.pruneUpTo = Optional.empty());
  }

  @Override
  public void prune(Table table, Folder folder) {
    if (!table.definition().temporary()) {
      edit(table, folder).pruneUpTo = Optional.of(listings.locate(table.folder()));
    }
  }

  @Override
  public void pruneDatabase(Folder folder) {
    String location = listings.locate(folder);
    edits.computeIfAbsent(location, FolderEdit::new).pruneUpTo = Optional.of(location);
  }

  @Override
  public void drop(Table table, List<Partition> partitions, boolean ownsFiles) {
    if (table.definition().temporary()) {
      partitions.forEach(partition -> setTemporaryFiles(table, partition, List.of()));
      return;
    }
    refuse(table, ForeignTables::unchangeable);
    load(table, ownsFiles ? partitions : List.of());
    for (Partition partition : partitions) {
      RowEdit rows = rowEdit(table, partition);
      rows.onlyAppends = false;
      rows.replacedRows |= !ownsFiles || PartitionFile.hasRows(files(table, partition));
      if (ownsFiles) {
        edit(table, partition.folder()).clear();
        prune(table, partition.folder());
      }
    }
  }

  @Override
  public void move(Table from, Table to, Map<Partition, Partition> moves) {
    load(from, List.copyOf(moves.keySet()));
    moves.forEach(
        (old, partition) -> {
          scope.caller().checkpoint();
          rowEdit(to, partition).onlyAppends = false;
          if (from.definition().temporary()) {
            List<StoredFile> files = temporaryFiles(from, old);
            setTemporaryFiles(from, old, List.of());
            setTemporaryFiles(to, partition, files);
          } else if (!partition.folder().equals(old.folder())) {
            moveFiles(from, old, to, partition);
          }
        });
  }

  private void moveFiles(Table from, Partition old, Table to, Partition partition) {
    if (!files(to, partition).isEmpty()) {
      throw scope.error(
          HiveQlException.Code.ALREADY_EXISTS,
          "The folder "
              + listings.locate(partition.folder())
              + " already holds files. Move them away first.");
    }
    String address = LocationResolver.addressOf(partition.folder());
    Function<PartitionFile, PartitionFile> moved =
        file -> new PartitionFile(file.file().at(address, Optional.empty()), file.source());
    FolderEdit source = edit(from, old.folder());
    List<PartitionFile> written = List.copyOf(source.written);
    List<PartitionFile> earlier =
        files(from, old).stream().filter(file -> !written.contains(file)).map(moved).toList();
    OptionalLong rows =
        source.cleared
            ? source.carriedRows
            : source.removed.isEmpty() ? listings.rows(from, old) : OptionalLong.empty();
    FolderEdit target = edit(to, partition.folder());
    target.carry(
        earlier, earlier.isEmpty() ? OptionalLong.of(0) : rows, Optional.of(version(from, old)));
    target.add(written.stream().map(moved).toList());
    source.clear();
    prune(from, old.folder());
  }

  @Override
  public void relocate(Table table, Partition partition) {
    RowEdit rows = rowEdit(table, partition);
    rows.onlyAppends = false;
    rows.replacedRows = true;
  }

  @Override
  public List<PartitionSpec> partitionFolders(Table table) {
    return PartitionFolders.under(table, scope.locations(), this::isPruned);
  }

  @Override
  public boolean exists(Folder folder) {
    if (folder.kind() == Folder.Kind.TEMPORARY || find(folder).isPresent()) {
      return find(folder).flatMap(edit -> edit.pruneUpTo).isEmpty();
    }
    String location = listings.locate(folder);
    return scope.locations().volume(location).exists(location);
  }

  private boolean isPruned(String location) {
    FolderEdit edit = edits.get(location);
    return edit != null && edit.pruneUpTo.isPresent();
  }

  @Override
  public boolean isEmptied(Folder folder) {
    return find(folder).filter(edit -> edit.cleared).isPresent();
  }
}

package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.tableformat.TableFolders;
import dev.skep.engine.LocatedTable;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lists the tables that have a LOCATION, whose files other programs may write too. */
public record LocatedTables(CatalogView view, TableFolders folders, LocationResolver locations) {

  public List<LocatedTable> among(Predicate<TableName> wanted) {
    return view.stored().databaseNames().stream()
        .flatMap(database -> view.stored().tables(database, wanted).stream())
        .filter(table -> table.folder().kind() == Folder.Kind.LOCATION)
        .filter(table -> table.definition().view().isEmpty())
        .map(this::located)
        .toList();
  }

  private LocatedTable located(Table table) {
    return new LocatedTable(
        table.name(),
        locations.locate(table.folder()),
        () -> FileFormats.of(table.definition().format()).layout(table.definition()),
        () -> partitionsOf(table));
  }

  private Map<PartitionSpec, String> partitionsOf(Table table) {
    return view.partitions(table, PartitionFilter.ALL).stream()
        .collect(
            Collectors.toMap(Partition::spec, partition -> locations.locate(partition.folder())));
  }

  /** As {@link dev.skep.engine.Transaction#emptiedLocations}. */
  public List<String> emptied(TableName name, PartitionSpec spec) {
    LayeredCatalog stored = view.stored();
    Folder folder =
        stored
            .table(name)
            .flatMap(table -> stored.partition(table, spec))
            .map(Partition::folder)
            .orElse(null);
    if (folder == null || folder.kind() != Folder.Kind.LOCATION || !folders.isEmptied(folder)) {
      return List.of();
    }
    String location = locations.locate(folder);
    List<String> emptied = new ArrayList<>(List.of(location));
    locations.volume(location).files(location).forEach(file -> emptied.add(file.location()));
    return emptied;
  }
}

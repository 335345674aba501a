package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.hiveql.TableName;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides which LOCATIONs are read-only. */
public final class LocationRules {
  private static final String DATABASE_ENDING = ".db";

  private final CatalogReader catalog;
  private final LocationResolver locations;
  private final Map<String, Optional<String>> objections = new HashMap<>();

  public LocationRules(CatalogReader catalog, LocationResolver locations) {
    this.catalog = catalog;
    this.locations = locations;
  }

  /** Why a table may not change a folder's files, as the end of a sentence about the folder. */
  public Optional<String> objection(Table table, Folder folder) {
    if (folder.kind() != Folder.Kind.LOCATION) {
      return Optional.empty();
    }
    String location = locations.locate(folder);
    return objections
        .computeIfAbsent(location, locations.guard()::objectionToLocation)
        .or(() -> otherOwner(table, location));
  }

  private Optional<String> otherOwner(Table table, String location) {
    return tablesAt(location).stream()
        .filter(locations::isManaged)
        .filter(other -> other.id() != table.id() && other.definition().view().isEmpty())
        .findFirst()
        .map(other -> "has the files of the managed table " + other.name());
  }

  /** The tables whose usual folders hold a location, or lie inside it. */
  private List<Table> tablesAt(String location) {
    Path inside = locations.guard().inWarehouse(location).orElse(null);
    if (inside == null) {
      return List.of();
    }
    String first = inside.getName(0).toString();
    if (!first.endsWith(DATABASE_ENDING)) {
      return tableNamed(TableName.DEFAULT_DATABASE, first);
    }
    String database = first.substring(0, first.length() - DATABASE_ENDING.length());
    return inside.getNameCount() > 1
        ? tableNamed(database, inside.getName(1).toString())
        : catalog.tables(database);
  }

  private List<Table> tableNamed(String database, String name) {
    Entry.Key key = new Entry.Key(Entry.Kind.TABLE, database, name);
    return catalog.entry(key).map(Table.class::cast).stream().toList();
  }
}

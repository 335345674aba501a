package dev.skep.embedded.staging;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.files.Volume;
import dev.skep.formats.io.Locations;
import dev.skep.formats.remote.RangeCache;
import dev.skep.formats.remote.Requests;
import dev.skep.guard.WriteGuard;
import dev.skep.hiveql.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Turns addresses into locations. An address is what the catalog stores: {@code warehouse:PATH}, or
 * a LOCATION as written, so it survives a move of the project. A location is an absolute path or a
 * Hadoop URI.
 */
public record LocationResolver(
    Path project,
    Path warehouse,
    Disk disk,
    WriteGuard guard,
    Supplier<Volume> remote,
    Optional<String> remoteWarehouse,
    Supplier<RangeCache> cache) {
  private static final String WAREHOUSE = "warehouse:";

  public static final String HIDDEN = ".skep";

  /** The folder of the immutable data files, which are called held files. */
  public static final String DATA = WAREHOUSE + HIDDEN + "/data";

  /** The folder for replaced files that Skep did not write. Skep never deletes them. */
  public static final String DISPLACED = WAREHOUSE + HIDDEN + "/displaced";

  public static String addressOf(Folder folder) {
    return folder.kind() == Folder.Kind.LOCATION ? folder.path() : WAREHOUSE + folder.path();
  }

  public static boolean isSupported(String location) {
    return !location.isBlank()
        && location.indexOf(0) < 0
        && !location.startsWith(WAREHOUSE)
        && (Locations.isRemote(location)
            || !Locations.hasScheme(Locations.withoutFileScheme(location)));
  }

  public String locate(String address) {
    return Locations.isRemote(address)
        ? Locations.withoutFinalSlash(address)
        : path(address).toString();
  }

  public String locate(Folder folder) {
    return locate(addressOf(folder));
  }

  /** An address as users see it: a {@code file:} or other URI. */
  public String uri(String address) {
    return Locations.isRemote(address) ? locate(address) : "file:" + locate(address);
  }

  /** For an address that is not remote. */
  public Path path(String address) {
    return address.startsWith(WAREHOUSE)
        ? warehouse.resolve(address.substring(WAREHOUSE.length()))
        : project.resolve(Locations.withoutFileScheme(address)).normalize();
  }

  /** The folder in which a database's new tables go. */
  public Folder folderOf(CatalogDatabase database) {
    if (database.location().isPresent()) {
      return new Folder(
          Folder.Kind.LOCATION, Locations.withoutFinalSlash(database.location().get()));
    }
    String path = database.name().equals(TableName.DEFAULT_DATABASE) ? "" : database.name() + ".db";
    return remoteWarehouse
        .map(root -> new Folder(Folder.Kind.LOCATION, root).child(path))
        .orElse(new Folder(Folder.Kind.MANAGED, path));
  }

  /** Whether Skep chose a table's folder and is its only writer, so that it follows a new name. */
  public boolean isManaged(Table table) {
    return table.folder().kind() == Folder.Kind.MANAGED
        || (!table.definition().external()
            && table.definition().location().isEmpty()
            && isInRemoteWarehouse(table.folder().path()));
  }

  public boolean isInRemoteWarehouse(String address) {
    return remoteWarehouse
        .filter(root -> address.startsWith(Locations.child(root, "")))
        .isPresent();
  }

  public Volume volume(String place) {
    return Locations.isRemote(place) ? remote.get() : disk;
  }

  /** Applies work to each location, to the remote ones all at once. */
  public <T> Map<String, T> onEach(
      Collection<String> locations, BiFunction<Volume, String, T> work) {
    Map<String, T> results = new ConcurrentHashMap<>();
    List<String> far = new ArrayList<>();
    for (String location : locations) {
      if (Locations.isRemote(location)) {
        far.add(location);
      } else {
        results.put(location, work.apply(disk, location));
      }
    }
    if (!far.isEmpty()) {
      Volume volume = remote.get();
      Requests.forEach(far, location -> results.put(location, work.apply(volume, location)));
    }
    return results;
  }
}

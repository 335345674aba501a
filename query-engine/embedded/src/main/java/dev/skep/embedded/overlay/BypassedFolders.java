package dev.skep.embedded.overlay;

import dev.skep.digest.TextHash;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.StoredFunction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The folders outside an overlay that a real run would have changed. Their files are out of date
 * for the overlay, even after the table that it wrote is dropped.
 *
 * <p>Each is an entry of the overlay's catalog, in a database that no statement can name, so it
 * commits with the write.
 */
final class BypassedFolders {
  private static final String DATABASE = "skep.base.bypassed";

  /**
   * @param writer identifies the partition that has the overlay's rows for the folder
   * @param emptied whether a drop would have deleted the folder's files
   */
  record Bypass(String location, String writer, boolean emptied) {
    boolean isBy(PartitionKey partition) {
      return writer.equals(nameOf(partition));
    }
  }

  private final CatalogReader committed;
  private final List<Bypass> added = new ArrayList<>();
  private @Nullable NavigableMap<String, Bypass> all;

  BypassedFolders(CatalogReader committed) {
    this.committed = committed;
  }

  private static String nameOf(PartitionKey partition) {
    return partition.table() + "/" + partition.values();
  }

  private NavigableMap<String, Bypass> all() {
    if (all == null) {
      all = new TreeMap<>();
      for (Entry entry : committed.entries(Entry.Kind.FUNCTION, DATABASE)) {
        StoredFunction stored = (StoredFunction) entry;
        boolean emptied = Boolean.parseBoolean(stored.jars().get(1));
        all.put(stored.className(), new Bypass(stored.className(), stored.jars().get(0), emptied));
      }
    }
    return all;
  }

  synchronized void add(String location, PartitionKey writer, boolean emptied) {
    Bypass bypass = new Bypass(location, nameOf(writer), emptied);
    if (!bypass.equals(all().put(location, bypass))) {
      added.add(bypass);
    }
  }

  /** These partitions of the overlay were dropped with their files. */
  synchronized void empty(Collection<PartitionKey> dropped) {
    for (Bypass bypass : dropped.isEmpty() ? List.<Bypass>of() : List.copyOf(all().values())) {
      dropped.stream().filter(bypass::isBy).forEach(key -> add(bypass.location(), key, true));
    }
  }

  synchronized Optional<Bypass> at(String location) {
    return Optional.ofNullable(all().get(location));
  }

  /** Those in the subfolders of a location. */
  synchronized List<Bypass> under(String location) {
    return List.copyOf(all().subMap(location + '/', location + (char) ('/' + 1)).values());
  }

  synchronized void addTo(CatalogChanges changes) {
    for (Bypass bypass : added) {
      List<String> details = List.of(bypass.writer(), Boolean.toString(bypass.emptied()));
      changes.put(
          new StoredFunction(DATABASE, TextHash.of(bypass.location()), bypass.location(), details));
    }
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.acid.ValidWriteIds;
import dev.skep.embedded.acid.WriteFolder;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.embedded.metastore.mapping.ForeignTables;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.HiveQlException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The committed files of partitions. Each folder is listed once in a transaction. */
final class FolderListings {
  private static final int MOST_TRIES = 3;

  /**
   * What a folder holds.
   *
   * @param writeFolders the names of its folders that belong to a transactional table
   */
  record Listing(List<Volume.Listed> files, List<String> writeFolders) {
    static Listing of(Volume volume, String folder) {
      List<String> folders = new ArrayList<>();
      List<Volume.Listed> files = volume.files(folder, folders::add);
      return new Listing(files, folders.stream().filter(WriteFolder::isName).toList());
    }

    List<FileStamp> stamps() {
      return FileStamp.of(files);
    }
  }

  private final TransactionScope scope;
  private final MetastoreClient client;
  private final MetastoreReader reader;
  private final MetastoreReader.Gate gate;
  private final Map<String, Listing> listings = new HashMap<>();
  private final Map<PartitionKey, MetastoreObject> listedWith = new HashMap<>();
  private final Map<String, ValidWriteIds> validWrites = new HashMap<>();
  private final Set<Long> checkedTables = new HashSet<>();

  FolderListings(
      TransactionScope scope,
      MetastoreClient client,
      MetastoreReader reader,
      MetastoreReader.Gate gate) {
    this.scope = scope;
    this.client = client;
    this.reader = reader;
    this.gate = gate;
  }

  /** A folder's path or URI. Throws if it is on a file system that Skep cannot reach. */
  String locate(Folder folder) {
    if (!LocationResolver.isSupported(folder.path())) {
      throw scope.error(
          HiveQlException.Code.UNSUPPORTED,
          "The location '"
              + folder.path()
              + "' is neither a path nor a file:, hdfs: or s3a: URI. Run this on a cluster engine.");
    }
    return scope.locations().locate(folder);
  }

  /** Empty unless the transaction has listed the folder. */
  Optional<Listing> seen(String folder) {
    return Optional.ofNullable(listings.get(folder));
  }

  Listing of(Table table, Partition partition) {
    load(table, List.of(partition));
    return Objects.requireNonNull(listings.get(locate(partition.folder())));
  }

  /** The partition's object as it was when its folder was listed. */
  Optional<MetastoreObject> object(PartitionKey key) {
    return Optional.ofNullable(listedWith.get(key)).or(() -> reader.object(key));
  }

  /** Lists the folders that the transaction has not seen yet. */
  void load(Table table, List<Partition> partitions) {
    List<Partition> unseen =
        partitions.stream().filter(each -> !listings.containsKey(locate(each.folder()))).toList();
    if (unseen.isEmpty()) {
      return;
    }
    if (checkedTables.add(table.id()) && table.definition().external()) {
      String folder = locate(table.folder());
      scope.locations().volume(folder).refuseLakeTable(folder);
    }
    List<String> folders = unseen.stream().map(each -> locate(each.folder())).distinct().toList();
    listings.putAll(gate.settled(() -> listSteadily(table, unseen, folders)));
    if (ForeignTables.isTransactional(table.definition().properties())) {
      // The list comes second, so that it knows every write that has a folder.
      ValidWriteIds ids =
          client
              .extras()
              .validWrites(table.name())
              .orElseThrow(
                  () ->
                      ForeignTables.refusal(
                          ObjectName.of(table.name()),
                          "is a transactional table of Hive 2",
                          scope.caller().position()));
      folders.forEach(folder -> validWrites.put(folder, ids));
    }
  }

  /** Another project's commit changes a folder only after it has changed the folder's owner. */
  private Map<String, Listing> listSteadily(
      Table table, List<Partition> partitions, List<String> folders) {
    List<PartitionKey> keys =
        partitions.stream()
            .map(each -> PartitionKey.of(table, each.spec()))
            .filter(key -> object(key).isPresent())
            .toList();
    List<ObjectName> names = keys.stream().map(key -> object(key).orElseThrow().name()).toList();
    for (int tries = 1; ; tries++) {
      Map<String, Listing> found = list(scope.locations(), folders);
      Map<ObjectName, MetastoreObject> present = client.get(names);
      boolean steady = true;
      for (PartitionKey key : keys) {
        MetastoreObject earlier = object(key).orElseThrow();
        MetastoreObject now = present.get(earlier.name());
        boolean same = now != null && WriteMarks.same(earlier, now);
        if (now == null
            || !now.location().equals(earlier.location())
            || (!same && tries == MOST_TRIES)) {
          throw new EngineException(
              EngineException.Kind.PLATFORM,
              "Another writer changed the "
                  + earlier.name()
                  + " while it was being read. Run it again.",
              null);
        }
        steady &= same;
        listedWith.put(key, now);
      }
      if (steady) {
        return found;
      }
    }
  }

  /** Lists remote folders in parallel. */
  static Map<String, Listing> list(LocationResolver locations, Collection<String> folders) {
    return locations.onEach(folders, Listing::of);
  }

  /** The metastore's list for a transactional table, or else the one in the table's properties. */
  Optional<ValidWriteIds> validWrites(Table table, Partition partition) {
    return Optional.ofNullable(validWrites.get(locate(partition.folder())))
        .or(() -> ValidWriteIds.of(table.definition().properties()));
  }

  /** A committed partition's version, which changes with its files whoever writes them. */
  String version(Table table, Partition partition) {
    Listing listing = of(table, partition);
    List<FileStamp> stamps = new ArrayList<>(listing.stamps());
    // A write's folder is there before the write commits, so its state counts too.
    for (String name : listing.writeFolders()) {
      stamps.add(
          new FileStamp(
              name
                  + validWrites(table, partition)
                      .map(ids -> ids.uncommittedIn(name).toString())
                      .orElse(""),
              0,
              0));
    }
    return object(PartitionKey.of(table, partition.spec()))
        .map(object -> WriteMarks.version(object, stamps))
        .orElse(partition.version());
  }

  List<PartitionFile> files(Table table, Partition partition) {
    String folder = LocationResolver.addressOf(partition.folder());
    return of(table, partition).files().stream()
        .map(
            listed ->
                new PartitionFile(
                    StoredFile.foreign(folder, listed.name(), listed.bytes(), partition.layout()),
                    listed.entry()))
        .toList();
  }

  /** A committed partition's row count, if the metastore has one that holds. */
  OptionalLong rows(Table table, Partition partition) {
    List<FileStamp> files = of(table, partition).stamps();
    return object(PartitionKey.of(table, partition.spec()))
        .map(object -> WriteMarks.rows(object, files))
        .orElse(OptionalLong.empty());
  }
}

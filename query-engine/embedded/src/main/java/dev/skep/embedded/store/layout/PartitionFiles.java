package dev.skep.embedded.store.layout;

import dev.skep.embedded.acid.ValidWriteIds;
import dev.skep.embedded.acid.WriteFolder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.files.Disk.Likeness;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.files.Volume.Listed;
import dev.skep.embedded.staging.CommitLock;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.store.layout.FileChanges.FileDelta;
import dev.skep.embedded.store.layout.FileChanges.FolderChange;
import dev.skep.embedded.store.rows.CatalogRows.KeyedFile;
import dev.skep.embedded.store.rows.Snapshot;
import dev.skep.embedded.store.rows.Versioned;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.PartitionVersion;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.store.Store;
import dev.skep.work.Helpers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/**
 * Finds the files of partitions, as a transaction sees them. A managed partition has the snapshot's
 * files, plus any that another program has put in its folder. A listed partition has the files in
 * its folder.
 */
public final class PartitionFiles {
  /**
   * A file of a partition.
   *
   * @param source the location to read it from
   * @param stamp for a file that the catalog does not know, its name, size and time; otherwise
   *     empty
   */
  public record Found(StoredFile file, String source, String stamp, Optional<FileEntry> listed) {
    public Found(StoredFile file, String source, String stamp) {
      this(file, source, stamp, Optional.empty());
    }

    Found(StoredFile file, Listed listed, String stamp) {
      this(file, listed.location(), stamp, Optional.of(listed.entry()));
    }

    /** Whether this stands for a folder of a transactional table, and is no file. */
    boolean isWriteFolder() {
      return file.name().endsWith("/");
    }

    /** A file whose rows were not counted has rows unless it is empty. */
    public static boolean hasRows(List<Found> files) {
      return files.stream().anyMatch(each -> each.file.rows().orElse(each.file.bytes()) > 0);
    }
  }

  private static final int PARTITIONS_PER_THREAD = 50;

  private record Listing(List<Listed> files, List<String> subfolders) {
    static final Listing EMPTY = new Listing(List.of(), List.of());

    static Listing of(Volume volume, String folder) {
      List<String> subfolders = new ArrayList<>();
      return new Listing(volume.files(folder, subfolders::add), subfolders);
    }
  }

  /** The tables' folders that were found to hold no table of another format. */
  private final Set<String> plainFolders = new HashSet<>();

  private final Store store;
  private final CommitLock lock;
  private final Snapshot snapshot;
  private final LocationResolver locations;
  private final Map<PartitionKey, List<StoredFile>> temporaryFiles;
  private final FileChanges changes;
  private final Consumer<String> messages;

  /** Caches the partitions whose folders were found to hold exactly the snapshot's files. */
  private final Map<PartitionKey, List<Found>> verified = new HashMap<>();

  public PartitionFiles(
      Store store,
      CommitLock lock,
      Snapshot snapshot,
      TransactionScope scope,
      FileChanges changes,
      Consumer<String> messages) {
    this.store = store;
    this.lock = lock;
    this.snapshot = snapshot;
    this.locations = scope.locations();
    this.temporaryFiles = scope.temporary().files();
    this.changes = changes;
    this.messages = messages;
  }

  /** The files of each partition, in the order of the partitions. */
  public Map<PartitionSpec, List<Found>> of(Table table, List<Partition> partitions) {
    Map<PartitionKey, List<Found>> committed = new HashMap<>();
    Map<PartitionKey, Partition> managed = new HashMap<>();
    Map<PartitionKey, Partition> listed = new HashMap<>();
    for (Partition partition : partitions) {
      PartitionKey key = PartitionKey.of(table, partition.spec());
      if (partition.folder().isListed()) {
        listed.put(key, partition);
      } else if (verified.containsKey(key) && isUntouched(key, partition)) {
        committed.put(key, verified.get(key));
      } else if (!table.definition().temporary()) {
        managed.put(key, partition);
      }
    }
    if (!managed.isEmpty()) {
      committed.putAll(managed(managed));
    }
    if (!listed.isEmpty()) {
      committed.putAll(lock.holding(() -> listed(table, listed)));
    }
    Map<PartitionSpec, List<Found>> found = new LinkedHashMap<>();
    for (Partition partition : partitions) {
      PartitionKey key = PartitionKey.of(table, partition.spec());
      List<Found> files = new ArrayList<>(committed.getOrDefault(key, List.of()));
      staged(key, partition).forEach(file -> files.add(held(file)));
      found.put(partition.spec(), files);
    }
    return found;
  }

  private List<StoredFile> staged(PartitionKey key, Partition partition) {
    return partition.folder().isListed()
        ? changeOf(partition).map(folder -> folder.added).orElse(List.of())
        : temporaryFiles.getOrDefault(key, changes.of(key).added());
  }

  private Map<PartitionKey, List<Found>> managed(Map<PartitionKey, Partition> partitions) {
    // List the folders before reading the rows: a commit records a foreign file before it removes
    // it, so the file is seen in one or the other.
    Map<PartitionKey, List<Listed>> listings =
        inParallel(partitions, (key, partition) -> list(partition));
    Map<PartitionKey, List<Versioned<KeyedFile>>> rows = rows(partitions);
    Map<PartitionKey, Optional<List<Found>>> agreed =
        inParallel(
            partitions,
            (key, partition) -> {
              Map<String, Versioned<KeyedFile>> known = known(key, rows);
              return isCleared(partition) || agree(known, listings.getOrDefault(key, List.of()))
                  ? Optional.of(List.copyOf(byName(known).values()))
                  : Optional.empty();
            });
    Map<PartitionKey, List<Found>> found = new HashMap<>();
    Map<PartitionKey, Partition> doubtful = new HashMap<>();
    partitions.forEach(
        (key, partition) -> {
          Optional<List<Found>> files = agreed.getOrDefault(key, Optional.empty());
          if (files.isEmpty()) {
            doubtful.put(key, partition);
            return;
          }
          found.put(key, files.get());
          if (isUntouched(key, partition)) {
            verified.put(key, files.get());
          }
        });
    if (!doubtful.isEmpty()) {
      lock.run(() -> found.putAll(examine(doubtful)));
    }
    return found;
  }

  /** For work that waits for the file system and changes nothing here. */
  private static <T> Map<PartitionKey, T> inParallel(
      Map<PartitionKey, Partition> partitions, BiFunction<PartitionKey, Partition, T> work) {
    int threads =
        Math.min(
            Runtime.getRuntime().availableProcessors(),
            1 + partitions.size() / PARTITIONS_PER_THREAD);
    List<Map.Entry<PartitionKey, Partition>> all = List.copyOf(partitions.entrySet());
    List<T> results =
        Uncheck.get(
            () -> Helpers.map(all, threads, each -> work.apply(each.getKey(), each.getValue())));
    Map<PartitionKey, T> byKey = new HashMap<>();
    for (int i = 0; i < all.size(); i++) {
      byKey.put(all.get(i).getKey(), results.get(i));
    }
    return byKey;
  }

  private boolean agree(Map<String, Versioned<KeyedFile>> known, List<Listed> listing) {
    for (Listed listed : listing) {
      Versioned<KeyedFile> row = known.get(listed.name());
      if (row == null
          || Links.compare(row.value().file(), listed, locations) != Likeness.SAME_FILE) {
        return false;
      }
    }
    return known.size() == listing.size();
  }

  /** Under the commit lock, any file that the catalog cannot account for is another program's. */
  private Map<PartitionKey, List<Found>> examine(Map<PartitionKey, Partition> partitions) {
    return store.read(
        handle -> {
          Links links = new Links(locations, handle);
          Map<PartitionKey, List<Versioned<KeyedFile>>> rows = rows(partitions);
          Map<PartitionKey, List<Found>> found = new HashMap<>();
          partitions.forEach(
              (key, partition) -> found.put(key, examine(partition, known(key, rows), links)));
          return found;
        });
  }

  private List<Found> examine(
      Partition partition, Map<String, Versioned<KeyedFile>> known, Links links) {
    Map<String, Found> files = byName(known);
    Set<String> shown = new HashSet<>();
    for (Listed listed : list(partition)) {
      shown.add(listed.name());
      if (!links.isOwnLink(listed)) {
        Versioned<KeyedFile> edited = known.get(listed.name());
        StoredFile file =
            edited == null
                ? unknown(partition, listed)
                : edited.value().file().changedTo(listed.bytes());
        files.put(listed.name(), new Found(file, listed, stamp(listed)));
      }
    }
    for (Versioned<KeyedFile> row : known.values()) {
      StoredFile file = row.value().file();
      String location = locations.locate(file.address());
      if (row.isLive() && !shown.contains(file.name()) && !links.isUnfinished(location)) {
        messages.accept(
            "warning: %s was deleted by hand, but its rows are still in the table. To remove them, use TRUNCATE TABLE or DROP PARTITION."
                .formatted(location));
        break;
      }
    }
    return new ArrayList<>(files.values());
  }

  private Map<PartitionKey, List<Found>> listed(
      Table table, Map<PartitionKey, Partition> partitions) {
    snapshot.commit();
    Set<String> folders = new HashSet<>();
    partitions.values().stream()
        .filter(partition -> !isCleared(partition))
        .forEach(partition -> folders.add(locations.locate(partition.folder())));
    new FolderPublisher(store, locations).finish(Set.of(table.id()), folders);
    String root = locations.locate(table.folder());
    if (table.folder().isListed() && !plainFolders.contains(root)) {
      locations.volume(root).refuseLakeTable(root);
      plainFolders.add(root);
    }
    Map<String, Listing> listings = locations.onEach(folders, Listing::of);
    Map<PartitionKey, List<Versioned<KeyedFile>>> rows = rows(partitions);
    Map<PartitionKey, List<Found>> found = new HashMap<>();
    partitions.forEach(
        (key, partition) -> {
          Map<String, StoredFile> written = new HashMap<>();
          for (Versioned<KeyedFile> row : rows.getOrDefault(key, List.of())) {
            written.put(row.value().file().name(), row.value().file());
          }
          List<Found> files = new ArrayList<>();
          Listing listing =
              listings.getOrDefault(locations.locate(partition.folder()), Listing.EMPTY);
          for (Listed listed : remaining(partition, listing.files())) {
            StoredFile file = written.get(listed.name());
            files.add(
                file != null && file.bytes() == listed.bytes()
                    ? new Found(file, listed, "")
                    : new Found(unknown(partition, listed), listed, stamp(listed)));
          }
          listing.subfolders().stream()
              .filter(name -> WriteFolder.isName(name))
              .forEach(name -> files.add(writeFolder(table, partition, name)));
          found.put(key, files);
        });
    return found;
  }

  /**
   * A folder of a transactional table, as an entry whose name ends in a slash. Even an empty one
   * decides which rows count, as does the table's list of writes, so both change the version.
   */
  private Found writeFolder(Table table, Partition partition, String name) {
    String location = Locations.child(locations.locate(partition.folder()), name);
    Listed listed = new Listed(name + "/", new FileEntry(location, true, 0));
    String writes = table.definition().properties().getOrDefault(ValidWriteIds.PROPERTY, "");
    return new Found(unknown(partition, listed), listed, listed.name() + writes);
  }

  private List<Listed> list(Partition partition) {
    if (isCleared(partition)) {
      return List.of();
    }
    String location = locations.locate(partition.folder());
    return remaining(partition, locations.volume(location).files(location));
  }

  /** Leaves out the files that this transaction removes. */
  private List<Listed> remaining(Partition partition, List<Listed> files) {
    return changeOf(partition)
        .map(change -> files.stream().filter(file -> !change.removes(file.name())).toList())
        .orElse(files);
  }

  private boolean isUntouched(PartitionKey key, Partition partition) {
    return !changes.partitions().containsKey(key) && changeOf(partition).isEmpty();
  }

  private boolean isCleared(Partition partition) {
    return changeOf(partition).filter(change -> change.cleared).isPresent();
  }

  private Optional<FolderChange> changeOf(Partition partition) {
    return Optional.ofNullable(changes.folders().get(locations.locate(partition.folder())));
  }

  private Map<PartitionKey, List<Versioned<KeyedFile>>> rows(
      Map<PartitionKey, Partition> partitions) {
    return snapshot.files(partitions.keySet());
  }

  /**
   * The snapshot's files by name. Of two rows with one name, the later is an edited file and wins.
   */
  private Map<String, Versioned<KeyedFile>> known(
      PartitionKey key, Map<PartitionKey, List<Versioned<KeyedFile>>> rows) {
    Map<String, Versioned<KeyedFile>> known = new LinkedHashMap<>();
    FileDelta delta = changes.of(key);
    for (Versioned<KeyedFile> row : rows.getOrDefault(key, List.of())) {
      if (row.existedAt(snapshot.commit()) && delta.keeps(row.value().file())) {
        known.put(row.value().file().name(), row);
      }
    }
    return known;
  }

  private Map<String, Found> byName(Map<String, Versioned<KeyedFile>> known) {
    Map<String, Found> files = new LinkedHashMap<>();
    known.forEach((name, row) -> files.put(name, held(row.value().file())));
    return files;
  }

  private Found held(StoredFile file) {
    return new Found(file, locations.locate(file.held().orElse(file.address())), "");
  }

  private static StoredFile unknown(Partition partition, Listed listed) {
    String folder = LocationResolver.addressOf(partition.folder());
    return StoredFile.foreign(folder, listed.name(), listed.bytes(), partition.layout());
  }

  /** The partition's version, with a hash of the files that other programs put in its folder. */
  public static String version(Partition partition, List<Found> files) {
    long fingerprint = 0;
    for (Found file : files) {
      for (int i = 0; i < file.stamp().length(); i++) {
        fingerprint = fingerprint * 1_000_003 + file.stamp().charAt(i);
      }
    }
    String suffix = PartitionVersion.WITH_OTHER_FILES + Long.toUnsignedString(fingerprint, 36);
    return fingerprint == 0 ? partition.version() : partition.version() + suffix;
  }

  private static String stamp(Listed listed) {
    return listed.name() + "/" + listed.bytes() + "/" + listed.entry().modifiedMillis();
  }
}

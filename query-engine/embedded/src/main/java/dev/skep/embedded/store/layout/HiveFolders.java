package dev.skep.embedded.store.layout;

import dev.skep.embedded.acid.AcidLocations;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.store.layout.FileChanges.FileDelta;
import dev.skep.embedded.store.layout.FileChanges.FolderChange;
import dev.skep.embedded.store.layout.FileChanges.Owner;
import dev.skep.embedded.store.layout.PartitionFiles.Found;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFolders;
import dev.skep.embedded.warehouse.LocationRules;
import dev.skep.embedded.warehouse.PartitionFolders;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.formats.AcidPaths;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Records in {@link FileChanges} what is to happen to partitions' files and folders. */
public record HiveFolders(
    TransactionScope scope,
    FileChanges changes,
    PartitionFiles partitionFiles,
    LocationRules rules,
    AcidLocations transactional)
    implements TableFolders {

  @Override
  public void create(Table table, Folder folder) {
    fill(table, folder, List.of());
  }

  @Override
  public void prune(Table table, Folder folder) {
    if (!transactional.contains(table, folder)) {
      changeOf(table, folder).pruneBelow = LocationResolver.addressOf(table.folder());
    }
  }

  @Override
  public void pruneDatabase(Folder folder) {
    FolderChange change = new FolderChange(folder, 0);
    change.pruneBelow = LocationResolver.addressOf(folder);
    changes.folders().put(scope.locations().locate(folder), change);
  }

  @Override
  public void drop(Table table, List<Partition> partitions, boolean ownsFiles) {
    Map<PartitionSpec, List<Found>> before =
        ownsFiles ? partitionFiles.of(table, partitions) : Map.of();
    for (Partition partition : partitions) {
      boolean hadRows =
          !ownsFiles || Found.hasRows(before.getOrDefault(partition.spec(), List.of()));
      record(table, partition, FileDelta.only(List.of(), hadRows));
      if (ownsFiles || !partition.folder().isListed()) {
        clear(table, partition);
        prune(table, partition.folder());
      }
    }
  }

  @Override
  public void move(Table from, Table to, Map<Partition, Partition> moves) {
    moves.forEach(
        (old, partition) -> {
          if (!partition.folder().equals(old.folder())) {
            refuseTransactional(from, old.folder());
            refuseTransactional(to, partition.folder());
          }
        });
    Map<PartitionSpec, List<Found>> files = partitionFiles.of(from, List.copyOf(moves.keySet()));
    for (var move : moves.entrySet()) {
      Partition old = move.getKey();
      Partition partition = move.getValue();
      String folder = LocationResolver.addressOf(partition.folder());
      boolean staysPut = partition.folder().equals(old.folder());
      List<StoredFile> added = new ArrayList<>();
      for (Found found : files.getOrDefault(old.spec(), List.of())) {
        scope.caller().checkpoint();
        if (found.isWriteFolder()) {
          continue;
        }
        Optional<String> held = Optional.empty();
        if (from.definition().temporary()) {
          held = Optional.of(found.source());
        } else if (!staysPut) {
          held = Optional.of(scope.staging().hold(found.source(), found.file().name()));
        }
        added.add(found.file().at(folder, held));
      }
      record(from, old, FileDelta.only(List.of(), false));
      record(to, partition, FileDelta.only(added, false));
      if (!staysPut) {
        clear(from, old);
        prune(from, old.folder());
        fill(to, partition.folder(), added);
      }
    }
  }

  @Override
  public void relocate(Table table, Partition partition) {
    record(table, partition, FileDelta.only(List.of(), true));
    create(table, partition.folder());
  }

  @Override
  public List<PartitionSpec> partitionFolders(Table table) {
    return PartitionFolders.under(table, scope.locations(), this::isPruned);
  }

  @Override
  public boolean exists(Folder folder) {
    String location = scope.locations().locate(folder);
    if (folder.kind() == Folder.Kind.TEMPORARY || changes.folders().containsKey(location)) {
      return !isPruned(location);
    }
    return scope.locations().volume(location).exists(location);
  }

  @Override
  public boolean isEmptied(Folder folder) {
    FolderChange change = changes.folders().get(scope.locations().locate(folder));
    return change != null && change.cleared;
  }

  /** Changes a partition's list of files, after the transaction's earlier changes to it. */
  public void record(Table table, Partition partition, FileDelta delta) {
    PartitionKey key = PartitionKey.of(table, partition.spec());
    if (table.definition().temporary()) {
      Map<PartitionKey, List<StoredFile>> files = scope.temporary().files();
      files.put(key, delta.applyTo(files.getOrDefault(key, List.of())));
      return;
    }
    if (!delta.keepsFiles()) {
      changes.carried().remove(key);
    }
    changes.partitions().merge(key, delta, FileDelta::then);
  }

  /** Puts files in a folder, and creates the folder. */
  public void fill(Table table, Folder folder, List<StoredFile> files) {
    FolderChange change = changeOf(table, folder);
    change.added.addAll(files);
    change.pruneBelow = null;
  }

  /** Takes committed files out of a partition's folder. */
  public void remove(Table table, Partition partition, Collection<String> names) {
    removalFrom(table, partition).removed.addAll(names);
  }

  /** Takes files out of a partition's folder, including any that this transaction put there. */
  void removeAny(Table table, Partition partition, Set<String> names) {
    remove(table, partition, names);
    changeOf(table, partition.folder()).added.removeIf(file -> names.contains(file.name()));
  }

  /** Takes every file out of a partition's folder. */
  void clear(Table table, Partition partition) {
    FolderChange change = removalFrom(table, partition);
    change.cleared = true;
    change.added.clear();
  }

  /** Throws if the folder belongs to one of Hive's transactional tables. */
  void refuseTransactional(Table table, Folder folder) {
    if (transactional.contains(table, folder)) {
      throw scope.error(
          HiveQlException.Code.UNSUPPORTED,
          "The folder %s can only be read: it %s. Copy its rows into a table of your own."
              .formatted(scope.locations().locate(folder), AcidPaths.OBJECTION));
    }
  }

  private boolean isPruned(String location) {
    FolderChange change = changes.folders().get(location);
    return change != null && change.pruneBelow != null;
  }

  private FolderChange removalFrom(Table table, Partition partition) {
    if (transactional.contains(table, partition.folder())) {
      // Not recorded, and so never made.
      return new FolderChange(partition.folder(), table.id());
    }
    FolderChange change = changeOf(table, partition.folder());
    if (change.formerOwner == null) {
      change.formerOwner =
          new Owner(table.name(), PartitionKey.of(table, partition.spec()), partition);
    }
    return change;
  }

  private FolderChange changeOf(Table table, Folder folder) {
    FolderChange fresh = new FolderChange(folder, table.id());
    // A change that is not recorded is never made, so a drop leaves a protected folder as it is.
    if (folder.kind() == Folder.Kind.TEMPORARY || rules.objection(table, folder).isPresent()) {
      return fresh;
    }
    FolderChange change =
        changes.folders().computeIfAbsent(scope.locations().locate(folder), l -> fresh);
    change.folder = folder;
    change.table = table.id();
    return change;
  }
}

package dev.skep.embedded.store;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.files.Disk.Likeness;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.files.Volume.Listed;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.staging.Staging.Waiting;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.store.layout.FileChanges;
import dev.skep.embedded.store.layout.FileChanges.FileDelta;
import dev.skep.embedded.store.layout.FileChanges.FolderChange;
import dev.skep.embedded.store.layout.FileChanges.Owner;
import dev.skep.embedded.store.layout.Links;
import dev.skep.embedded.store.rows.CatalogEdit;
import dev.skep.embedded.store.rows.CatalogRows;
import dev.skep.embedded.store.rows.CatalogRows.KeyedFile;
import dev.skep.embedded.store.rows.FolderStep;
import dev.skep.embedded.store.rows.FolderStep.Action;
import dev.skep.embedded.store.rows.Versioned;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.engine.EngineException;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.Locations;
import dev.skep.store.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The catalog rows and folder steps of one commit, planned against the latest commit and the
 * folders' present contents. A file that leaves a folder is held first, so it can be restored.
 */
final class CommitPlan {
  /**
   * The prefix of the subfolder in which a remote folder's replaced files wait until they expire.
   */
  static final String REPLACED = "/.skep-replaced-";

  private static final String DISPLACED = "/.skep-displaced-";

  private record UnknownFile(PartitionKey key, StoredFile file, long born) {}

  private final FileChanges changes;
  private final Map<String, Waiting> waiting;
  private final LocationResolver locations;
  private final Staging staging;
  private final Links links;
  private final Map<PartitionKey, List<Versioned<KeyedFile>>> history;

  private final Map<Long, StoredFile> ended = new LinkedHashMap<>();
  private final List<UnknownFile> unknownFiles = new ArrayList<>();
  private final Set<String> checkedFolders = new HashSet<>();
  private final List<FolderStep> steps = new ArrayList<>();
  private final List<FolderStep> confirmations = new ArrayList<>();
  private final Set<String> displacedFolders = new TreeSet<>();

  /** {@code waiting} has each new file of a listed folder, by its final address. */
  CommitPlan(
      FileChanges changes,
      Map<String, Waiting> waiting,
      LocationResolver locations,
      Staging staging,
      Handle store) {
    this.changes = changes;
    this.waiting = waiting;
    this.locations = locations;
    this.staging = staging;
    this.links = new Links(locations, store);
    List<PartitionKey> losingFiles =
        changes.partitions().keySet().stream().filter(key -> changes.of(key).losesFiles()).toList();
    history = CatalogRows.byPartition(new CatalogRows(store).files(losingFiles, 0));
    history.values().stream()
        .flatMap(List::stream)
        .filter(row -> row.isLive() && !changes.of(row.value().key()).keeps(row.value().file()))
        .forEach(row -> ended.put(row.value().id(), row.value().file()));
    // Folders are pruned before files are added, because a pruned folder may be needed again.
    List<String> emptied = new ArrayList<>(changes.folders().keySet());
    emptied.removeIf(
        location -> Objects.requireNonNull(changes.folders().get(location)).formerOwner == null);
    Map<String, List<Listed>> listings = locations.onEach(emptied, Volume::files);
    changes
        .folders()
        .forEach(
            (location, change) ->
                planRemovals(location, change, listings.getOrDefault(location, List.of())));
    changes.folders().values().forEach(this::planPruning);
    changes.folders().values().forEach(this::planAdditions);
    steps.addAll(confirmations);
  }

  List<FolderStep> steps() {
    return steps;
  }

  /** The locations that will keep replaced files that Skep did not write. */
  Set<String> displacedFolders() {
    return displacedFolders;
  }

  /** The addresses that must stay once this is committed. */
  Set<String> needed() {
    Set<String> needed = new HashSet<>();
    for (FolderStep step : steps) {
      needed.add(step.source());
      needed.add(step.target());
    }
    for (FileDelta change : changes.partitions().values()) {
      change.added().forEach(file -> recorded(file).held().ifPresent(needed::add));
    }
    ended.values().forEach(file -> file.held().ifPresent(needed::add));
    unknownFiles.forEach(foreign -> foreign.file().held().ifPresent(needed::add));
    return needed;
  }

  void writeTo(CatalogChanges definitions, CatalogEdit edit) {
    for (var change : definitions.entries().entrySet()) {
      edit.end(change.getKey());
      change.getValue().ifPresent(edit::add);
    }
    ended.forEach(edit::end);
    unknownFiles.forEach(found -> edit.addReplaced(found.key(), found.file(), found.born()));
    for (var change : definitions.partitions().entrySet()) {
      PartitionKey key = change.getKey();
      edit.end(key);
      change.getValue().partition().ifPresent(partition -> edit.add(key, partition));
      FileDelta delta = changes.of(key);
      delta.added().forEach(file -> edit.add(key, recorded(file)));
      if (delta.keepsFiles() && delta.losesFiles()) {
        edit.markRemovedAlone(key);
      }
    }
    edit.write();
  }

  /** A live file of a listed folder has no held copy. */
  private StoredFile recorded(StoredFile file) {
    return waiting.containsKey(file.address()) ? file.at(file.folder(), Optional.empty()) : file;
  }

  private void planRemovals(String location, FolderChange change, List<Listed> listing) {
    Owner owner = change.formerOwner;
    if (owner != null) {
      Map<String, KeyedFile> live = new HashMap<>();
      // A file that the catalog does not know counts as there since the folder was last emptied.
      long lastReplaced = 0;
      for (Versioned<KeyedFile> row : history.getOrDefault(owner.key(), List.of())) {
        StoredFile file = row.value().file();
        if (row.isLive() && locations.locate(file.folder()).equals(location)) {
          live.put(file.name(), row.value());
        } else if (!row.isLive() && file.held().isPresent() && !row.value().removedAlone()) {
          lastReplaced = Math.max(lastReplaced, row.died());
        }
      }
      for (Listed listed : listing) {
        if (change.removes(listed.name())) {
          refuseLinkedAway(listed);
          KeyedFile known = live.get(listed.name());
          remove(change, owner, listed, Optional.ofNullable(known), lastReplaced);
          live.remove(listed.name());
        }
      }
      // An earlier commit's pending step will still create this link, so remove it afterwards.
      for (KeyedFile row : live.values()) {
        StoredFile file = row.file();
        if (change.removes(file.name())
            && file.held().isPresent()
            && links.isUnfinished(locations.locate(file.address()))) {
          steps.add(new FolderStep(change.table, Action.UNLINK, file.held().get(), file.address()));
        }
      }
    }
  }

  /** Refuses to remove files from a subfolder that is a symbolic link to a protected place. */
  private void refuseLinkedAway(Listed listed) {
    if (!listed.name().contains("/") || Locations.isRemote(listed.location())) {
      return;
    }
    String folder = Locations.parent(listed.location());
    if (checkedFolders.add(folder)) {
      Optional<String> objection = locations.guard().objectionToLocation(folder);
      if (objection.isPresent()) {
        String reason = "Cannot replace the files in " + folder + ": it " + objection.get() + ".";
        throw new EngineException(EngineException.Kind.DATA, reason, null);
      }
    }
  }

  private void planAdditions(FolderChange change) {
    String folder = LocationResolver.addressOf(change.folder);
    if (change.pruneBelow == null && change.added.isEmpty()) {
      steps.add(new FolderStep(change.table, Action.CREATE, folder, folder));
    }
    for (StoredFile file : change.added) {
      Waiting sent = waiting.get(file.address());
      String held = file.held().orElseThrow();
      if (sent == null) {
        steps.add(new FolderStep(change.table, Action.LINK, held, file.address()));
      } else if (sent.isUpload()) {
        steps.add(new FolderStep(change.table, Action.COMPLETE, sent.handle(), file.address()));
        confirmations.add(new FolderStep(change.table, Action.CONFIRM, held, file.address()));
      } else {
        steps.add(new FolderStep(change.table, Action.PUBLISH, sent.handle(), file.address()));
      }
    }
  }

  private void remove(
      FolderChange change, Owner owner, Listed listed, Optional<KeyedFile> row, long since) {
    String folder = LocationResolver.addressOf(change.folder);
    String address = folder + "/" + listed.name();
    Optional<StoredFile> known = row.map(KeyedFile::file);
    Optional<String> held = known.flatMap(StoredFile::held);
    // Without hard links, a replaced file is kept by moving it aside, so that it is not downloaded.
    boolean linkable = locations.volume(address).can(FileIo.Ability.HARD_LINK, listed.location());
    if (held.isPresent()
        && linkable
        && Links.compare(known.get(), listed, locations) != Likeness.DIFFERENT) {
      unlink(change, held.get(), address);
      return;
    } else if (!change.folder.isListed() && links.isOwnLink(listed)) {
      return;
    }
    boolean intact = held.isEmpty() && known.filter(f -> f.bytes() == listed.bytes()).isPresent();
    boolean foreign = !UniqueIds.isUniqueName(listed.name()) || (known.isPresent() && !intact);
    String copy;
    if (!linkable) {
      String aside = folder + (foreign ? DISPLACED : REPLACED) + staging.id();
      copy = aside + "/" + listed.name();
      steps.add(new FolderStep(change.table, Action.SET_ASIDE, address, copy));
      if (foreign) {
        displacedFolders.add(aside);
      }
    } else {
      copy = staging.hold(listed.location(), listed.name());
      if (foreign) {
        displace(change, owner, copy, listed);
      }
      unlink(change, copy, address);
    }
    if (intact) {
      ended.put(row.orElseThrow().id(), known.orElseThrow().at(folder, Optional.of(copy)));
    } else {
      FileLayout layout = known.map(StoredFile::layout).orElse(owner.partition().layout());
      StoredFile file = StoredFile.foreign(folder, listed.name(), listed.bytes(), layout);
      unknownFiles.add(new UnknownFile(owner.key(), file.at(folder, Optional.of(copy)), since));
    }
  }

  private void displace(FolderChange change, Owner owner, String copy, Listed listed) {
    String aside = LocationResolver.DISPLACED + "/" + staging.id();
    String place = owner.table() + "/" + owner.partition().spec().path();
    steps.add(
        new FolderStep(change.table, Action.LINK, copy, aside + "/" + place + "/" + listed.name()));
    displacedFolders.add(locations.locate(aside));
  }

  /** If a new file is renamed over this one, an UNLINK step that is repeated could delete it. */
  private void unlink(FolderChange change, String held, String address) {
    if (!waiting.containsKey(address)) {
      steps.add(new FolderStep(change.table, Action.UNLINK, held, address));
    }
  }

  private void planPruning(FolderChange change) {
    if (change.pruneBelow != null && change.added.isEmpty()) {
      String folder = LocationResolver.addressOf(change.folder);
      steps.add(new FolderStep(change.table, Action.PRUNE, change.pruneBelow, folder));
    }
  }
}

package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.embedded.metastore.mapping.ForeignTables;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.staging.Syncs;
import dev.skep.engine.EngineException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Applies, finishes and undoes one intent. Finishing and undoing may be repeated after a crash. */
final class CommitSteps {
  private final CommitIntent intent;
  private final MetastoreClient client;
  private final FileMover mover;
  private final Map<ObjectName, FolderSwitch> owned = new LinkedHashMap<>();

  CommitSteps(CommitIntent intent, MetastoreClient client, FileMover mover) {
    this.intent = intent;
    this.client = client;
    this.mover = mover;
    intent.folders().forEach(folder -> folder.owner().ifPresent(owner -> owned.put(owner, folder)));
  }

  /**
   * Makes every change visible, in ways that {@link #undo} can take back. No old file is touched.
   */
  void apply(Map<String, String> sources) {
    for (boolean detour : List.of(true, false)) {
      List<FolderSteps> folders =
          intent.folders().stream()
              .filter(folder -> folder.detour() == detour)
              .map(this::steps)
              .toList();
      inParallel(
          folders.stream().flatMap(folder -> folder.preparation(sources).stream()).toList(),
          Runnable::run);
      inParallel(folders, FolderSteps::syncPrepared);
    }
    // A table takes its partitions along, so that no reader finds it empty.
    Set<Entry.Key> dropped =
        intent.changes().stream()
            .filter(change -> change.name().isTable() && change.after().isEmpty())
            .map(change -> change.name().key())
            .collect(Collectors.toSet());
    List<ObjectChange> changes = new ArrayList<>();
    for (ObjectChange change : intent.changes()) {
      if (change.name().isTable() && change.after().isEmpty()) {
        dropped.remove(change.name().key());
      }
      if (!dropped.contains(change.name().key())) {
        changes.add(
            new ObjectChange(
                change.before(), change.after().map(this::detoured), Optional.empty()));
      }
    }
    send(changes);
  }

  private MetastoreObject detoured(MetastoreObject object) {
    FolderSwitch folder = owned.get(object.name());
    return folder != null && folder.detour() ? pointedAt(object, folder.side()) : object;
  }

  private MetastoreObject pointedAt(MetastoreObject object, String folder) {
    MetastoreObject copy = object.copy();
    copy.setLocation(mover.locations().uri(folder));
    return copy;
  }

  private void send(List<ObjectChange> changes) {
    for (List<ObjectChange> group : groups(changes)) {
      ObjectChange first = group.get(0);
      List<MetastoreObject> after =
          group.stream().flatMap(change -> change.after().stream()).toList();
      mover.probe().accept("change the " + first.name());
      if (after.isEmpty()) {
        client.drop(group.stream().map(ObjectChange::name).toList());
      } else if (first.before().isEmpty()) {
        client.create(after);
        requireWritable(after.get(0));
      } else {
        client.alter(first.before().get().name(), after);
      }
    }
  }

  /** Some metastores make every new managed table transactional. */
  private void requireWritable(MetastoreObject created) {
    if (created.name().isTable()
        && WriteMarks.isBy(created, intent.id())
        && client
            .get(created.name())
            .filter(table -> ForeignTables.isTransactional(table.parameters()))
            .isPresent()) {
      throw new EngineException(
          EngineException.Kind.DATA,
          "The metastore made the "
              + created.name()
              + " transactional, and Skep cannot write such a table. Create it as EXTERNAL.",
          null);
    }
  }

  /** Neighbouring changes of one kind to one table's partitions, which take one call. */
  private static List<List<ObjectChange>> groups(List<ObjectChange> changes) {
    List<List<ObjectChange>> groups = new ArrayList<>();
    for (ObjectChange change : changes) {
      if (groups.isEmpty() || !areAlike(groups.get(groups.size() - 1).get(0), change)) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(change);
    }
    return groups;
  }

  private static boolean areAlike(ObjectChange one, ObjectChange other) {
    return one.name().isPartition()
        && other.name().isPartition()
        && one.name().key().equals(other.name().key())
        && one.before().isPresent() == other.before().isPresent()
        && one.after().isPresent() == other.after().isPresent();
  }

  /**
   * Brings the folders up to date, and points their owners back at them. Returns the switches whose
   * owners another program has dropped, renamed or moved, so that their side folders may be in use.
   */
  List<FolderSwitch> finish(Map<String, String> sources) {
    inParallel(
        intent.folders().stream().filter(folder -> !folder.detour()).map(this::steps).toList(),
        FolderSteps::removeOld);
    Map<ObjectName, MetastoreObject> owners = client.get(detourOwners());
    List<FolderSwitch> lost = new ArrayList<>();
    List<FolderSteps> due = new ArrayList<>();
    for (ObjectName name : detourOwners()) {
      FolderSwitch folder = Objects.requireNonNull(owned.get(name));
      MetastoreObject owner = owners.get(name);
      boolean back = owner != null && isAt(owner, folder);
      if (owner == null || (!back && !folder.leadsToSide(owner))) {
        lost.add(folder);
        steps(folder).removeOld();
      } else if (!back || !WriteMarks.isBy(owner, intent.id())) {
        // A writer that had looked up the owner before the switch may have stored its old state.
        due.add(steps(folder));
      }
    }
    inParallel(due, folder -> folder.copyBack(sources));
    pointBack();
    intent.folders().stream()
        .sorted(Comparator.comparing(FolderSwitch::folder).reversed())
        .forEach(folder -> folder.pruneUpTo().ifPresent(top -> mover.prune(folder.folder(), top)));
    return lost;
  }

  /** Repairs the owners that a slow writer has pointed at their side folders again. */
  void leaveSides() {
    client
        .get(detourOwners())
        .forEach(
            (name, owner) -> {
              FolderSwitch folder = Objects.requireNonNull(owned.get(name));
              if (folder.leadsToSide(owner)) {
                steps(folder).copyBack(Map.of());
              }
            });
    pointBack();
  }

  private void pointBack() {
    Map<ObjectName, MetastoreObject> owners = client.get(detourOwners());
    List<ObjectChange> changes = new ArrayList<>();
    for (ObjectName name : detourOwners()) {
      FolderSwitch folder = Objects.requireNonNull(owned.get(name));
      MetastoreObject owner = owners.get(name);
      if (owner != null && folder.leadsToSide(owner)) {
        changes.add(
            new ObjectChange(
                Optional.of(owner),
                Optional.of(pointedAt(owner, folder.folder())),
                Optional.empty()));
      }
    }
    send(changes);
  }

  private List<ObjectName> detourOwners() {
    return owned.entrySet().stream()
        .filter(each -> each.getValue().detour())
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean isAt(MetastoreObject owner, FolderSwitch folder) {
    return owner.location().equals(MetastoreObject.normal(folder.folder()));
  }

  /** Takes back whatever {@link #apply} has done. Returns the same as {@link #finish}. */
  List<FolderSwitch> undo() {
    List<FolderSwitch> lost = new ArrayList<>();
    List<ObjectChange> changes = new ArrayList<>(intent.changes());
    Collections.reverse(changes);
    boolean renames = changes.stream().anyMatch(ObjectChange::renames);
    for (List<ObjectChange> group : groups(changes)) {
      Map<ObjectName, MetastoreObject> present =
          client.get(group.stream().map(ObjectChange::name).toList());
      List<ObjectChange> reversals = new ArrayList<>();
      for (ObjectChange change : group) {
        MetastoreObject now = present.get(change.name());
        reversal(change, Optional.ofNullable(now)).ifPresent(reversals::add);
        FolderSwitch folder = owned.get(change.name());
        if (now == null
            && folder != null
            && folder.detour()
            && change.before().isPresent()
            && change.after().isPresent()
            && !renames) {
          lost.add(folder);
        }
      }
      sendReversals(reversals);
    }
    inParallel(intent.folders().stream().map(this::steps).toList(), FolderSteps::takeBack);
    pruneCreated();
    return lost;
  }

  /** Hive 2 refuses to narrow a column again. The wider type then stays, which misreads no row. */
  private void sendReversals(List<ObjectChange> reversals) {
    try {
      send(reversals);
    } catch (UncheckedIOException e) {
      if (!String.valueOf(e.getMessage()).contains("types incompatible")) {
        throw e;
      }
      reversals.forEach(
          each ->
              each.after()
                  .orElseThrow()
                  .storage()
                  .setCols(each.before().orElseThrow().storage().getCols()));
      send(reversals);
    }
  }

  private Optional<ObjectChange> reversal(ObjectChange change, Optional<MetastoreObject> present) {
    if (change.after().isEmpty()) {
      boolean hasTable =
          !change.name().isPartition()
              || present.isPresent()
              || client.get(ObjectName.of(change.name().key())).isPresent();
      return present.isEmpty() && hasTable
          ? Optional.of(new ObjectChange(present, change.before(), Optional.empty()))
          : Optional.empty();
    } else if (present.isEmpty() || !isOwn(present.get(), change.after().get())) {
      return Optional.empty();
    }
    MetastoreObject now = present.get();
    FolderSwitch folder = owned.get(change.name());
    List<FileStamp> others = folder == null ? List.of() : steps(folder).othersFiles();
    if (folder != null && folder.detour() && !others.isEmpty()) {
      steps(folder).rescue(others, change.before().isEmpty(), intent.id());
    }
    if (change.before().isEmpty() && others.isEmpty() && !hasContent(now)) {
      return Optional.of(new ObjectChange(present, Optional.empty(), Optional.empty()));
    }
    // What another program has written into stays, without the commit's rows.
    MetastoreObject target =
        change
            .before()
            .map(MetastoreObject::copy)
            .orElseGet(() -> folder == null ? now.copy() : pointedAt(now, folder.folder()));
    Map<String, String> planned = change.after().get().parameters();
    now.parameters()
        .forEach(
            (key, value) -> {
              if (!value.equals(planned.get(key)) && !WriteMarks.isMark(key)) {
                target.parameters().put(key, value);
              }
            });
    if (change.before().isEmpty()) {
      target.parameters().keySet().removeIf(WriteMarks::isMark);
    } else if (!others.isEmpty()) {
      WriteMarks.forgetStatistics(target);
    }
    return Optional.of(new ObjectChange(present, Optional.of(target), Optional.empty()));
  }

  /** A function has no parameters to mark. */
  private boolean isOwn(MetastoreObject present, MetastoreObject planned) {
    return present.name().key().kind() == Entry.Kind.FUNCTION
        ? present.function().getClassName().equals(planned.function().getClassName())
        : WriteMarks.isBy(present, intent.id());
  }

  private boolean hasContent(MetastoreObject object) {
    Entry.Key key = object.name().key();
    if (key.kind() == Entry.Kind.DATABASE) {
      return !client.names(Entry.Kind.TABLE, key.name()).isEmpty()
          || !client.names(Entry.Kind.FUNCTION, key.name()).isEmpty();
    }
    return object.name().isTable()
        && !object.partitionColumns().isEmpty()
        && !client.partitions().names(object.name().table()).isEmpty();
  }

  /** An empty folder that is left behind would become a partition at the next MSCK. */
  private void pruneCreated() {
    List<ObjectName> created =
        intent.changes().stream()
            .filter(change -> change.before().isEmpty())
            .map(ObjectChange::name)
            .toList();
    Set<ObjectName> staying = client.get(created).keySet();
    for (ObjectName name : created) {
      FolderSwitch folder = owned.get(name);
      if (folder != null && !folder.added().isEmpty() && !staying.contains(name)) {
        mover.prune(folder.folder(), folder.folder());
      }
    }
  }

  private FolderSteps steps(FolderSwitch folder) {
    return new FolderSteps(folder, mover);
  }

  private static <T> void inParallel(List<T> items, Consumer<T> work) {
    Syncs threads = new Syncs();
    items.forEach(item -> threads.start(() -> work.accept(item)));
    threads.await();
  }
}

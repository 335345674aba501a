package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogChanges.PartitionUpdate;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.ObjectChange;
import dev.skep.embedded.metastore.commit.ObjectChange.RowChange;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.embedded.metastore.mapping.PartitionMapping;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.engine.PartitionChange;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Plans a commit's changes to partitions, with their versions and statistics, and checks them for
 * conflicts.
 */
record PartitionPlanner(
    TransactionScope scope,
    MetastoreReader reader,
    CatalogChanges changes,
    FolderPlans folders,
    Map<ObjectName, MetastoreObject> restored) {

  /**
   * The changes to a table's partitions: drops, then additions, then the rest.
   *
   * @param present the table's object now, if the metastore has it
   * @param owner the table as it is when these changes are made
   */
  List<ObjectChange> partitions(Optional<MetastoreObject> present, PartitionMapping owner) {
    Table table = owner.table();
    Map<PartitionKey, PartitionUpdate> updates =
        PartitionKey.ofTable(changes.partitions(), table.id());
    if (updates.isEmpty() || table.definition().partitionColumns().isEmpty()) {
      return List.of();
    }
    Set<PartitionSpec> specs =
        updates.values().stream().map(PartitionUpdate::spec).collect(Collectors.toSet());
    Map<PartitionSpec, MetastoreObject> found = new HashMap<>();
    present.ifPresent(
        object ->
            reader
                .fetch(new PartitionMapping(object, table), specs)
                .forEach(
                    each -> found.put(owner.spec(each.name().partition()), each.in(table.name()))));
    List<ObjectChange> planned = new ArrayList<>();
    updates.forEach(
        (key, update) -> {
          Optional<MetastoreObject> before = Optional.ofNullable(found.get(update.spec()));
          ObjectName name =
              before.map(MetastoreObject::name).orElse(ObjectName.of(table.name(), update.spec()));
          check(key, update, name, before, before.map(each -> owner.partition(each).layout()));
          Optional<MetastoreObject> base =
              Optional.ofNullable(restored.get(ObjectName.of(table.name(), update.spec())))
                  .or(() -> before);
          Optional<MetastoreObject> after =
              update.partition().map(partition -> owner.changed(base, partition, uriOf(partition)));
          if (before.isPresent() || after.isPresent()) {
            planned.add(withRows(before, after, update));
          }
        });
    planned.sort(
        Comparator.comparing(
            change -> change.after().isEmpty() ? 0 : change.before().isEmpty() ? 1 : 2));
    return planned;
  }

  /**
   * The change to a table's own object, which stands for its partition if it is not partitioned.
   */
  ObjectChange table(
      Optional<MetastoreObject> before, Optional<MetastoreObject> after, Table table) {
    PartitionKey key = PartitionKey.of(table, PartitionSpec.NONE);
    PartitionUpdate update = changes.partitions().get(key);
    if (update == null) {
      return new ObjectChange(before, after, Optional.empty());
    }
    check(key, update, ObjectName.of(table.name()), before, Optional.empty());
    return withRows(before, after, update);
  }

  /**
   * An append or an overwrite may follow another writer's, unless the transaction read the
   * partition.
   */
  private void check(
      PartitionKey key,
      PartitionUpdate update,
      ObjectName name,
      Optional<MetastoreObject> present,
      Optional<FileLayout> layout) {
    Optional<MetastoreObject> seen = reader.object(key);
    boolean unchanged =
        (seen.isPresent() && present.isPresent())
            ? WriteMarks.same(seen.get(), present.get())
                && Objects.equals(seen.get().storage().getCols(), present.get().storage().getCols())
                && !folders.changedSinceSeen(folderOf(present.get()))
            : (seen.isEmpty() && present.isEmpty());
    boolean mayFollow =
        update.onlyWrites()
            && !changes.reads().includes(key, update.spec())
            && present.map(MetastoreObject::location).equals(update.partition().map(this::uriOf))
            && (layout.isEmpty() || layout.equals(update.partition().map(Partition::layout)));
    if (!unchanged && !mayFollow) {
      throw new LostRace(name);
    }
  }

  /** Marks {@code after} with its version and statistics, and records the earlier ones. */
  private ObjectChange withRows(
      Optional<MetastoreObject> before, Optional<MetastoreObject> after, PartitionUpdate update) {
    String oldFolder = folderOf(before.or(() -> after).orElseThrow());
    Optional<List<FileStamp>> oldFiles = folders.of(oldFolder).map(FolderPlans.Plan::before);
    String from =
        before
            .map(
                object ->
                    oldFiles
                        .map(files -> WriteMarks.version(object, files))
                        .orElse(WriteMarks.version(object)))
            .orElse(PartitionChange.ABSENT);
    before.ifPresent(unused -> folders.noteVisible(oldFolder));
    if (after.isPresent()) {
      MetastoreObject object = after.get();
      Partition partition = update.partition().orElseThrow();
      String folder = folderOf(object);
      folders.noteOwner(folder, object.name());
      boolean own = partition.version().equals(scope.staging().id());
      FolderPlans.Plan plan = folders.of(folder).orElse(null);
      if (plan != null) {
        WriteMarks.setVersion(
            object,
            own ? partition.version() : plan.edit().carriedVersion.orElse(from),
            partition.author(),
            plan.after());
        WriteMarks.setStatistics(
            object, plan.after(), plan.rows(before.filter(unused -> folder.equals(oldFolder))));
      } else if (own) {
        WriteMarks.setVersion(object, partition.version(), partition.author(), List.of());
      }
    }
    String to = after.map(WriteMarks::version).orElse(PartitionChange.ABSENT);
    return new ObjectChange(
        before, after, Optional.of(new RowChange(from, to, oldFolder, oldFiles)));
  }

  private String folderOf(MetastoreObject object) {
    return LocationResolver.isSupported(object.location())
        ? scope.locations().locate(object.location())
        : object.location();
  }

  private String uriOf(Partition partition) {
    String path = partition.folder().path();
    return LocationResolver.isSupported(path) ? scope.locations().uri(path) : path;
  }
}

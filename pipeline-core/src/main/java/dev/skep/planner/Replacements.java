package dev.skep.planner;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.PartitionValue;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import dev.skep.place.Place;
import dev.skep.plan.PeriodScope;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Replacement.Manner;
import dev.skep.project.Project;
import dev.skep.task.Footprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out, from a task's footprint and the text of its HiveQL, what it replaces. */
final class Replacements {
  private final EnginePlaces places;
  private final PlannedTask task;
  private final List<Replacement> found = new ArrayList<>();

  /** A drop is a replacement only if the script then creates the table or partition again. */
  private final Set<TableName> droppedTables = new HashSet<>();

  private final Set<Place> droppedPartitions = new HashSet<>();

  /** The LOCATIONs that the task's own scripts give to external tables. */
  private final Map<TableName, String> locations = new HashMap<>();

  private Replacements(Project project, PlannedTask task) {
    this.places = new EnginePlaces(project, task.engine());
    this.task = task;
  }

  static List<Replacement> of(PlannedTask task, Project project) {
    return new Replacements(project, task).find();
  }

  private List<Replacement> find() {
    PeriodScope scope = task.scope();
    for (Footprint.Write write : task.footprint().writes()) {
      Manner manner =
          write.extent() == Footprint.Extent.ANY_PARTITION ? Manner.PICKS : Manner.REPLACES;
      add(
          write.table(),
          write.extent() == Footprint.Extent.PERIOD
              ? scope.period().spec().and(write.slice())
              : write.slice(),
          task.definition().task().merges() ? Manner.MERGES : manner);
    }
    task.effects().outside().forEach(this::addOutside);
    for (SqlText script : task.footprint().scripts()) {
      TableReferences references = scope.references(script);
      references.statements().forEach(statement -> read(statement, references));
    }
    return found;
  }

  private void add(TableName table, PartitionSpec rows, Manner manner) {
    found.add(new Replacement(task, places.table(table, rows), Optional.of(table), manner));
  }

  private void addOutside(Place place) {
    found.add(new Replacement(task, place, Optional.empty(), Manner.REPLACES));
  }

  /** Follows one statement. It skips temporary tables, which no other task can see. */
  private void read(Statement statement, TableReferences script) {
    if (statement instanceof Insert insert) {
      for (Insert.Branch branch : insert.branches()) {
        if (branch.target() instanceof Insert.TableTarget target) {
          boolean overwrite = target.overwrite() && !target.ifNotExists();
          script
              .tableOf(target.table())
              .ifPresent(table -> write(table, target.partition(), overwrite));
        }
      }
    } else if (statement instanceof RowChange change && change.has(RowChange.Action.INSERT)) {
      script.tableOf(change.target().name()).ifPresent(table -> write(table, List.of(), false));
    } else if (statement instanceof Statement.Load load) {
      script
          .tableOf(load.table())
          .ifPresent(table -> write(table, load.partition(), load.overwrite()));
    } else if (statement instanceof Statement.Truncate truncate) {
      script
          .tableOf(truncate.table())
          .ifPresent(
              table -> add(table, PartitionValue.constants(truncate.partition()), Manner.EMPTIES));
    } else if (statement instanceof Statement.DropTable drop) {
      script.tableOf(drop.name()).ifPresent(this::drop);
    } else if (statement instanceof CreateTable create) {
      script.tableOf(create.name()).ifPresent(table -> create(table, create));
    } else if (statement instanceof AlterTable alter) {
      if (alter.change() instanceof AlterTable.Rename rename) {
        script.tableOf(alter.name()).ifPresent(this::drop);
        script.tableOf(rename.to()).ifPresent(table -> write(table, List.of(), true));
      } else if (alter.change() instanceof AlterTable.DropPartitions drop) {
        script
            .tableOf(alter.name())
            .ifPresent(
                table -> drop.partitions().forEach(conditions -> dropPartition(table, conditions)));
      }
    }
  }

  private void write(TableName table, List<PartitionValue> partition, boolean overwrite) {
    PartitionSpec rows = PartitionValue.constants(partition);
    Place place = places.table(table, rows);
    found.replaceAll(
        earlier ->
            earlier.manner() == Manner.EMPTIES && earlier.place().overlaps(place)
                ? new Replacement(task, earlier.place(), earlier.table(), Manner.REPLACES)
                : earlier);
    if (overwrite || droppedPartitions.stream().anyMatch(place::overlaps)) {
      boolean picks = rows.values().size() < partition.size();
      add(table, rows, picks ? Manner.PICKS : Manner.REPLACES);
      String location = locations.get(table);
      if (location != null && !picks) {
        Place folder =
            places.folder(rows.values().isEmpty() ? location : location + "/" + rows.path(), false);
        found.add(new Replacement(task, folder, Optional.of(table), Manner.REPLACES));
      }
    }
  }

  private void drop(TableName table) {
    // An external table's folder stays as it was written.
    found.removeIf(
        earlier -> earlier.table().equals(Optional.of(table)) && earlier.place().path().isEmpty());
    locations.remove(table);
    droppedTables.add(table);
  }

  private void dropPartition(TableName table, List<AlterTable.PartitionCondition> conditions) {
    if (conditions.stream().allMatch(condition -> condition.operator().equals("="))) {
      Map<String, String> values = new LinkedHashMap<>();
      conditions.forEach(condition -> values.put(condition.column(), condition.value()));
      droppedPartitions.add(places.table(table, new PartitionSpec(values)));
    }
  }

  /** An external table that is made again has the files that it had. */
  private void create(TableName table, CreateTable create) {
    String location = create.location();
    if (create.external() && location != null && location.indexOf(0) < 0) {
      locations.put(table, location);
    }
    boolean again = droppedTables.contains(table);
    if (create.query() != null && (again || !create.ifNotExists())) {
      add(table, PartitionSpec.NONE, Manner.REPLACES);
    } else if (again && !create.external()) {
      add(table, PartitionSpec.NONE, Manner.EMPTIES);
    }
  }
}

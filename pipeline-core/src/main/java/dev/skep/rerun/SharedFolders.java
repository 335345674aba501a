package dev.skep.rerun;

import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.place.Place;
import dev.skep.place.Targets;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import dev.skep.task.TablesByLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The rule that a folder has one owner, whether tasks reach it through a table's LOCATION, an
 * export or INSERT OVERWRITE DIRECTORY. A table that only reads the folder owns nothing.
 */
record SharedFolders(TaskHistory history, OverwriteGuard guard, Supplier<Transaction> transaction) {
  /** Call it before the task runs, because a statement replaces its folder at once. */
  void checkPlaces() {
    TablesByLocation tables = tables(name -> isInput(name) || isRecorded(name));
    for (Place place : history.task.effects().outside()) {
      if (place.path().isEmpty()) {
        continue;
      }
      List<RecordedWrite> others = new ArrayList<>();
      Stream.concat(Stream.of(place.id()), place.folders().stream())
          .forEach(id -> newest(id, PartitionSpec.NONE).ifPresent(others::add));
      for (TablesByLocation.Found table : tables.at(place, name -> true)) {
        for (PartitionSpec partition : table.partitionsAt(place)) {
          requireUnread(place, table.name(), partition);
          // An export adds its file to those that the table has, and replaces none of them.
          if (!isExported(place)) {
            newest(history.targetOf(table.name()), partition).ifPresent(others::add);
          }
        }
      }
      requireOwner(place.name(), newest(place.id(), PartitionSpec.NONE), others);
    }
  }

  private boolean isExported(Place place) {
    return history.task.footprint().replacedOutside().contains(place);
  }

  /** A script may read what it has just written, but an export has read all before it writes. */
  private void requireUnread(Place place, TableName table, PartitionSpec partition) {
    Access.Kind kind = partition.values().isEmpty() ? Access.Kind.WHOLE : Access.Kind.PARTITION;
    Access.Write write = new Access.Write(table, kind, partition);
    for (PlannedTask reader : history.plan.tasks().values()) {
      if (reader.effects().inputs().contains(table)
          && reader.access().sees(write, history.span)
          && (reader.name().equals(history.task.name())
              ? isExported(place)
              : history.plan.precedes(reader.name(), history.task.name()))) {
        throw guard.failure(
            "%s would replace %s, where %s reads the table %s. A rerun would read the result as input. Write somewhere else."
                .formatted(history.task.name(), place, reader.name(), table));
      }
    }
  }

  /** For the writes that the transaction has staged. */
  void checkTables(List<RecordedWrite> writes) {
    TablesByLocation tables = tables(this::isRecorded);
    writes.stream()
        .filter(write -> write.kind() == RecordedWrite.Kind.REPLACE)
        .forEach(write -> checkTable(write, tables));
  }

  private void checkTable(RecordedWrite write, TablesByLocation tables) {
    List<Place> emptied =
        transaction.get().emptiedLocations(write.table(), write.partition()).stream()
            .map(location -> Targets.location(history.task.scope().project(), location))
            .toList();
    if (emptied.isEmpty()) {
      return;
    }
    Place folder = emptied.get(0);
    List<RecordedWrite> others = new ArrayList<>();
    Stream.concat(emptied.stream().map(Place::id), folder.folders().stream())
        .forEach(id -> newest(id, PartitionSpec.NONE).ifPresent(others::add));
    for (TablesByLocation.Found table : tables.at(folder, name -> !name.equals(write.table()))) {
      for (PartitionSpec partition : table.partitionsAt(folder)) {
        newest(history.targetOf(table.name()), partition).ifPresent(others::add);
      }
    }
    requireOwner(
        "the folder of " + write.place(), newest(write.target(), write.partition()), others);
  }

  private TablesByLocation tables(Predicate<TableName> candidates) {
    return new TablesByLocation(history.task.scope().project(), transaction, candidates);
  }

  private boolean isInput(TableName table) {
    return history.plan.tasks().values().stream()
        .anyMatch(task -> task.effects().inputs().contains(table));
  }

  /** Only a table that a task has written can own a folder. */
  private boolean isRecorded(TableName table) {
    return history.ledger.writes().hasTarget(history.targetOf(table));
  }

  private Optional<RecordedWrite> newest(String target, PartitionSpec partition) {
    return history.ledger.writes().newest(target, partition);
  }

  /** Ignores writes from before the task's own last one, which took the folder over. */
  private void requireOwner(
      String place, Optional<RecordedWrite> last, List<RecordedWrite> others) {
    long since = last.filter(history::isBySameTask).map(RecordedWrite::id).orElse(0L);
    others.stream()
        .filter(other -> other.id() > since)
        .forEach(other -> guard.requireNoRival(place, other));
  }
}

package dev.skep.plan;

import dev.skep.hiveql.TableName;
import dev.skep.pipeline.TaskDefinition;
import dev.skep.pipeline.TaskOptions;
import dev.skep.task.Footprint;
import dev.skep.yaml.ByteSize;
import java.util.Optional;

/**
 * A task in one period.
 *
 * @param memory its own limit, or else its share of the memory budget
 * @param hash changes whenever the task's definition would give another result
 */
public record PlannedTask(
    TaskDefinition definition,
    PeriodScope scope,
    Footprint footprint,
    Access access,
    String engine,
    Optional<ByteSize> memory,
    String hash,
    Effects effects) {

  public String name() {
    return definition.name();
  }

  public TaskOptions options() {
    return definition.options();
  }

  public boolean waitsOnly() {
    return footprint.nature() == Footprint.Nature.WAITING;
  }

  /** Whether it merges new rows into those that the table has. */
  public boolean mergesInto(TableName table) {
    return definition.task().merges()
        && footprint.writes().stream().limit(1).anyMatch(write -> write.table().equals(table));
  }

  /** Whether what it writes to a table may depend on what the table holds. */
  public boolean buildsOn(TableName table) {
    return mergesInto(table)
        || (effects.inputs().contains(table) && access.writes(table, Access.Kind::addsRows));
  }

  /** Why Skep never runs it again by itself. */
  public Optional<String> whyNotRepeatable() {
    return switch (footprint.nature()) {
      case SNAPSHOT -> Optional.of("it is a snapshot of a database");
      case EXTRACT -> Optional.of("it reads a database, which has moved on");
      case OPAQUE -> Optional.of("a " + definition.type() + " task may not be safe to repeat");
      case REPEATABLE, WAITING ->
          effects.consumes().stream()
              .findFirst()
              .map(table -> "it has moved its files into " + table);
    };
  }
}

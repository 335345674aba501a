package dev.skep.plan;

import dev.skep.hiveql.TableName;
import dev.skep.pipeline.TaskDefinition;
import dev.skep.pipeline.TaskOptions;
import dev.skep.task.Footprint;
import dev.skep.yaml.ByteSize;
import java.util.Optional;
import java.util.Set;

/**
 * A task in one period.
 *
 * @param memory its own limit, or else its share of the memory budget
 * @param hash changes whenever the task's definition would give another result
 * @param appends the tables that a second run would add the same rows to again
 */
public record PlannedTask(
    TaskDefinition definition,
    PeriodScope scope,
    Footprint footprint,
    Access access,
    String engine,
    Optional<ByteSize> memory,
    String hash,
    Set<TableName> appends) {

  public String name() {
    return definition.name();
  }

  public TaskOptions options() {
    return definition.options();
  }

  public boolean waitsOnly() {
    return footprint.nature() == Footprint.Nature.WAITING;
  }
}

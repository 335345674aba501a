package dev.skep.plan;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.task.Footprint;
import dev.skep.yaml.DefinitionException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Refuses a pipeline in which one task's {@code into} discards, unread, what another's wrote. */
final class Overwrites {
  private record Place(String engine, TableName table, PartitionSpec slice) {}

  private Overwrites() {}

  static void refuse(Collection<PlannedTask> inOrder) {
    Map<Place, String> writers = new HashMap<>();
    for (PlannedTask task : inOrder) {
      for (Footprint.Write write : task.footprint().writes()) {
        String earlier =
            writers.put(new Place(task.engine(), write.table(), write.slice()), task.name());
        if (earlier != null
            && write.extent() != Footprint.Extent.ANY_PARTITION
            && !task.definition().task().merges()
            && !task.access().reads(write.table())) {
          throw new DefinitionException(
              task.definition().position(),
              "%s would replace the rows that %s has just written to %s. Give each task its own 'into', and combine them in a load with UNION ALL."
                  .formatted(task.name(), earlier, write.table()));
        }
      }
    }
  }
}

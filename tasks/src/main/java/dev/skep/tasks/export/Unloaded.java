package dev.skep.tasks.export;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.SqlText;
import dev.skep.task.TaskContext;
import dev.skep.yaml.DefinitionException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A query's result in a local Parquet file. */
record Unloaded(Path parquet, List<Column> columns, long rows) {
  /**
   * Empty in a rehearsal, which only checks the query. A file to be published is {@code packed}.
   */
  static Optional<Unloaded> of(SqlText query, boolean packed, TaskContext context) {
    List<Column> columns = context.transaction().describe(query);
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw new DefinitionException(
            query.positionOf(0),
            "The result has two columns named " + column.name() + ". Rename one with AS.");
      }
    }
    return context.obtain(
        () -> {
          Path parquet = context.transaction().newStagingFolder().resolve("result.parquet");
          return new Unloaded(
              parquet, columns, context.transaction().unload(query, parquet, packed));
        });
  }
}

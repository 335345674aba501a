package dev.skep.embedded;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.engine.EngineException;
import dev.skep.yaml.ByteSize;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Stops a transaction before it scans more than a number of stored bytes. Each file counts once.
 */
final class ReadBudget {
  private final LongSupplier limit;
  private final String stagingFolder;
  private final Set<String> counted = new HashSet<>();
  private long bytes;

  ReadBudget(LongSupplier limit, Path warehouse) {
    this.limit = limit;
    this.stagingFolder = warehouse.resolve(LocationResolver.HIDDEN) + "/";
  }

  synchronized void spend(Table table, List<DataFile> files) {
    for (DataFile file : files) {
      // What the task has computed itself, and now checks, is no input.
      if (!file.source().startsWith(stagingFolder) && counted.add(file.source())) {
        bytes += file.bytes();
      }
    }
    if (bytes > limit.getAsLong()) {
      throw EngineException.tooLarge(
          "with %s it reads %s, which is more than %s"
              .formatted(table.name(), new ByteSize(bytes), new ByteSize(limit.getAsLong())),
          null);
    }
  }
}

package dev.skep.embedded.catalog;

import dev.skep.engine.Author;
import dev.skep.hiveql.PartitionSpec;

/**
 * A partition. An unpartitioned table has exactly one, with no values.
 *
 * @param layout what the table had when this was created or last replaced
 * @param version changes with every write, and returns with a restore
 */
public record Partition(
    PartitionSpec spec, Folder folder, FileLayout layout, String version, Author author) {
  public Partition under(FileLayout other) {
    return new Partition(spec, folder, other, version, author);
  }

  public Partition in(Folder other) {
    return new Partition(spec, other, layout, version, author);
  }
}

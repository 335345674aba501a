package dev.skep.embedded.metastore.client;

import dev.skep.embedded.catalog.Entry;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;

/**
 * Names a database, table, function or partition in the metastore.
 *
 * @param partition a partition's name as the metastore spells it, and otherwise empty
 */
public record ObjectName(Entry.Key key, String partition) {

  public static ObjectName of(Entry.Key key) {
    return new ObjectName(key, "");
  }

  public static ObjectName of(TableName table) {
    return of(Entry.Key.ofTable(table));
  }

  /** For an unpartitioned table's only partition, this is the table itself. */
  public static ObjectName of(TableName table, PartitionSpec spec) {
    return new ObjectName(Entry.Key.ofTable(table), spec.path());
  }

  public boolean isPartition() {
    return !partition.isEmpty();
  }

  public boolean isTable() {
    return key.kind() == Entry.Kind.TABLE && !isPartition();
  }

  /** For a table or a partition. */
  public TableName table() {
    return new TableName(key.database(), key.name());
  }

  @Override
  public String toString() {
    return isPartition() ? "partition " + partition + " of " + key : key.toString();
  }
}

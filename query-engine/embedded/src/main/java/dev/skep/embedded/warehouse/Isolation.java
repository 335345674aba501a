package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import java.util.List;

/**
 * Watches the statements of a warehouse that lies over another, and keeps them from changing
 * anything outside it. Any thread may call it.
 */
public interface Isolation {
  /** Whether INSERT OVERWRITE DIRECTORY is carried out. It may throw instead. */
  boolean writesDirectory(String location, Position position);

  /** Throws if the script of a TRANSFORM may not run. */
  default void runsScript(PlanNode.Script script) {}

  /** LOAD DATA is about to copy these files. It never moves them. */
  default void loads(String location) {}

  default void calls(String function, List<Expr> arguments, Expr result, Position position) {}

  default void runs(QueryPlan plan, Position position) {}

  /** A write has the values {@code fixed}, and takes the others from its rows. */
  default void writesDynamically(TableName table, PartitionSpec fixed) {}

  /**
   * A real run would have changed the files at a location, and this one has left them.
   *
   * @param inherited whether it did so through a partition that the base has there
   */
  default void bypasses(String location, boolean inherited) {}

  /** A table needs the files at a location that the overlay has bypassed. It may throw. */
  void readsBypassed(Table table, String location, Position position);

  /** A scan reads files that the overlay did not write. */
  default void scans(Table table, List<DataFile> files) {}

  /** Whether an append to an inherited partition keeps the rows that it has. */
  default boolean appendKeepsRows(TableName table, PartitionSpec partition, String version) {
    return true;
  }
}

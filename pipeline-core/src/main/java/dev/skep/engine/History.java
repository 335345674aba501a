package dev.skep.engine;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.function.Consumer;

/** What a {@link QueryEngine} also is if it keeps what its writes replace. */
public interface History {
  /** What to undo. */
  sealed interface Request {}

  /** The last write to a table, or its drop. The same write to its rejects is undone with it. */
  record LastWrite(TableName table) implements Request {}

  /**
   * The last write to one period of a table, and to that of its rejects.
   *
   * @param dt a value, or a partition's name such as {@code dt=2021-03-01/region=eu}
   */
  record LastWriteOfPeriod(TableName table, String dt) implements Request {}

  /** All that a run wrote. With {@code force}, also what has since been written over it. */
  record Run(String id, boolean force) implements Request {}

  /**
   * One thing that a restore changed.
   *
   * @param partition without values for a table as a whole
   * @param removed whether it is gone, since it did not exist before
   */
  record Restored(TableName table, PartitionSpec partition, boolean removed) {}

  /** What was put back. Restoring the run {@code id} undoes it. */
  record Restoration(String id, List<Restored> changes) {}

  /** A partition's version before and after a restore; {@link PartitionChange#ABSENT} for none. */
  record Reversion(TableName table, PartitionSpec partition, String from, String to) {}

  /** Work on the store that stands or falls with a restore. */
  @FunctionalInterface
  interface RestoreHook {
    void beforeCommit(String id, List<Reversion> reversions);
  }

  /**
   * Puts back all that is asked at one point, or throws {@link EngineException}, having changed
   * nothing, to say why it cannot.
   */
  Restoration restore(Request request, RestoreHook hook, Consumer<String> messages);

  /**
   * Deletes expired versions and what dead processes left. Opening and committing do so too, so
   * only a process that stays idle need call it.
   */
  void tidy(Consumer<String> messages);
}

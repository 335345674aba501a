package dev.skep.task;

import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * What a task touches in one period. The order of tasks, within and across periods, follows from
 * it.
 *
 * @param periodReads tables read as {@code from:} reads them: the partitions inside the period
 * @param scripts the user's HiveQL, whose tables and partition filters the planner finds itself
 * @param writes the main table first
 * @param replacedOutside files, and tables of other databases, that every period replaces whole
 * @param awaitedPipelines those whose runs for the period must succeed before it ends
 */
public record Footprint(
    List<TableName> periodReads,
    List<SqlText> scripts,
    List<Write> writes,
    List<TableName> replacedOutside,
    List<String> awaitedPipelines,
    Nature nature) {

  private static final String OUTSIDE = "@";

  /** Which partitions a write may change. */
  public enum Extent {
    /** Those of the run's period. */
    PERIOD,
    /** The data decides. */
    ANY_PARTITION,
    /** The table has none, so periods must run in order. */
    WHOLE_TABLE
  }

  public record Write(TableName table, Extent extent) {}

  /** What running it again would do. */
  public enum Nature {
    /** The same inputs give the same result, so {@code refresh} may rerun it. */
    REPEATABLE,
    /** It reads the present state of a source, which is right only for the latest period. */
    SNAPSHOT,
    /** Skep cannot see what it does, nor whether it advances. */
    OPAQUE,
    /** It only waits, so it takes no slot, and times out after one period. */
    WAITING
  }

  /** How a message names something that each period replaces whole. */
  public static String describe(TableName whole) {
    if (!whole.database().startsWith(OUTSIDE)) {
      return "the unpartitioned table " + whole;
    }
    String connection = whole.database().substring(OUTSIDE.length());
    return connection.isEmpty()
        ? "the file " + whole.table()
        : "the table " + whole.table() + " of " + connection;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects a footprint; it starts empty and repeatable. */
  public static final class Builder {
    private final List<TableName> periodReads = new ArrayList<>();
    private final List<SqlText> scripts = new ArrayList<>();
    private final List<Write> writes = new ArrayList<>();
    private final List<TableName> replacedOutside = new ArrayList<>();
    private final List<String> awaitedPipelines = new ArrayList<>();
    private Nature nature = Nature.REPEATABLE;

    private Builder() {}

    public Builder readsPeriod(TableName table) {
      periodReads.add(table);
      return this;
    }

    /** A query or a script. */
    public Builder runs(SqlText script) {
      scripts.add(script);
      return this;
    }

    public Builder writes(TableName table, Extent extent) {
      writes.add(new Write(table, extent));
      return this;
    }

    public Builder replacesOutside(String connection, String table) {
      replacedOutside.add(new TableName(OUTSIDE + connection, table));
      return this;
    }

    public Builder replacesFile(String path) {
      return replacesOutside("", path);
    }

    public Builder awaits(String pipeline) {
      awaitedPipelines.add(pipeline);
      return this;
    }

    public Builder nature(Nature value) {
      nature = value;
      return this;
    }

    public Footprint build() {
      return new Footprint(
          List.copyOf(periodReads),
          List.copyOf(scripts),
          List.copyOf(writes),
          List.copyOf(replacedOutside),
          List.copyOf(awaitedPipelines),
          nature);
    }
  }
}

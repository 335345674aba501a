package dev.skep.tasks.table;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.task.ColumnName;
import dev.skep.task.Footprint;
import dev.skep.task.Scope;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Template;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The keys that say where a task's rows go. */
public record Target(
    @Doc("The table to write, as `database.table`. It is created if need be.") Template into,
    @Doc("The partition columns. Default: `[dt]`; `[]` makes a plain table.")
        Optional<List<ColumnName>> partitionBy,
    @Doc("The format of a new table. Default: `parquet`.") Optional<Format> storedAs,
    @Doc("The buckets of a new table.") Optional<Buckets> buckets,
    @Doc("Lets an empty result replace rows.") boolean allowEmpty) {

  public enum Format {
    PARQUET,
    ORC,
    TEXTFILE
  }

  public record Buckets(
      @Doc("The columns to hash.") List<ColumnName> by,
      @Doc("How many buckets.") int count,
      @Doc("The order within each bucket.") List<ColumnName> sortedBy) {
    public Buckets {
      if (by.isEmpty() || count < 1) {
        throw new InvalidValueException("Write buckets as {by: [COLUMN], count: 8}.");
      }
    }
  }

  public Target {
    List<ColumnName> levels = partitionBy.orElse(List.of());
    if (levels.stream().map(ColumnName::name).distinct().count() < levels.size()) {
      throw new InvalidValueException("partition_by", "A column is named twice.");
    }
  }

  public TableName table(Scope scope) {
    return scope.table(into);
  }

  public List<String> partitionColumns(Scope scope) {
    return partitionBy
        .map(levels -> levels.stream().map(ColumnName::name).toList())
        .orElse(List.of(periodColumn(scope)));
  }

  /** The part of the table that a run replaces: its period, or all of a table that has none. */
  public PartitionSpec replaced(Scope scope) {
    return partitionColumns(scope).contains(periodColumn(scope))
        ? PartitionSpec.of(periodColumn(scope), scope.period().dt())
        : PartitionSpec.NONE;
  }

  /** A footprint that begins with this table. */
  public Footprint.Builder footprint(Scope scope) {
    return Footprint.builder()
        .writes(
            table(scope),
            replaced(scope).values().isEmpty()
                ? Footprint.Extent.WHOLE_TABLE
                : Footprint.Extent.PERIOD);
  }

  static String periodColumn(Scope scope) {
    return scope.period().partitioning().column().toLowerCase(Locale.ROOT);
  }
}

package dev.skep.preview;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table as computed differs from the stored one, in the partitions that were compared.
 *
 * @param schemaChanges each a sentence without its subject, such as "adds the column x int"
 * @param partitions how many were compared
 */
public record TableDiff(
    String table,
    boolean equal,
    List<String> schemaChanges,
    int partitions,
    List<String> partitionsOnlyStored,
    List<String> partitionsOnlyComputed,
    Rows rows) {

  /**
   * Each row of either side is equal, changed, or only on its side.
   *
   * @param nearlyEqual those of the equal rows whose doubles differ by rounding
   * @param changed pairs of rows that have the same key
   * @param changedColumns in how many of those pairs each column differs
   * @param columns the columns that were compared, which name the samples' values
   */
  public record Rows(
      long stored,
      long computed,
      long equal,
      long nearlyEqual,
      long onlyStored,
      long onlyComputed,
      long changed,
      List<String> key,
      Map<String, Long> changedColumns,
      List<String> columns,
      List<Sample> samples) {

    public boolean differ() {
      return onlyStored + onlyComputed + changed > 0;
    }
  }

  /** A row that differs. A side that lacks it is empty. */
  public record Sample(List<@Nullable String> stored, List<@Nullable String> computed) {}
}

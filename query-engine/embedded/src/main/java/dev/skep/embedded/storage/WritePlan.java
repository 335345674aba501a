package dev.skep.embedded.storage;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.FileEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Rows to write, and how they divide into files.
 *
 * @param rows a query whose first columns are the table's, named as in a {@link CompiledQuery}
 * @param namedRows the same with just the table's columns, under their own names, if the rows need
 *     nothing done to them. It spares DuckDB a layer.
 * @param partitionValues SQL over its columns: the text of each dynamic partition value
 * @param orderBy the order within each file; may be empty
 * @param largeScan whether the query reads much and gives its first rows early; their order is then
 *     given up for speed
 * @param repeatable whether it gives the same rows if it is run again
 * @param mostPartitions more than this many will be refused, so they need not all be found
 */
public record WritePlan(
    String rows,
    Optional<String> namedRows,
    List<String> partitionValues,
    Streams streams,
    List<String> orderBy,
    boolean largeScan,
    boolean repeatable,
    long mostPartitions) {
  /** The table's SORTED BY, as an {@link #orderBy}. */
  public static List<String> bucketOrder(TableDefinition table) {
    List<String> names = table.columns().stream().map(TableColumn::name).toList();
    List<String> terms = new ArrayList<>();
    for (BucketLayout.SortColumn key :
        table.bucketing().map(BucketLayout::order).orElse(List.of())) {
      String direction = key.ascending() ? " ASC NULLS FIRST" : " DESC NULLS LAST";
      terms.add(CompiledQuery.column(names.indexOf(key.name())) + direction);
    }
    return terms;
  }

  /** Whether the rows may reach their files in any order. */
  boolean anyOrder() {
    return largeScan && orderBy.isEmpty();
  }

  /**
   * An encoder's select list over some of the rows. It sorts first, since the encoder's aliases
   * could hide the sort columns.
   */
  String encoded(String some, FileEncoder encoder) {
    String ordered =
        orderBy.isEmpty() ? some : "FROM (" + some + ") ORDER BY " + String.join(", ", orderBy);
    return "SELECT " + encoder.selectList() + " FROM (" + ordered + ") AS written";
  }

  /** How a partition's rows are divided among its files. */
  public sealed interface Streams {}

  public record Single() implements Streams {}

  /** A new file is begun whenever one reaches a size. */
  public record BySize(long bytes) implements Streams {}

  /**
   * @param number SQL for a row's file, from 0 to below {@code count}
   * @param buckets whether a number without rows still has a file
   */
  public record Numbered(String number, int count, boolean buckets) implements Streams {}
}

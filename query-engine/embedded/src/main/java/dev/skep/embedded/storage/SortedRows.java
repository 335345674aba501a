package dev.skep.embedded.storage;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.RunEncoder;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.embedded.tableformat.FileBounds;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Rows in a table of DuckDB's, sorted by the number of the file that each belongs to. DuckDB sorts
 * in bounded memory, and then a file's rows can be read without touching the others.
 */
final class SortedRows implements AutoCloseable {
  /** The column that holds a row's file, from 0. */
  static final String NUMBER = "skep:number";

  /** Not temporary, because a {@link RunEncoder} reads it on connections of its own. */
  private static final String TABLE = "memory.main.skep_sorted";

  private static final String FILE = DuckDbSql.name(NUMBER);

  private final Executor executor;
  private final Copier copier;
  private final FileEncoder encoder;
  private final List<TableColumn> columns;
  private boolean keepsOrder;

  SortedRows(Executor executor, Copier copier, FileEncoder encoder, List<TableColumn> columns) {
    this.executor = executor;
    this.copier = copier;
    this.encoder = encoder;
    this.columns = columns;
  }

  /**
   * @param from has {@link #NUMBER}, and a table named {@code written} with a {@link
   *     CompiledQuery}'s columns
   * @param orderBy the order within each file; may be empty
   */
  void fill(String from, List<String> orderBy) {
    keepsOrder = !orderBy.isEmpty();
    StringJoiner select = new StringJoiner(", ").add(FILE);
    IntStream.range(0, columns.size()).mapToObj(CompiledQuery::column).forEach(select::add);
    StringJoiner order = new StringJoiner(", ").add(FILE);
    orderBy.forEach(order::add);
    // Neighbouring rows are often alike, and so compress better if they stay together.
    order.add("written.rowid");
    executor.execute(
        "CREATE OR REPLACE TABLE %s AS SELECT %s FROM %s ORDER BY %s"
            .formatted(TABLE, select, from, order));
  }

  /** Writes the files from one number to below another, each as one or more parts. */
  List<List<CopiedFile>> write(int from, int to) {
    String range = "%s AS written WHERE %s BETWEEN %s AND %s".formatted(TABLE, FILE, from, to - 1);
    if (encoder instanceof RunEncoder runs) {
      return encode(runs, range);
    } else if (encoder.copiesInterchange() && !keepsOrder) {
      return copier.splitByNumber(range, encoder, from, to);
    }
    String select =
        "SELECT " + encoder.selectList() + " FROM " + TABLE + " AS written WHERE " + FILE + " = ";
    return IntStream.range(from, to)
        .mapToObj(number -> List.of(copier.copy(select + number, encoder.options())))
        .toList();
  }

  private List<List<CopiedFile>> encode(RunEncoder runEncoder, String range) {
    List<RunEncoder.Run> runs = new ArrayList<>();
    List<Long> starts = new ArrayList<>();
    List<FileBounds> bounds = new ArrayList<>();
    List<TableColumn> bounded = FileBounds.boundedColumns(columns);
    executor.forEach(
        "SELECT min(rowid), max(rowid), count(*)%s FROM %s GROUP BY %3$s ORDER BY %3$s"
            .formatted(aggregates(bounded), range, FILE),
        row -> {
          long rows = row.getLong(3);
          if (row.getLong(2) - row.getLong(1) + 1 != rows) {
            throw new IllegalStateException("A file's rows are not together after the sort");
          }
          starts.add(row.getLong(1));
          runs.add(new RunEncoder.Run(rows, copier.nextPath()));
          bounds.add(bounds(row, bounded, rows));
        });
    String relation =
        "(SELECT %s, written.rowid AS %s FROM %s AS written)"
            .formatted(encoder.selectList(), DuckDbSql.name(RunEncoder.ROW), TABLE);
    List<Path> files = runEncoder.encode(relation, starts.get(0), runs);
    return IntStream.range(0, runs.size())
        .mapToObj(
            i ->
                List.of(
                    new CopiedFile(
                        files.get(i), OptionalLong.of(runs.get(i).rows()), bounds.get(i))))
        .toList();
  }

  /** Each column's count, least value and greatest value. */
  private String aggregates(List<TableColumn> bounded) {
    StringBuilder sql = new StringBuilder();
    for (TableColumn column : bounded) {
      String value = CompiledQuery.column(columns.indexOf(column));
      // One more than a bound keeps, so that a long string is seen to be cut.
      String length = column.type().isText() ? "[:" + (FileBounds.MAX_CODE_POINTS + 1) + "]" : "";
      sql.append(
          ", count(%1$s), CAST(min(%1$s) AS VARCHAR)%2$s, CAST(max(%1$s) AS VARCHAR)%2$s"
              .formatted(value, length));
    }
    return sql.toString();
  }

  private FileBounds bounds(ResultSet row, List<TableColumn> bounded, long rows)
      throws SQLException {
    Map<String, FileBounds.Printed> printed = new HashMap<>();
    int index = 4;
    for (TableColumn column : bounded) {
      long values = row.getLong(index++);
      String lower = Objects.requireNonNullElse(row.getString(index++), "");
      String upper = Objects.requireNonNullElse(row.getString(index++), "");
      printed.put(
          column.name(), new FileBounds.Printed(Nulls.of(rows - values, rows), lower, upper));
    }
    return FileBounds.of(columns, column -> Optional.ofNullable(printed.get(column.name())));
  }

  @Override
  public void close() {
    executor.dropTable(TABLE);
  }
}

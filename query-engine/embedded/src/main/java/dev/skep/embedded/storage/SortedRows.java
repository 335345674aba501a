package dev.skep.embedded.storage;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.DuckDbQueries;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.duckdb.ParallelQueries;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.RunEncoder;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.embedded.tableformat.FileBounds;
import dev.skep.work.Helpers;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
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

  /** A batch of this many rows takes about a second, in which the statement cannot be stopped. */
  private static final long BATCH_ROWS = 500_000;

  /** The files from one number to below another. */
  private record Batch(int from, int to, long rows) {
    String relation() {
      return "%s AS written WHERE %s BETWEEN %s AND %s".formatted(TABLE, FILE, from, to - 1);
    }
  }

  /** Where one file's rows are, and what they hold. */
  private record Summary(long firstRow, long rows, FileBounds bounds) {
    CopiedFile at(Path file) {
      return new CopiedFile(file, OptionalLong.of(rows), bounds);
    }
  }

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

  /**
   * Writes the files, and returns the parts of each, in the order of their numbers.
   *
   * @param sizes how many rows each file has
   * @param mostOpen how many files there is memory for at once
   */
  List<List<CopiedFile>> write(List<Long> sizes, int mostOpen) {
    if (encoder instanceof RunEncoder runs) {
      return batches(sizes, mostOpen, Long.MAX_VALUE).stream()
          .flatMap(batch -> encode(runs, batch).stream())
          .toList();
    }
    // DuckDB encodes all the small files of one COPY on one thread, so several run at once.
    int threads = Helpers.width(executor.memoryBytes());
    long share = sizes.stream().mapToLong(Long::longValue).sum() / (4L * threads);
    List<Batch> batches =
        batches(sizes, mostOpen / threads, Math.min(BATCH_ROWS, Math.max(share, BATCH_ROWS / 50)));
    List<Batch> small = batches.stream().filter(batch -> batch.rows() <= BATCH_ROWS).toList();
    Iterator<List<List<CopiedFile>>> written =
        ParallelQueries.map(executor, small, threads, this::copy).iterator();
    List<List<CopiedFile>> files = new ArrayList<>();
    for (Batch batch : batches) {
      files.addAll(batch.rows() <= BATCH_ROWS ? written.next() : copy(batch, executor::forEach));
    }
    return files;
  }

  /** Only a batch of one file has more than {@code mostRows}. */
  private static List<Batch> batches(List<Long> sizes, int mostFiles, long mostRows) {
    List<Batch> batches = new ArrayList<>();
    int to = 0;
    while (to < sizes.size()) {
      int from = to;
      long rows = sizes.get(to++);
      while (to < sizes.size() && to - from < mostFiles && rows + sizes.get(to) <= mostRows) {
        rows += sizes.get(to++);
      }
      batches.add(new Batch(from, to, rows));
    }
    return batches;
  }

  private List<List<CopiedFile>> copy(Batch batch, DuckDbQueries queries) {
    Copier own = copier.fork(queries);
    if (encoder.copiesInterchange() && !keepsOrder) {
      String query = "SELECT " + encoder.selectList() + ", " + FILE + " FROM " + batch.relation();
      Iterator<List<Path>> parts =
          own.splitByNumber(query, NUMBER, encoder.options()).values().iterator();
      return summaries(batch, queries).stream()
          .map(file -> parts.next().stream().map(file::at).toList())
          .toList();
    }
    String select =
        "SELECT " + encoder.selectList() + " FROM " + TABLE + " AS written WHERE " + FILE + " = ";
    return IntStream.range(batch.from(), batch.to())
        .mapToObj(number -> List.of(own.copy(select + number, encoder.options())))
        .toList();
  }

  private List<List<CopiedFile>> encode(RunEncoder runEncoder, Batch batch) {
    List<Summary> files = summaries(batch, executor::forEach);
    List<RunEncoder.Run> runs =
        files.stream().map(file -> new RunEncoder.Run(file.rows(), copier.nextPath())).toList();
    String relation =
        "(SELECT %s, written.rowid AS %s FROM %s AS written)"
            .formatted(encoder.selectList(), DuckDbSql.name(RunEncoder.ROW), TABLE);
    Iterator<Path> paths = runEncoder.encode(relation, files.get(0).firstRow(), runs).iterator();
    return files.stream().map(file -> List.of(file.at(paths.next()))).toList();
  }

  /** For small files this takes a third of the time that COPY's own statistics do. */
  private List<Summary> summaries(Batch batch, DuckDbQueries queries) {
    List<TableColumn> bounded = FileBounds.boundedColumns(columns);
    List<Summary> files = new ArrayList<>();
    queries.forEach(
        "SELECT min(rowid), max(rowid), count(*)%s FROM %s GROUP BY %3$s ORDER BY %3$s"
            .formatted(aggregates(bounded), batch.relation(), FILE),
        row -> {
          long rows = row.getLong(3);
          if (row.getLong(2) - row.getLong(1) + 1 != rows) {
            throw new IllegalStateException("A file's rows are not together after the sort");
          }
          files.add(new Summary(row.getLong(1), rows, bounds(row, bounded, rows)));
        });
    return files;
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

package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.embedded.tableformat.FileBounds;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Runs DuckDB's COPY into new scratch files. */
final class Copier {
  private final Executor executor;
  private final Path stem;
  private final List<TableColumn> columns;
  private int count;

  /**
   * The files are named {@code stem} with a suffix. Parquet files get bounds for {@code columns}.
   */
  Copier(Executor executor, Path stem, List<TableColumn> columns) {
    this.columns = columns;
    this.executor = executor;
    this.stem = stem;
  }

  static String scan(List<CopiedFile> files) {
    return DuckDbSql.parquet(files.stream().map(CopiedFile::path).toList());
  }

  CopiedFile copy(String query, String options) {
    return copy(query, options, nextPath());
  }

  CopiedFile copy(String query, String options, Path file) {
    if (!isParquet(options)) {
      long rows = executor.execute(statement(query, file, options));
      return new CopiedFile(file, OptionalLong.of(rows), FileBounds.NONE);
    }
    return executor.query(
        statement(query, file, options + ", RETURN_STATS"),
        row -> {
          row.next();
          return parquetFile(row);
        });
  }

  private static boolean isParquet(String options) {
    return options.startsWith("FORMAT parquet");
  }

  /** Begins a new file whenever one reaches a size. */
  List<CopiedFile> copyBySize(String query, String options, long bytes) {
    boolean parquet = isParquet(options);
    String result = parquet ? ", RETURN_STATS" : ", RETURN_FILES";
    List<CopiedFile> files = new ArrayList<>();
    executor.forEach(
        statement(query, nextPath(), options + ", FILE_SIZE_BYTES " + bytes + result),
        row -> {
          if (parquet) {
            files.add(parquetFile(row));
          } else {
            for (Object path : (Object[]) row.getArray(2).getArray()) {
              files.add(
                  new CopiedFile(Path.of(path.toString()), OptionalLong.empty(), FileBounds.NONE));
            }
          }
        });
    return files;
  }

  /**
   * Writes Parquet files for each combination of values in some numeric columns. The files omit
   * those columns.
   */
  Map<List<String>, List<CopiedFile>> split(String query, List<String> keys, String options) {
    String by = keys.stream().map(DuckDbSql::name).collect(joining(", "));
    Map<List<String>, List<CopiedFile>> files = new LinkedHashMap<>();
    executor.forEach(
        statement(query, nextPath(), options + ", PARTITION_BY (" + by + "), RETURN_STATS"),
        row -> {
          Map<?, ?> values = (Map<?, ?>) row.getObject("partition_keys");
          List<String> key = keys.stream().map(name -> String.valueOf(values.get(name))).toList();
          files.computeIfAbsent(key, absent -> new ArrayList<>()).add(parquetFile(row));
        });
    return files;
  }

  /**
   * Splits rows by {@link SortedRows#NUMBER}, which takes each value from one number to below
   * another.
   *
   * @param rows what to put after FROM
   */
  List<List<CopiedFile>> splitByNumber(String rows, FileEncoder encoder, int from, int to) {
    String query =
        "SELECT "
            + encoder.selectList()
            + ", "
            + DuckDbSql.name(SortedRows.NUMBER)
            + " FROM "
            + rows;
    Map<List<String>, List<CopiedFile>> files =
        split(query, List.of(SortedRows.NUMBER), encoder.options());
    return IntStream.range(from, to)
        .mapToObj(number -> Objects.requireNonNull(files.get(List.of(Integer.toString(number)))))
        .toList();
  }

  /** Frees the disk early. Any file that remains is deleted when the transaction ends. */
  static void discard(List<CopiedFile> files) {
    files.forEach(file -> file.path().toFile().delete());
  }

  Path nextPath() {
    return Path.of(stem + "-" + count++);
  }

  private static String statement(String query, Path target, String options) {
    return "COPY (" + query + ") TO " + DuckDbSql.string(target.toString()) + " (" + options + ")";
  }

  private static FileBounds.Printed bounds(Map<?, ?> statistics, long rows) {
    long nulls = Long.parseLong(String.valueOf(statistics.get("null_count")));
    return new FileBounds.Printed(
        Nulls.of(nulls, rows),
        Objects.toString(statistics.get("min"), ""),
        Objects.toString(statistics.get("max"), ""));
  }

  /** Reads a row of RETURN_STATS. */
  private CopiedFile parquetFile(ResultSet row) throws SQLException {
    long rows = row.getLong(2);
    Map<?, ?> statistics = (Map<?, ?>) row.getObject("column_statistics");
    FileBounds bounds =
        FileBounds.of(
            columns,
            column ->
                Optional.ofNullable((Map<?, ?>) statistics.get(DuckDbSql.name(column.name())))
                    .filter(known -> known.containsKey("null_count"))
                    .map(known -> bounds(known, rows)));
    return new CopiedFile(Path.of(row.getString(1)), OptionalLong.of(rows), bounds);
  }
}

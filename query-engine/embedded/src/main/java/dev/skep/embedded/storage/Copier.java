package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.DuckDbQueries;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.embedded.tableformat.FileBounds;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs DuckDB's COPY into new scratch files. */
final class Copier {
  private final DuckDbQueries queries;
  private final Path stem;
  private final List<TableColumn> columns;
  private final AtomicInteger count = new AtomicInteger();

  /**
   * The files are named {@code stem} with a suffix. Parquet files get bounds for {@code columns}.
   */
  Copier(DuckDbQueries queries, Path stem, List<TableColumn> columns) {
    this.columns = columns;
    this.queries = queries;
    this.stem = stem;
  }

  /** A copier for another thread, whose files have other names than this one's. */
  Copier fork(DuckDbQueries others) {
    return new Copier(others, nextPath(), columns);
  }

  static String scan(List<CopiedFile> files) {
    return DuckDbSql.parquet(files.stream().map(CopiedFile::path).toList());
  }

  CopiedFile copy(String query, String options) {
    return copy(query, options, nextPath());
  }

  CopiedFile copy(String query, String options, Path file) {
    boolean parquet = isParquet(options);
    List<CopiedFile> files = new ArrayList<>();
    queries.forEach(
        statement(query, file, options + (parquet ? ", RETURN_STATS" : ", RETURN_FILES")),
        row ->
            files.add(
                parquet
                    ? parquetFile(row)
                    : new CopiedFile(file, OptionalLong.of(row.getLong(1)), FileBounds.NONE)));
    return files.get(0);
  }

  private static boolean isParquet(String options) {
    return options.startsWith("FORMAT parquet");
  }

  /** Begins a new file whenever one reaches a size. */
  List<CopiedFile> copyBySize(String query, String options, long bytes) {
    boolean parquet = isParquet(options);
    String result = parquet ? ", RETURN_STATS" : ", RETURN_FILES";
    List<CopiedFile> files = new ArrayList<>();
    queries.forEach(
        statement(query, nextPath(), options + ", FILE_SIZE_BYTES " + bytes + result),
        row -> {
          if (parquet) {
            files.add(parquetFile(row));
          } else {
            for (Path path : paths(row)) {
              files.add(new CopiedFile(path, OptionalLong.empty(), FileBounds.NONE));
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
    queries.forEach(
        statement(query, nextPath(), options + ", PARTITION_BY (" + by + "), RETURN_STATS"),
        row -> {
          Map<?, ?> values = (Map<?, ?>) row.getObject("partition_keys");
          List<String> key = keys.stream().map(name -> String.valueOf(values.get(name))).toList();
          files.computeIfAbsent(key, absent -> new ArrayList<>()).add(parquetFile(row));
        });
    return files;
  }

  /** As {@link #split}, by one column and without the files' statistics. */
  SortedMap<Integer, List<Path>> splitByNumber(String query, String key, String options) {
    SortedMap<Integer, List<Path>> files = new TreeMap<>();
    String by = ", PARTITION_BY (" + DuckDbSql.name(key) + "), RETURN_FILES";
    queries.forEach(
        statement(query, nextPath(), options + by),
        row -> {
          for (Path file : paths(row)) {
            String folder = String.valueOf(file.getParent());
            int number = Integer.parseInt(folder.substring(folder.lastIndexOf('=') + 1));
            files.computeIfAbsent(number, absent -> new ArrayList<>()).add(file);
          }
        });
    return files;
  }

  /** Reads the row of RETURN_FILES. */
  private static List<Path> paths(ResultSet row) throws SQLException {
    return Arrays.stream((Object[]) row.getArray(2).getArray())
        .map(path -> Path.of(path.toString()))
        .toList();
  }

  /** Frees the disk early. Any file that remains is deleted when the transaction ends. */
  static void discard(List<CopiedFile> files) {
    files.forEach(file -> file.path().toFile().delete());
  }

  Path nextPath() {
    return Path.of(stem + "-" + count.getAndIncrement());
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

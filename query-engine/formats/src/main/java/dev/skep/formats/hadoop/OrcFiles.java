package dev.skep.formats.hadoop;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.extension.Extension;
import dev.skep.formats.parquet.ParquetFooter;
import dev.skep.formats.remote.RemoteFile;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.pruning.ValueRanges;
import dev.skep.work.MemoryGauge;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Reads and writes ORC files, which DuckDB cannot. Values have the types of {@link
 * dev.skep.duckdb.sql.DuckDbSql#type}, and rows keep their order. A file that is not ORC throws
 * {@link IOException}.
 */
public interface OrcFiles {
  String EXTENSION = ".orc";

  /** A file's own columns, in their letter case, and its number of rows. */
  record Footer(List<Column> columns, long rows) {}

  /**
   * A file to scan. Without {@code acid}, it must hold plain rows, which all count.
   *
   * @param remote has the bytes, if the file is not local. Its path then only names it
   */
  record Input(Path path, Optional<AcidRows<Path>> acid, Optional<RemoteFile> remote) {
    public Input(Path path, Optional<AcidRows<Path>> acid) {
      this(path, acid, Optional.empty());
    }
  }

  /**
   * What to read of each file.
   *
   * @param used indexes into {@code columns}
   * @param ranges by the name of a column; a row with a value outside them may be left out
   * @param byPosition whether columns are matched by position rather than by name
   * @param zone where instants are shown
   */
  record Selection(
      List<Column> columns,
      List<Integer> used,
      Map<String, ValueRanges> ranges,
      boolean byPosition,
      ZoneId zone) {
    public ValueRanges rangesOf(int index) {
      return ranges.getOrDefault(columns.get(index).name(), ValueRanges.ALL);
    }

    public List<HiveType> usedTypes() {
      return used.stream().map(index -> columns.get(index).type()).toList();
    }
  }

  /** A running scan, and the SQL for each column that was asked for. */
  record Rows(JavaScan scan, List<String> values) {}

  /**
   * What new files declare.
   *
   * @param properties ORC's own, such as {@code orc.compress}; other keys are ignored
   * @param heap receives the estimated heap use of each open writer
   */
  record Layout(List<Column> columns, Map<String, String> properties, MemoryGauge heap) {
    /** For a write whose memory is not reported to any task. */
    public Layout(List<Column> columns, Map<String, String> properties) {
      this(columns, properties, new MemoryGauge());
    }
  }

  /** A new file, and how many rows it takes. */
  record Target(Path orc, long rows) {}

  /**
   * New ORC files to make of consecutive rows, whose columns are found by name.
   *
   * @param relation what to put after FROM: a plain scan, in which nothing can fail
   * @param rowNumber its column that numbers the rows in order. Without one, all its rows are
   *     written, on one thread
   */
  record Copy(
      String relation,
      Optional<String> rowNumber,
      long firstRow,
      List<Target> targets,
      Layout layout) {
    /** All the rows of a Parquet file. */
    public static Copy ofParquet(Path parquet, Layout layout, Path orc) throws IOException {
      // A real column of the same name hides DuckDB's virtual one.
      Optional<String> rowNumber =
          Optional.of("file_row_number")
              .filter(
                  name ->
                      layout.columns().stream()
                          .map(Column::name)
                          .noneMatch(name::equalsIgnoreCase));
      Target whole = new Target(orc, ParquetFooter.countRows(parquet));
      return new Copy(DuckDbSql.parquet(List.of(parquet)), rowNumber, 0, List.of(whole), layout);
    }
  }

  static OrcFiles load() {
    return Extension.load("skep-hadoop", OrcFiles.class);
  }

  Footer footer(Path orc) throws IOException;

  /**
   * What a file's timestamps hold beyond a clock's reading in microseconds.
   *
   * @param instants the indexes of the columns that have instants, at any depth
   */
  record Times(Set<Integer> instants, boolean nanoseconds) {}

  /** Reads all the file's timestamps. */
  Times times(Path orc, BooleanSupplier proceed) throws IOException;

  /**
   * Reads files as a table's columns, converting types as Hive does. A column that a file lacks is
   * NULL.
   */
  Rows scan(List<Input> files, Selection selection, BooleanSupplier proceed) throws IOException;

  /** Loads the classes that write these columns, which takes 0.2 s the first time. */
  void warmUp(List<Column> columns) throws IOException;

  /** Queries on connections of its own, so that several calls can share {@code duckDb}. */
  void write(Copy copy, int threads, Connection duckDb, BooleanSupplier proceed) throws IOException;
}

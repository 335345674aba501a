package dev.skep.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.jspecify.annotations.Nullable;

/** Writes ORC files with ORC's own writer, and reads them through a scan in DuckDB. */
final class OrcSample {
  static final PlainLocalFileSystem DISK = new PlainLocalFileSystem();

  private OrcSample() {}

  static List<Column> columns(String fields) throws IOException {
    return OrcTypes.columns(TypeDescription.fromString("struct<" + fields + ">"));
  }

  static Path write(
      Path file, String fields, List<List<?>> rows, UnaryOperator<OrcFile.WriterOptions> choices)
      throws IOException {
    TypeDescription schema = TypeDescription.fromString("struct<" + fields + ">");
    OrcFile.WriterOptions options =
        OrcFile.writerOptions(DISK.getConf())
            .fileSystem(DISK)
            .setSchema(schema)
            .useUTCTimestamp(true)
            .setProlepticGregorian(true);
    Files.deleteIfExists(file);
    try (Writer writer =
        OrcFile.createWriter(PlainLocalFileSystem.path(file), choices.apply(options))) {
      for (int first = 0; first < rows.size(); first += VectorizedRowBatch.DEFAULT_SIZE) {
        VectorizedRowBatch batch = schema.createRowBatch();
        Arrays.stream(batch.cols).forEach(OrcColumnFiller::declareCalendar);
        batch.reset();
        batch.size = Math.min(batch.getMaxSize(), rows.size() - first);
        for (int row = 0; row < batch.size; row++) {
          for (int column = 0; column < batch.cols.length; column++) {
            set(batch.cols[column], row, rows.get(first + row).get(column));
          }
        }
        writer.addRowBatch(batch);
      }
    }
    return file;
  }

  private static void set(ColumnVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.noNulls = false;
      vector.isNull[row] = true;
    } else if (value instanceof String text) {
      ((BytesColumnVector) vector).setVal(row, text.getBytes(UTF_8));
    } else if (value instanceof BigDecimal number) {
      ((DecimalColumnVector) vector).set(row, HiveDecimal.create(number));
    } else if (value instanceof Double number) {
      ((DoubleColumnVector) vector).vector[row] = number;
    } else if (value instanceof LocalDateTime time) {
      ((TimestampColumnVector) vector).time[row] = time.toInstant(ZoneOffset.UTC).toEpochMilli();
      ((TimestampColumnVector) vector).nanos[row] = time.get(ChronoField.NANO_OF_SECOND);
    } else {
      ((LongColumnVector) vector).vector[row] =
          value instanceof LocalDate date ? date.toEpochDay() : (Long) value;
    }
  }

  static List<OrcFiles.Input> inputs(Path... files) {
    return Arrays.stream(files).map(file -> new OrcFiles.Input(file, Optional.empty())).toList();
  }

  /** Runs a query, whose {@code %s} is the scan, and closes the scan. Each row is its one text. */
  static List<String> query(JavaScan scan, String sql) throws SQLException {
    try (scan;
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      JavaScan.prepare(duckDb);
      List<String> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery(sql.formatted(scan.sql()))) {
        while (result.next()) {
          rows.add(result.getString(1));
        }
      }
      return rows;
    }
  }
}

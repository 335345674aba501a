package dev.skep.formats.decode;

import dev.skep.formats.FormatException;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.formats.parquet.Instance;
import dev.skep.formats.parquet.ParquetRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Reads Parquet, and ORC by way of Parquet. */
final class ColumnarReader {
  private final Intake intake;

  ColumnarReader(Intake intake) {
    this.intake = intake;
  }

  void readParquet(Path file) throws IOException {
    try (Instance instance = borrow()) {
      ParquetRows rows;
      try {
        rows = new ParquetRows(file, instance);
      } catch (IOException e) {
        throw unreadable("Parquet", e);
      }
      new RowsReader(intake, rows).read();
    }
  }

  void readOrc(Path file) throws IOException {
    OrcFiles orc = OrcFiles.load();
    OrcFiles.Footer footer;
    try {
      footer = orc.footer(file);
    } catch (IOException e) {
      throw unreadable("ORC", e);
    }
    Path parquet = intake.scratch().resolve("from-orc");
    try {
      try (Instance instance = borrow()) {
        orc.toParquet(
            file, footer.columns(), parquet, instance.connection(), intake.monitor()::proceed);
      } catch (SQLException e) {
        throw new IOException(e.getMessage(), e);
      }
      readParquet(parquet);
    } finally {
      Files.deleteIfExists(parquet);
    }
  }

  private Instance borrow() throws IOException {
    return Instance.borrow(intake.budget().duckDbBytes(), intake.monitor());
  }

  private FormatException unreadable(String format, IOException cause) {
    return new FormatException(
        intake.name(), "This is not a " + format + " file, or it is damaged or cut short.", cause);
  }
}

package dev.skep.formats.writer;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.hiveql.Column;
import dev.skep.work.Monitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/** Writes the rows of a Parquet file, in order, in one format. Text is written as UTF-8. */
public interface FormatWriter {
  /**
   * One file to write.
   *
   * @param name what messages call the file
   * @param target a free path for the result
   */
  record Job(
      String name,
      Path parquet,
      List<Column> columns,
      Path target,
      EncodeOptions options,
      OptionalLong memoryLimit,
      Monitor monitor) {
    public BorrowedDuckDb borrowDuckDb() throws IOException {
      return BorrowedDuckDb.borrow(memoryLimit, monitor);
    }

    /** The rows, to put after FROM. */
    public String scan() {
      return DuckDbSql.parquet(List.of(parquet));
    }
  }

  /** The file, and how many of its cells got an apostrophe so as not to be run as formulas. */
  record Written(Path file, long escapedCells) {}

  Written write(Job job) throws IOException;
}

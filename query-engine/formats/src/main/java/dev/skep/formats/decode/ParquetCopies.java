package dev.skep.formats.decode;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.formats.reader.Pass.CopyableRows;
import dev.skep.hiveql.Column;
import dev.skep.work.Monitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Has DuckDB copy the Parquet sources whose values need no check. Files that follow one of the same
 * shape share a statement, since a statement costs ten times what a small file does.
 */
final class ParquetCopies {
  private static final long GROUP_BYTES = 64L << 20;
  private static final int GROUP_FILES = 1000;

  private final List<Column> columns;
  private final Path folder;
  private final OptionalLong memory;
  private final Monitor monitor;
  private final List<Path> written = new ArrayList<>();
  private final List<Path> waiting = new ArrayList<>();
  private long waitingBytes;
  private long rows;
  private Optional<Record> shape = Optional.empty();
  private String selectList = "";

  ParquetCopies(List<Column> columns, Path folder, OptionalLong memory, Monitor monitor) {
    this.columns = columns;
    this.folder = folder;
    this.memory = memory;
    this.monitor = monitor;
  }

  void copy(CopyableRows source, int[] positions) throws IOException {
    copyWaiting(source.instance());
    shape = source.shape();
    selectList = source.selectList(positions, columns);
    waiting.add(source.file());
    copyWaiting(source.instance());
  }

  /** Returns false if the file's shape is not that of the last. */
  boolean copyLikeLast(Record fileShape, Path file) throws IOException {
    if (!shape.equals(Optional.of(fileShape))) {
      return false;
    }
    monitor.advanced();
    waiting.add(file);
    waitingBytes += Files.size(file);
    if (waiting.size() == GROUP_FILES || waitingBytes >= GROUP_BYTES) {
      copyWaiting();
    }
    return true;
  }

  /** Completes the copies, and returns their files. */
  List<Path> finish() throws IOException {
    copyWaiting();
    return written;
  }

  long rows() {
    return rows;
  }

  private void copyWaiting() throws IOException {
    if (!waiting.isEmpty()) {
      try (BorrowedDuckDb instance = BorrowedDuckDb.borrow(memory, monitor)) {
        copyWaiting(instance);
      }
    }
  }

  private void copyWaiting(BorrowedDuckDb instance) throws IOException {
    if (!waiting.isEmpty()) {
      Path target = folder.resolve("rows-" + written.size() + ".parquet");
      String query = "SELECT " + selectList + " FROM " + DuckDbSql.parquet(waiting);
      rows += instance.copy(BorrowedDuckDb.copyToParquet(query, columns, target, ""));
      written.add(target);
      waiting.clear();
      waitingBytes = 0;
    }
  }
}

package dev.skep.hadoop;

import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.vector.Carrier;
import dev.skep.hiveql.Column;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.duckdb.DuckDBDataChunkReader;

/** Copies rows of DuckDB's chunks into ORC's batches. One thread uses it at a time. */
final class OrcBatchFiller {
  private final List<OrcColumnFiller> columns;

  OrcBatchFiller(List<Column> columns) {
    this.columns = columns.stream().map(column -> new OrcColumnFiller(column.type())).toList();
  }

  /** What a chunk must hold, from the columns of these names in a relation {@code t}. */
  static String selectList(List<Column> columns) {
    return columns.stream()
        .map(column -> Carrier.of("t." + DuckDbSql.name(column.name()), column.type()))
        .collect(Collectors.joining(", "));
  }

  /** Turns to a chunk, which must stay alive while it is read. */
  void open(DuckDBDataChunkReader chunk, int firstColumn) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).open(chunk.vector(firstColumn + (long) i));
    }
  }

  /** Appends the rows whose places lie in a range of an array, and returns their bytes of text. */
  long fill(int[] rows, int from, int to, VectorizedRowBatch batch) throws IOException {
    long bytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      bytes += columns.get(i).fill(rows, from, to, batch.cols[i], batch.size);
    }
    batch.size += to - from;
    return bytes;
  }
}

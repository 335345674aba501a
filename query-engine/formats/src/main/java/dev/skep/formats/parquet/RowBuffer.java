package dev.skep.formats.parquet;

import dev.skep.hiveql.Column;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;

/** Rows on their way to a {@link ParquetOutput}, column by column. */
public final class RowBuffer {
  private final ColumnBuffer[] columns;
  private int rows;

  RowBuffer(List<Column> columns) {
    this.columns =
        columns.stream()
            .map(column -> new ColumnBuffer(Carrier.of(column.type())))
            .toArray(ColumnBuffer[]::new);
  }

  public Slot column(int index) {
    return columns[index];
  }

  public int rows() {
    return rows;
  }

  public long bytes() {
    long bytes = 0;
    for (ColumnBuffer column : columns) {
      bytes += column.bytes();
    }
    return bytes;
  }

  /** Every column has taken its value. */
  public void endRow() {
    rows++;
  }

  /** Forgets the values given since the last row ended. */
  public void discardRow() {
    for (ColumnBuffer column : columns) {
      column.truncate(rows);
    }
  }

  void clear() {
    rows = 0;
    discardRow();
  }

  /** Fills a chunk with the rows from {@code first} on, and returns how many it took. */
  int copyTo(DuckDBDataChunkWriter chunk, int first) {
    int count = (int) Math.min(chunk.capacity(), rows - first);
    for (int i = 0; i < columns.length; i++) {
      columns[i].copyTo(chunk.vector(i), first, count);
    }
    return count;
  }
}

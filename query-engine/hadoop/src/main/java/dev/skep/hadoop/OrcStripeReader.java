package dev.skep.hadoop;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.duckdb.vector.OutputChunk;
import dev.skep.duckdb.vector.RowBuffer;
import dev.skep.formats.hadoop.OrcFiles;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.RecordReader;

/** Reads a split of an ORC stripe into DuckDB's chunks. */
final class OrcStripeReader implements JavaScan.Batches {
  /** Where many rows are dropped, those left are gathered up to this, since each chunk costs. */
  private static final int FEWEST_ROWS = OrcTypes.CHUNK_ROWS / 2;

  private final OrcSplit split;
  private final RecordReader reader;
  private final OrcProjection projection;
  private final OrcProjection.Buffers buffers;
  private int given;
  private boolean closed;

  OrcStripeReader(OrcSplit split, RecordReader reader, OrcProjection projection) {
    this.split = split;
    this.reader = reader;
    this.projection = projection;
    this.buffers = projection.takeBuffers();
    buffers.rows().clear();
  }

  /** An estimate: ORC loads the selected columns whole, and all are assumed to be equally large. */
  @Override
  public long heapBytes() {
    OrcFiles.Selection selection = projection.selection();
    return split.stripe().getLength() * selection.used().size() / selection.columns().size();
  }

  @Override
  public int next(OutputChunk chunk) throws IOException {
    RowBuffer rows = buffers.rows();
    if (given == rows.rows()) {
      rows.clear();
      given = 0;
      for (long first; rows.rows() < FEWEST_ROWS && (first = readBatch()) >= 0; ) {
        copyWanted(first);
      }
    }
    int count = rows.rows() == 0 ? 0 : rows.copyTo(chunk, given);
    given += count;
    return count;
  }

  /** Returns the number in the file of the batch's first row, or -1 at the split's end. */
  private long readBatch() throws IOException {
    VectorizedRowBatch batch = buffers.batch();
    batch.selectedInUse = false;
    try {
      if (reader.getRowNumber() < split.from()) {
        reader.seekToRow(split.from());
      }
      long first = reader.getRowNumber();
      if (first >= split.to() || !reader.nextBatch(batch)) {
        return -1;
      }
      batch.size = (int) Math.min(batch.size, split.to() - first);
      return first;
    } catch (IOException | RuntimeException e) {
      throw split.footer().damaged(e);
    }
  }

  private void copyWanted(long firstRow) throws IOException {
    VectorizedRowBatch batch = buffers.batch();
    projection.timestamps().convertInstants(batch);
    int kept = split.filter().select(batch, firstRow);
    batch.selectedInUse = kept < batch.size;
    batch.size = kept;
    for (OrcValueFilter filter : buffers.filters()) {
      filter.narrow(batch, buffers.vectors());
    }
    OrcFiles.Selection selection = projection.selection();
    for (int i = 0; batch.size > 0 && i < selection.used().size(); i++) {
      int index = selection.used().get(i);
      buffers
          .copier()
          .copy(
              buffers.vectors().get(index),
              selection.columns().get(index).type(),
              buffers.rows().column(i));
    }
    buffers.rows().endRows(batch.size);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      projection.giveBack(buffers);
      reader.close();
    }
  }
}

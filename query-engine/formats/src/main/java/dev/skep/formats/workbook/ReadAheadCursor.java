package dev.skep.formats.workbook;

import dev.skep.formats.workbook.Workbook.Cursor;
import dev.skep.formats.workbook.Workbook.Row;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Parses a sheet's next rows on another thread, while the caller converts those before them. */
final class ReadAheadCursor implements Cursor {
  private static final int BATCH_BYTES = 1 << 20;
  private static final int CELL_BYTES = 48;

  /** A failure is thrown only when its row is reached, as it would be without reading ahead. */
  private record Batch(Queue<Row> rows, boolean last, @Nullable RuntimeException failure) {}

  private final Cursor source;
  private @Nullable Batch batch;
  private @Nullable Future<Batch> coming;

  ReadAheadCursor(Cursor source) {
    this.source = source;
  }

  @Override
  public @Nullable Row next() {
    while (batch == null || (batch.rows().isEmpty() && !batch.last())) {
      try {
        batch = coming == null ? read() : Helpers.await(coming);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      coming = batch.last() ? null : Helpers.start(this::read);
    }
    RuntimeException failure = batch.failure();
    if (batch.rows().isEmpty() && failure != null) {
      throw failure;
    }
    return batch.rows().poll();
  }

  private Batch read() {
    Queue<Row> rows = new ArrayDeque<>();
    try {
      for (long bytes = 0; bytes < BATCH_BYTES; bytes += CELL_BYTES) {
        Row row = source.next();
        if (row == null) {
          return new Batch(rows, true, null);
        }
        rows.add(row);
        for (Object value : row.values()) {
          bytes += CELL_BYTES + (value instanceof String text ? text.length() : 0);
        }
      }
      return new Batch(rows, false, null);
    } catch (RuntimeException e) {
      return new Batch(rows, true, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (source) {
      if (coming != null) {
        Helpers.await(coming);
      }
    }
  }
}

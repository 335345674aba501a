package dev.skep.hadoop;

import dev.skep.formats.Helpers;
import dev.skep.formats.hadoop.OrcFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.io.IOUtils;

/**
 * Rows in any order, from any threads, on their way into one ORC file or into files of a size.
 * ORC's writer has one thread, so a busy stream gets several, whose stripes are joined in the end.
 */
final class OrcStream implements Closeable {
  /** Opens a writer on a new path. */
  @FunctionalInterface
  interface Opener {
    OrcWriter open() throws IOException;
  }

  private final Opener opener;
  private final long fileBytes;
  private final List<OrcWriter> writers = new ArrayList<>();
  private final Deque<OrcWriter> idle = new ArrayDeque<>();
  private final List<OrcFiles.Written> full = new ArrayList<>();

  OrcStream(Opener opener, long fileBytes) throws IOException {
    this.opener = opener;
    this.fileBytes = fileBytes;
    idle.add(open());
  }

  /** {@code oneMore} is asked if all writers are busy, and can grant another. */
  void add(VectorizedRowBatch batch, BooleanSupplier oneMore) throws IOException {
    OrcWriter writer = take(oneMore);
    try {
      if (writer.bytes() >= fileBytes) {
        writer = replace(writer, writer.finish());
      }
      writer.add(batch);
    } finally {
      giveBack(writer);
    }
  }

  private synchronized OrcWriter take(BooleanSupplier oneMore) throws IOException {
    if (idle.isEmpty() && oneMore.getAsBoolean()) {
      return open();
    }
    try {
      while (idle.isEmpty()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    return idle.pop();
  }

  private synchronized void giveBack(OrcWriter writer) {
    idle.push(writer);
    notifyAll();
  }

  private synchronized OrcWriter replace(OrcWriter writer, OrcFiles.Written file)
      throws IOException {
    full.add(file);
    writers.remove(writer);
    return open();
  }

  private OrcWriter open() throws IOException {
    OrcWriter writer = opener.open();
    writers.add(writer);
    return writer;
  }

  /** The writers' last pieces are joined, as far as they fit into a file together. */
  List<OrcFiles.Written> finish(BooleanSupplier proceed) throws IOException {
    OrcConverter.requireWanted(proceed);
    List<OrcFiles.Written> pieces = Helpers.map(writers, writers.size(), OrcWriter::finish);
    List<OrcFiles.Written> files = new ArrayList<>(full);
    int next = 0;
    while (next < pieces.size() - 1) {
      try (OrcWriter joined = opener.open()) {
        while (next < pieces.size() && joined.bytes() < fileBytes) {
          joined.absorb(pieces.get(next++).path(), proceed);
        }
        files.add(joined.finish());
      }
    }
    files.addAll(pieces.subList(next, pieces.size()));
    return files;
  }

  @Override
  public synchronized void close() {
    IOUtils.cleanupWithLogger(null, writers.toArray(Closeable[]::new));
  }
}

package dev.skep.embedded.format.text;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.duckdb.vector.OutputChunk;
import dev.skep.duckdb.vector.RowBuffer;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.formats.Compression;
import dev.skep.hiveql.HiveType;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Feeds DuckDB the rows of one split of a text file. */
final class TextBatches implements JavaScan.Batches {
  private static final long SPLIT_BYTES = 8 << 20;
  private static final int GUESSED_LINE_BYTES = 50;
  private static final int GUESSED_COMPRESSION = 8;

  private final ScannedFile scanned;
  private final boolean fromFileStart;
  private final LineBlocks blocks;
  private final RowDecoder decoder;
  private final RowBuffer rows;
  private int position;
  private long linesRead;

  private TextBatches(
      ScannedFile scanned,
      long start,
      long length,
      LineFormat format,
      RowDecoder decoder,
      List<HiveType> types)
      throws IOException {
    this.scanned = scanned;
    this.fromFileStart = start == 0;
    this.decoder = decoder;
    this.rows = new RowBuffer(types);
    int headerLines = fromFileStart ? format.headerLines() : 0;
    this.linesRead = headerLines;
    Compression compression = Compression.ofHadoopName(scanned.path().toString());
    boolean plain = compression == Compression.NONE;
    try {
      InputStream in = plain ? openAt(scanned, start) : compression.open(scanned.path());
      long expected = scanned.file().bytes() * (plain ? 1 : GUESSED_COMPRESSION);
      this.blocks =
          new LineBlocks(in, length, expected, fromFileStart, headerLines, format.footerLines());
    } catch (IOException e) {
      throw new IOException("Cannot read " + scanned.file().location() + ": " + e.getMessage(), e);
    }
  }

  /**
   * Uses a stream, since a channel allocates a buffer for each thread and each DuckDB call is a new
   * thread.
   */
  private static InputStream openAt(ScannedFile scanned, long offset) throws IOException {
    FileInputStream in = new FileInputStream(scanned.path().toFile());
    in.getChannel().position(offset);
    return in;
  }

  static JavaScan scan(
      List<ScannedFile> files,
      LineFormat format,
      Supplier<RowDecoder> decoders,
      List<HiveType> types,
      Executor executor)
      throws IOException {
    // Properties that cannot work fail here, with their position, and not inside DuckDB.
    var unusedDecoder = decoders.get();
    boolean splittable = format.headerLines() <= 1 && format.footerLines() == 0;
    List<JavaScan.Split> splits = new ArrayList<>();
    long rows = 0;
    for (int index = 0; index < files.size(); index++) {
      ScannedFile scanned = files.get(index);
      rows += scanned.file().rows().orElse(scanned.file().bytes() / GUESSED_LINE_BYTES);
      boolean whole =
          !splittable || Compression.ofHadoopName(scanned.file().source()) != Compression.NONE;
      long step = whole ? Long.MAX_VALUE : SPLIT_BYTES;
      for (long next = 0; next < scanned.file().bytes(); next += step) {
        long from = next;
        JavaScan.Opener opener =
            () -> {
              // Lines are looked for only now, since a remote file may not have arrived before.
              long start = from == 0 ? 0 : lineAfter(scanned, from);
              long end = whole ? Long.MAX_VALUE : lineAfter(scanned, from + SPLIT_BYTES);
              return new TextBatches(scanned, start, end - start, format, decoders.get(), types);
            };
        splits.add(new JavaScan.Split(index, opener));
      }
    }
    return JavaScan.open(types, splits, rows, executor::proceed);
  }

  /** The offset after the first line feed from an offset on. */
  private static long lineAfter(ScannedFile scanned, long offset) throws IOException {
    if (offset >= scanned.file().bytes()) {
      return scanned.file().bytes();
    }
    try (InputStream in = new BufferedInputStream(openAt(scanned, offset))) {
      long after = offset + 1;
      for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
        after++;
      }
      return after;
    }
  }

  @Override
  public int next(OutputChunk chunk) throws IOException {
    if (position == blocks.to() && !nextBlock()) {
      return 0;
    }
    rows.clear();
    try {
      position = decoder.decode(blocks.bytes(), position, blocks.to(), chunk.capacity(), rows);
    } catch (RowDecoder.BadLine e) {
      String place = fromFileStart ? "line " + (linesRead + rows.rows() + 1) : "a line";
      throw new IOException(
          "Cannot read %s of %s: %s".formatted(place, scanned.file().location(), e.getMessage()),
          e);
    }
    linesRead += rows.rows();
    return rows.copyTo(chunk, 0);
  }

  private boolean nextBlock() throws IOException {
    try {
      boolean found = blocks.next();
      position = found ? blocks.from() : blocks.to();
      return found;
    } catch (IOException | RuntimeException e) {
      // Codecs report a damaged file with either kind of exception.
      throw new IOException("Cannot read " + scanned.file().location() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }
}

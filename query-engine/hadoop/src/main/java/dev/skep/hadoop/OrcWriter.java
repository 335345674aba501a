package dev.skep.hadoop;

import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.work.MemoryGauge;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.Locale;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** Writes one new ORC file. Closing it before {@link #finish} leaves the file incomplete. */
final class OrcWriter implements Closeable {
  private static final InMemoryKeystore NO_KEYS = new InMemoryKeystore();

  private final PlainLocalFileSystem disk;
  private final Path path;
  private final OrcFile.WriterOptions options;
  private final FSDataOutputStream out;
  private final Writer writer;
  private final MemoryGauge.Part heap;

  OrcWriter(PlainLocalFileSystem disk, OrcFiles.Layout layout, Path path) throws IOException {
    this(
        disk,
        options(disk, layout),
        layout.heap(),
        path,
        Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
  }

  private OrcWriter(
      PlainLocalFileSystem disk,
      OrcFile.WriterOptions options,
      MemoryGauge gauge,
      Path path,
      OutputStream stream)
      throws IOException {
    this.disk = disk;
    this.heap = gauge.part();
    this.path = path;
    this.options = options;
    this.out = new FSDataOutputStream(new BufferedOutputStream(stream, 64 << 10), null);
    try {
      PhysicalFsWriter file = new PhysicalFsWriter(out, options, new WriterEncryptionVariant[0]);
      this.writer =
          OrcFile.createWriter(PlainLocalFileSystem.path(path), options.physicalWriter(file));
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Loads the writer's classes by writing a row of NULLs to a stream that discards it. */
  static void warmUp(PlainLocalFileSystem disk, OrcFiles.Layout layout) throws IOException {
    OrcFile.WriterOptions options = options(disk, layout);
    VectorizedRowBatch batch = OrcTypes.newBatchToWrite(options.getSchema(), 1);
    for (ColumnVector column : batch.cols) {
      column.noNulls = false;
      column.isNull[0] = true;
    }
    batch.size = 1;
    try (OrcWriter writer =
        new OrcWriter(
            disk, options, layout.heap(), Path.of("nowhere"), OutputStream.nullOutputStream())) {
      writer.add(batch);
      writer.finish();
    }
  }

  private static OrcFile.WriterOptions options(PlainLocalFileSystem disk, OrcFiles.Layout layout)
      throws IOException {
    Properties properties = new Properties();
    properties.putAll(layout.properties());
    // ORC defaults to ZSTD. ZLIB is Hive's default, and every Hive release reads it.
    properties.put(
        "orc.compress",
        layout.properties().getOrDefault("orc.compress", "ZLIB").toUpperCase(Locale.ROOT));
    try {
      return OrcFile.writerOptions(properties, disk.getConf())
          .fileSystem(disk)
          // Otherwise ORC searches the class path for a key provider for each file.
          .setKeyProvider(NO_KEYS)
          .setSchema(OrcTypes.schema(layout.columns()))
          .useUTCTimestamp(true)
          .setProlepticGregorian(true);
    } catch (IllegalArgumentException e) {
      throw new IOException("One of the orc.* properties is wrong: " + e.getMessage(), e);
    }
  }

  void add(VectorizedRowBatch batch) throws IOException {
    writer.addRowBatch(batch);
    heap.holds(writer.estimateMemory());
  }

  /**
   * Appends the stripes of another file with the same layout, and deletes that file. ORC's
   * mergeFiles is not used: it skips files that it cannot merge, and needs a Hadoop login.
   */
  void appendStripes(Path piece, BooleanSupplier proceed) throws IOException {
    try (Reader reader = disk.openOrc(piece);
        FSDataInputStream in = disk.open(PlainLocalFileSystem.path(piece))) {
      Iterator<StripeStatistics> statistics = reader.getStripeStatistics().iterator();
      for (StripeInformation stripe : reader.getStripes()) {
        ApacheOrcFiles.checkNotCancelled(proceed);
        byte[] bytes = new byte[Math.toIntExact(stripe.getLength())];
        in.readFully(stripe.getOffset(), bytes);
        writer.appendStripe(
            bytes, 0, bytes.length, stripe, new StripeStatistics[] {statistics.next()});
      }
    }
    Files.delete(piece);
  }

  /** Writes the footer, and returns the number of rows in the file. */
  long finish() throws IOException {
    writer.close();
    heap.close();
    return writer.getNumberOfRows();
  }

  @Override
  public void close() throws IOException {
    heap.close();
    options.getMemoryManager().removeWriter(PlainLocalFileSystem.path(path));
    out.close();
  }
}

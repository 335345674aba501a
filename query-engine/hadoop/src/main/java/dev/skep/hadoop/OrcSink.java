package dev.skep.hadoop;

import dev.skep.formats.Helpers;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.JavaSink;
import dev.skep.formats.duckdb.KeyedRows;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a running query's first keys, as many as there is memory for. */
final class OrcSink implements OrcFiles.Sink {
  private static final int BATCH_ROWS = 512;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** About what a column takes in a batch, or in a writer beside its stripe. */
  private static final long COLUMN_BYTES = 32 << 10;

  /** Megabytes of the heap for the writers of all statements. */
  private static final Semaphore HEAP =
      new Semaphore(megabytes(Runtime.getRuntime().maxMemory() / 3));

  private final LocalDisk disk;
  private final OrcFiles.Target target;
  private final BooleanSupplier proceed;
  private final TypeDescription schema;
  private final int writerMegabytes;
  private final JavaSink sink;
  private final AtomicInteger fileCount = new AtomicInteger();
  private final LongAdder takenRows = new LongAdder();
  private final Queue<Room> rooms = new ConcurrentLinkedQueue<>();
  private final Map<List<String>, OrcStream> streams = new LinkedHashMap<>();
  private int heldMegabytes;
  private boolean full;

  OrcSink(LocalDisk disk, OrcFiles.Target target, BooleanSupplier proceed) throws IOException {
    this.disk = disk;
    this.target = target;
    this.proceed = proceed;
    this.schema = OrcTypes.schema(target.layout().columns());
    long batchBytes = schema.getMaximumId() * COLUMN_BYTES;
    this.writerMegabytes =
        megabytes(
            OrcWriter.options(disk, target.layout()).getStripeSize() + batchBytes * (1 + CORES));
    List<HiveType> types = new ArrayList<>();
    target.layout().columns().forEach(column -> types.add(column.type()));
    target.keys().forEach(key -> types.add(Primitive.STRING));
    this.sink = JavaSink.open(types, this::offer);
  }

  private static int megabytes(long bytes) {
    return (int) Math.min(Integer.MAX_VALUE, bytes >> 20);
  }

  @Override
  public JavaSink function() {
    return sink;
  }

  @Override
  public String sql(String query) {
    StringJoiner values = new StringJoiner(", ");
    values.add(OrcBatchFiller.selectList(target.layout().columns()));
    target.keys().forEach(key -> values.add("t." + DuckDbSql.name(key)));
    return sink.sql(query, values.toString());
  }

  private void offer(DuckDBDataChunkReader chunk, boolean[] taken) throws IOException {
    OrcConverter.requireWanted(proceed);
    Room room = Objects.requireNonNullElseGet(rooms.poll(), Room::new);
    room.offer(chunk, taken);
    rooms.add(room);
  }

  /** Once a key has been refused, so are all new ones, since no key's rows may go both ways. */
  private synchronized @Nullable OrcStream stream(List<String> key) throws IOException {
    if (!full && !streams.containsKey(key)) {
      full = !reserveWriter();
      if (!full) {
        streams.put(key, new OrcStream(this::openWriter, target.fileBytes()));
      }
    }
    return streams.get(key);
  }

  private synchronized boolean reserveWriter() {
    if (writerMegabytes > megabytes(target.memoryBytes()) - heldMegabytes
        || !HEAP.tryAcquire(writerMegabytes)) {
      return false;
    }
    heldMegabytes += writerMegabytes;
    return true;
  }

  private OrcWriter openWriter() throws IOException {
    Path path = Path.of(target.stem() + "-" + fileCount.getAndIncrement() + OrcFiles.EXTENSION);
    return new OrcWriter(disk, target.layout(), path);
  }

  @Override
  public synchronized Set<List<String>> keys() {
    return Set.copyOf(streams.keySet());
  }

  @Override
  public Map<List<String>, List<OrcFiles.Written>> finish(int threads) throws IOException {
    for (Room room : rooms) {
      for (Waiting rows : room.waiting) {
        if (rows != null) {
          rows.flush(/* busy= */ false);
        }
      }
    }
    Iterator<List<OrcFiles.Written>> written =
        Helpers.map(List.copyOf(streams.values()), threads, stream -> stream.finish(proceed))
            .iterator();
    Map<List<String>, List<OrcFiles.Written>> files = new LinkedHashMap<>();
    streams.keySet().forEach(key -> files.put(key, written.next()));
    long rows =
        files.values().stream().flatMap(List::stream).mapToLong(OrcFiles.Written::rows).sum();
    if (rows != takenRows.sum()) {
      throw new IOException("The ORC files hold " + rows + " of " + takenRows + " rows");
    }
    return files;
  }

  @Override
  public synchronized void close() {
    sink.close();
    streams.values().forEach(OrcStream::close);
    HEAP.release(heldMegabytes);
    heldMegabytes = 0;
  }

  /** What one call works in. DuckDB's threads are new to Java at each call. */
  private final class Room {
    private final OrcBatchFiller filler = new OrcBatchFiller(target.layout().columns());
    private final KeyedRows keyed = new KeyedRows(target.keys().size());

    /** By the keys' numbers, with null for one that was refused. */
    private final List<@Nullable Waiting> waiting = new ArrayList<>();

    void offer(DuckDBDataChunkReader chunk, boolean[] taken) throws IOException {
      if (waiting.contains(null) && !keyed.isClosed()) {
        // A wrong partition column can have as many keys as rows.
        keyed.closeWith(keys());
      }
      keyed.sort(chunk);
      while (waiting.size() < keyed.keys().size()) {
        OrcStream stream = stream(keyed.keys().get(waiting.size()));
        waiting.add(stream == null ? null : new Waiting(stream));
      }
      filler.open(chunk, JavaSink.FIRST);
      int[] rows = keyed.rows();
      for (int key = 0; key < waiting.size(); key++) {
        Waiting batch = waiting.get(key);
        int from = keyed.start(key);
        int to = keyed.start(key + 1);
        if (batch != null) {
          batch.add(filler, rows, from, to, (to - from) * CORES > taken.length);
          takenRows.add(to - from);
          for (int i = from; i < to; i++) {
            taken[rows[i]] = true;
          }
        }
      }
    }
  }

  /** One room's rows of one key, until they are enough to take to a writer. */
  private final class Waiting {
    private final OrcStream stream;
    private VectorizedRowBatch batch = OrcTypes.newBatchToWrite(schema, BATCH_ROWS);
    private long textBytes;

    Waiting(OrcStream stream) {
      this.stream = stream;
    }

    /** {@code busy} tells that the key has more than one thread's share of the rows. */
    void add(OrcBatchFiller filler, int[] rows, int from, int to, boolean busy) throws IOException {
      for (int at = from; at < to; ) {
        int end = Math.min(to, at + BATCH_ROWS - batch.size);
        textBytes += filler.fill(rows, at, end, batch);
        at = end;
        if (batch.size == BATCH_ROWS || hasGrown()) {
          flush(busy);
        }
      }
    }

    private boolean hasGrown() {
      return textBytes > batch.numCols * COLUMN_BYTES;
    }

    void flush(boolean busy) throws IOException {
      if (batch.size > 0) {
        stream.add(batch, () -> busy && reserveWriter());
      }
      if (hasGrown()) {
        batch = OrcTypes.newBatchToWrite(schema, BATCH_ROWS);
      }
      batch.reset();
      textBytes = 0;
    }
  }
}

package dev.skep.formats.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBTableFunctionState;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Streams files that DuckDB cannot read into a query, in batches. DuckDB's threads share out the
 * splits, except that a query that must keep the order of rows reads them in turn. The relation has
 * the columns {@code c0}, {@code c1} and so on, and {@code file_index}. It works until it is
 * closed.
 */
public final class JavaScan implements AutoCloseable {
  /** A part of a file that one thread reads. */
  public record Split(int fileIndex, Opener opener) {}

  /** Opens a split, again for each time that a query reads it. */
  @FunctionalInterface
  public interface Opener {
    Batches open() throws IOException;
  }

  /** The rows of a split. */
  public interface Batches extends Closeable {
    /** Fills the chunk's first columns, and returns the number of rows: 0 at the end. */
    int next(DuckDBDataChunkWriter chunk) throws IOException;
  }

  private static final String FUNCTION = "skep_scan";
  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final Map<Long, JavaScan> OPEN = new ConcurrentHashMap<>();
  private static final Set<DuckDBConnection> PREPARED =
      Collections.newSetFromMap(new WeakHashMap<>());

  private final long id = LAST_ID.incrementAndGet();
  private final List<DuckDBColumnType> columns;
  private final List<Split> splits;
  private final long estimatedRows;
  private final BooleanSupplier proceed;

  private JavaScan(
      List<DuckDBColumnType> columns,
      List<Split> splits,
      long estimatedRows,
      BooleanSupplier proceed) {
    this.columns = columns;
    this.splits = splits;
    this.estimatedRows = estimatedRows;
    this.proceed = proceed;
  }

  /** {@code proceed} is asked before each batch; false fails the query. */
  public static JavaScan open(
      List<DuckDBColumnType> columns,
      List<Split> splits,
      long estimatedRows,
      BooleanSupplier proceed) {
    JavaScan scan = new JavaScan(columns, splits, estimatedRows, proceed);
    OPEN.put(scan.id, scan);
    return scan;
  }

  /** Must come before a connection's first use of {@link #sql}. Repeating it costs nothing. */
  public static void prepare(DuckDBConnection connection) throws SQLException {
    synchronized (PREPARED) {
      if (!PREPARED.contains(connection)) {
        try (var function = DuckDBFunctions.tableFunction()) {
          function
              .withName(FUNCTION)
              .withParameter(DuckDBColumnType.BIGINT)
              .withFunction(new Callbacks())
              .register(connection);
        }
        PREPARED.add(connection);
      }
    }
  }

  /** A copy of some bytes that DuckDB accepts as text: what is not UTF-8 becomes U+FFFD. */
  public static byte[] text(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] < 0) {
        return new String(bytes, from, to - from, UTF_8).getBytes(UTF_8);
      }
    }
    return Arrays.copyOfRange(bytes, from, to);
  }

  public static String column(int index) {
    return "c" + index;
  }

  /** What to put after FROM. */
  public String sql() {
    return FUNCTION + "(" + id + ")";
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }

  private static final class Callbacks
      implements DuckDBTableFunction<JavaScan, Queue<Split>, Cursor> {
    @Override
    public JavaScan bind(DuckDBTableFunctionBindInfo info) {
      JavaScan scan;
      try (var id = info.getParameter(0)) {
        scan = Objects.requireNonNull(OPEN.get(id.getLong()), "The scan is closed");
      }
      for (int i = 0; i < scan.columns.size(); i++) {
        info.addResultColumn(column(i), scan.columns.get(i));
      }
      info.addResultColumn("file_index", DuckDBColumnType.INTEGER);
      info.setCardinality(scan.estimatedRows, false);
      return scan;
    }

    @Override
    public Queue<Split> init(DuckDBTableFunctionInitInfo info) {
      JavaScan scan = info.getBindData();
      info.setMaxThreads(Math.max(1, scan.splits.size()));
      return new ConcurrentLinkedQueue<>(scan.splits);
    }

    @Override
    public Cursor localInit(DuckDBTableFunctionInitInfo info) {
      return new Cursor();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
      JavaScan scan = info.getBindData();
      if (!scan.proceed.getAsBoolean()) {
        throw new Failure("The query was stopped.");
      }
      Cursor cursor = info.getLocalInitData();
      int rows;
      try {
        rows = cursor.next(info.getInitData(), chunk);
      } catch (IOException e) {
        throw new Failure(String.valueOf(e.getMessage()));
      }
      DuckDBWritableVector fileIndex = chunk.vector(scan.columns.size());
      for (int row = 0; row < rows; row++) {
        fileIndex.setInt(row, cursor.fileIndex);
      }
      return rows;
    }
  }

  /** The driver makes an exception's whole printed trace the query's error, so this has none. */
  @SuppressWarnings("OverrideThrowableToString")
  private static final class Failure extends RuntimeException {
    private final String reason;

    Failure(String reason) {
      super(reason, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
      this.reason = reason;
    }

    @Override
    public String toString() {
      return reason;
    }
  }

  /** One thread's place. DuckDB closes it when the query ends, however it ends. */
  private static final class Cursor implements DuckDBTableFunctionState {
    private @Nullable Batches batches;
    private int fileIndex;

    int next(Queue<Split> waiting, DuckDBDataChunkWriter chunk) throws IOException {
      while (true) {
        int rows = batches == null ? 0 : batches.next(chunk);
        if (rows > 0) {
          return rows;
        }
        close();
        Split split = waiting.poll();
        if (split == null) {
          return 0;
        }
        fileIndex = split.fileIndex();
        batches = split.opener().open();
      }
    }

    @Override
    public void close() throws IOException {
      if (batches != null) {
        batches.close();
        batches = null;
      }
    }
  }
}

package dev.skep.duckdb.vector;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.work.MemoryGauge;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBTableFunctionState;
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
    int next(OutputChunk chunk) throws IOException;

    /** About how much of Java's heap it holds while it is open, where that is more than a batch. */
    default long heapBytes() {
      return 0;
    }
  }

  /** The column that {@link #sqlWithPositions} adds. */
  public static final String POSITION = "row_position";

  private static final int ROW_BITS = 40;
  private static final String FUNCTION = "skep_scan";
  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final Map<Long, JavaScan> OPEN = new ConcurrentHashMap<>();

  private final long id = LAST_ID.incrementAndGet();
  private final AtomicInteger splitsRead = new AtomicInteger();
  private final List<HiveType> columns;
  private volatile List<Split> splits;
  private final long estimatedRows;
  private final BooleanSupplier proceed;
  private volatile MemoryGauge heap = new MemoryGauge();
  private volatile Runnable release = () -> {};

  private JavaScan(
      List<HiveType> columns, List<Split> splits, long estimatedRows, BooleanSupplier proceed) {
    this.columns = columns;
    this.splits = splits;
    this.estimatedRows = estimatedRows;
    this.proceed = proceed;
  }

  /**
   * @param columns each comes as its {@link ColumnBuffer#vectorType}
   * @param proceed is asked before each batch; false fails the query
   */
  public static JavaScan open(
      List<HiveType> columns, List<Split> splits, long estimatedRows, BooleanSupplier proceed) {
    JavaScan scan = new JavaScan(columns, splits, estimatedRows, proceed);
    OPEN.put(scan.id, scan);
    return scan;
  }

  /** Registers the table function behind {@link #sql}, which an instance needs once. */
  public static void prepare(Connection connection) throws SQLException {
    try (var function = DuckDBFunctions.tableFunction()) {
      function
          .withName(FUNCTION)
          .withParameters(DuckDBColumnType.BIGINT, DuckDBColumnType.BIGINT)
          .withFunction(new Callbacks())
          .register(VectorMemory.accessible(connection));
    }
  }

  public static String column(int index) {
    return "c" + index;
  }

  /** The relation, to put after FROM. */
  public String sql() {
    return sqlWithPositions(-1);
  }

  /**
   * As {@link #sql}, with a {@link #POSITION} column. DuckDB keeps a Java scan's order only on one
   * thread, so a query that uses all threads can sort by that column afterwards.
   *
   * @param firstSplit the number of this scan's first split, among all that the query sorts
   */
  public String sqlWithPositions(long firstSplit) {
    return FUNCTION + "(" + id + ", " + firstSplit + ")";
  }

  /**
   * As {@link #sql}, with a {@code file_row_number} like that of DuckDB's Parquet reader. To count
   * them, one thread reads all the rows of a file.
   */
  public String sqlWithRowNumbers() {
    Map<Integer, List<Opener>> byFile = new LinkedHashMap<>();
    for (Split split : splits) {
      byFile.computeIfAbsent(split.fileIndex(), index -> new ArrayList<>()).add(split.opener());
    }
    splits =
        byFile.entrySet().stream()
            .map(file -> new Split(file.getKey(), () -> new WholeFile(file.getValue())))
            .toList();
    return "(SELECT *, %s & %s AS file_row_number FROM %s)"
        .formatted(POSITION, (1L << ROW_BITS) - 1, sqlWithPositions(0));
  }

  /** Reports the heap that open splits hold to this gauge. */
  public void measureWith(MemoryGauge gauge) {
    heap = gauge;
  }

  /** Has {@link #close} release what the splits share. */
  public JavaScan onClose(Runnable action) {
    release = action;
    return this;
  }

  public int splitCount() {
    return splits.size();
  }

  /** How many of the splits have been read to their end. Any thread may ask. */
  public int splitsRead() {
    return Math.min(splitsRead.get(), splits.size());
  }

  @Override
  public void close() {
    OPEN.remove(id);
    release.run();
  }

  /** The splits of a file, one after another. */
  private static final class WholeFile implements Batches {
    private final Iterator<Opener> rest;
    private @Nullable Batches current;

    WholeFile(List<Opener> parts) throws IOException {
      rest = parts.iterator();
      current = rest.next().open();
    }

    @Override
    public int next(OutputChunk chunk) throws IOException {
      while (current != null) {
        int rows = current.next(chunk);
        if (rows > 0) {
          return rows;
        }
        close();
        current = rest.hasNext() ? rest.next().open() : null;
      }
      return 0;
    }

    @Override
    public long heapBytes() {
      return current == null ? 0 : current.heapBytes();
    }

    @Override
    public void close() throws IOException {
      Batches open = current;
      current = null;
      if (open != null) {
        open.close();
      }
    }
  }

  private record Bound(JavaScan scan, long firstSplit) {}

  private static final class Callbacks
      implements DuckDBTableFunction<Bound, AtomicInteger, Cursor> {
    @Override
    public Bound bind(DuckDBTableFunctionBindInfo info) {
      try (var id = info.getParameter(0);
          var firstSplit = info.getParameter(1)) {
        JavaScan scan = Objects.requireNonNull(OPEN.get(id.getLong()), "The scan is closed");
        for (int i = 0; i < scan.columns.size(); i++) {
          try (DuckDBLogicalType type = ColumnBuffer.vectorType(scan.columns.get(i))) {
            info.addResultColumn(column(i), type);
          }
        }
        info.addResultColumn("file_index", DuckDBColumnType.INTEGER);
        if (firstSplit.getLong() >= 0) {
          info.addResultColumn(POSITION, DuckDBColumnType.BIGINT);
        }
        info.setCardinality(scan.estimatedRows, false);
        return new Bound(scan, firstSplit.getLong());
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public AtomicInteger init(DuckDBTableFunctionInitInfo info) {
      Bound bound = info.getBindData();
      info.setMaxThreads(Math.max(1, bound.scan().splits.size()));
      return new AtomicInteger();
    }

    @Override
    public Cursor localInit(DuckDBTableFunctionInitInfo info) {
      return new Cursor();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
      Bound bound = info.getBindData();
      JavaScan scan = bound.scan();
      if (!scan.proceed.getAsBoolean()) {
        throw new CallbackFailure("The query was stopped.");
      }
      Cursor cursor = info.getLocalInitData();
      int rows;
      try {
        rows = cursor.next(scan, info.getInitData(), new OutputChunk(chunk));
      } catch (IOException | RuntimeException e) {
        throw new CallbackFailure(Objects.requireNonNullElse(e.getMessage(), e.toString()));
      }
      cursor.fileIndexes(rows).copyTo(chunk.vector(scan.columns.size()), 0, rows);
      for (int row = 0; bound.firstSplit() >= 0 && row < rows; row++) {
        long split = bound.firstSplit() + cursor.split;
        chunk.vector(scan.columns.size() + 1L).setLong(row, split << ROW_BITS | cursor.rowsGiven++);
      }
      return rows;
    }
  }

  /** One thread's position in the scan. DuckDB closes it when the query ends, however it ends. */
  private static final class Cursor implements DuckDBTableFunctionState {
    private @Nullable Batches batches;
    private MemoryGauge.@Nullable Part held;
    private int split;
    private long rowsGiven;
    private int fileIndex;
    private final ColumnBuffer fileIndexes = new ColumnBuffer(Primitive.INT);

    /** A buffer with at least {@code rows} copies of the current file's index. */
    ColumnBuffer fileIndexes(int rows) {
      while (fileIndexes.rows() < rows) {
        fileIndexes.addLong(fileIndex);
      }
      return fileIndexes;
    }

    int next(JavaScan scan, AtomicInteger taken, OutputChunk chunk) throws IOException {
      List<Split> splits = scan.splits;
      while (true) {
        int rows = batches == null ? 0 : batches.next(chunk);
        if (rows > 0) {
          return rows;
        } else if (batches != null) {
          scan.splitsRead.incrementAndGet();
        }
        close();
        split = taken.getAndIncrement();
        if (split >= splits.size()) {
          return 0;
        }
        rowsGiven = 0;
        fileIndex = splits.get(split).fileIndex();
        fileIndexes.clear();
        batches = splits.get(split).opener().open();
        held = scan.heap.part();
        held.holds(batches.heapBytes());
      }
    }

    @Override
    public void close() throws IOException {
      if (held != null) {
        held.close();
      }
      if (batches != null) {
        batches.close();
        batches = null;
      }
    }
  }
}

package dev.skep.formats.duckdb;

import dev.skep.formats.Helpers;
import dev.skep.formats.vector.ColumnBuffer;
import dev.skep.hiveql.type.HiveType;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;

/**
 * Offers a running query's rows to Java, on DuckDB's threads and in any order. The rows that Java
 * leaves go on through the query. It works until it is closed.
 */
public final class JavaSink implements AutoCloseable {
  /** Several threads call it at once. */
  @FunctionalInterface
  public interface Taker {
    /** The values start at column {@link #FIRST}. Sets {@code taken} for the rows that it takes. */
    void offer(DuckDBDataChunkReader chunk, boolean[] taken) throws IOException;
  }

  public static final int FIRST = 1;

  private static final String TAKEN = DuckDbSql.name("skep:taken");
  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final Map<Long, JavaSink> OPEN = new ConcurrentHashMap<>();

  private final long id = LAST_ID.incrementAndGet();
  private final List<HiveType> types;
  private final Taker taker;
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  private JavaSink(List<HiveType> types, Taker taker) {
    this.types = types;
    this.taker = taker;
  }

  /** Each value comes as its {@link ColumnBuffer#vectorType}. */
  public static JavaSink open(List<HiveType> types, Taker taker) {
    JavaSink sink = new JavaSink(types, taker);
    OPEN.put(sink.id, sink);
    return sink;
  }

  /** The name of its function, which serves all sinks of these types. */
  public String name() {
    return "skep_sink" + types;
  }

  public void register(DuckDBConnection connection) throws SQLException {
    try (var function = DuckDBFunctions.scalarFunction()) {
      function.withName(name()).withParameter(DuckDBColumnType.BIGINT);
      for (HiveType type : types) {
        try (DuckDBLogicalType parameter = ColumnBuffer.vectorType(type)) {
          function.withParameter(parameter);
        }
      }
      function
          .withReturnType(DuckDBColumnType.BOOLEAN)
          .withVolatile()
          .withVectorizedFunction(JavaSink::run)
          .register(connection);
    }
  }

  /**
   * The rows that are left. The call stands in a select list, since DuckDB would move a condition
   * into the query, to where rows have yet to be dropped or multiplied.
   *
   * @param values SQL over the query's columns, as {@code t}
   */
  public String sql(String query, String values) {
    return "SELECT * EXCLUDE (%1$s) FROM (SELECT *, %2$s(%3$s, %4$s) AS %1$s FROM (%5$s) AS t) WHERE NOT %1$s"
        .formatted(TAKEN, DuckDbSql.name(name()), id, values, query);
  }

  private static void run(DuckDBDataChunkReader chunk, DuckDBWritableVector result) {
    boolean[] taken = new boolean[(int) chunk.rowCount()];
    if (taken.length == 0) {
      return;
    }
    JavaSink sink = Objects.requireNonNull(OPEN.get(chunk.vector(0).getLong(0)));
    try {
      sink.taker.offer(chunk, taken);
    } catch (IOException | RuntimeException | Error e) {
      sink.failure.compareAndSet(null, e);
      throw new IllegalStateException(e);
    }
    for (int row = 0; row < taken.length; row++) {
      result.setBoolean(row, taken[row]);
    }
  }

  /** Throws what first failed in Java, which a query's error shows only as a printed trace. */
  public void rethrow() throws IOException {
    Throwable first = failure.get();
    if (first != null) {
      throw Helpers.unwrapped(first);
    }
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }
}

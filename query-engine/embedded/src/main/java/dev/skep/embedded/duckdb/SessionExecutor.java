package dev.skep.embedded.duckdb;

import dev.skep.engine.EngineException;
import dev.skep.engine.Progress;
import dev.skep.formats.duckdb.DuckDb;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;

/** Runs a session's queries on an instance that it takes from the pool when it first needs one. */
public final class SessionExecutor implements Executor, AutoCloseable {
  private interface Call<T> {
    T on(DuckDBPreparedStatement statement) throws SQLException;
  }

  private record Lease(Instance instance, DuckDBConnection connection) {}

  private static final String RESULT = "temp.main.skep_result";

  private final InstancePool pool;
  private final Watch watch = new Watch();
  private final AtomicLong sampledMemory = new AtomicLong();
  private @Nullable CompletableFuture<?> warming;
  private @Nullable Lease lease;
  private boolean reusable = true;
  private Position position = Position.startOf("statement");
  private OptionalLong memory = OptionalLong.empty();
  private Usage usage = Usage.NONE;

  public SessionExecutor(InstancePool pool) {
    this.pool = pool;
  }

  /** Starts DuckDB in the background, to be ready when a statement has been analyzed. */
  public void warmUp() {
    if (warming == null && lease == null && !pool.hasIdle()) {
      warming =
          CompletableFuture.runAsync(
              () -> {
                try {
                  pool.giveBack(pool.take());
                } catch (SQLException | RuntimeException ignored) {
                  // The first query meets the same failure, and reports it.
                }
              },
              work -> InstancePool.daemon("skep-warm-up", work).start());
    }
  }

  public void beginTransaction() {
    watch.beginTransaction();
    usage = Usage.NONE;
  }

  /** Runs a statement under watch. A zero {@code stallTimeout} is none. */
  public <T> T runStatement(
      Position start, OptionalLong memoryBytes, Duration stallTimeout, Supplier<T> statement) {
    position = start;
    memory = memoryBytes;
    watch.beginStatement(stallTimeout);
    checkpoint();
    ScheduledFuture<?> watching = pool.watch(watch::look);
    try {
      return statement.get();
    } catch (RuntimeException e) {
      // Whatever broke when the statement was stopped is not the cause.
      watch.throwIfStopped(start);
      throw e;
    } finally {
      watching.cancel(false);
    }
  }

  public void cancel() {
    watch.cancel();
  }

  public Progress progress() {
    return watch.progress();
  }

  /** Since the transaction began. */
  public Usage usage() {
    return usage;
  }

  @Override
  public <T> T query(String sql, ResultReader<T> reader) {
    return call(
        statement -> {
          try (ResultSet rows = statement.executeQuery(sql)) {
            measure();
            return reader.read(rows);
          }
        });
  }

  @Override
  public long execute(String sql) {
    return call(
        statement -> {
          statement.execute(sql);
          measure();
          return statement.getLargeUpdateCount();
        });
  }

  /** The rows wait in a table, which spills, because only a plain scan can be streamed safely. */
  @Override
  public void stream(String sql, DuckDb.RowReader eachRow) {
    execute("CREATE OR REPLACE TEMPORARY TABLE " + RESULT + " AS " + sql);
    call(
        statement -> {
          try (ResultSet count = statement.executeQuery("SELECT count(*) FROM " + RESULT)) {
            count.next();
            DuckDb.stream(
                lease().connection(),
                "FROM " + RESULT,
                count.getLong(1),
                row -> {
                  checkpoint();
                  eachRow.read(row);
                });
          } finally {
            statement.execute("DROP TABLE " + RESULT);
          }
          return true;
        });
  }

  @Override
  public void withConnection(ConnectionWork work) {
    call(statement -> run(work, lease().connection()));
  }

  @Override
  public void once(String key, ConnectionWork setUp) {
    if (lease == null || !lease.instance().setUps().contains(key)) {
      call(
          statement -> {
            Instance instance = lease().instance();
            return instance.setUps().contains(key)
                || (run(setUp, instance.root()) && instance.setUps().add(key));
          });
    }
  }

  @Override
  public void oncePrivately(String key, ConnectionWork setUp) {
    reusable = false;
    once(key, setUp);
  }

  @Override
  public boolean proceed() {
    watch.advance();
    return !watch.isStopped();
  }

  @Override
  public void checkpoint() {
    watch.advance();
    watch.throwIfStopped(position);
  }

  @Override
  public void stoppable(Runnable stop, Runnable work) {
    watch.stoppers().add(stop);
    try {
      work.run();
    } finally {
      watch.stoppers().remove(stop);
    }
    checkpoint();
  }

  @Override
  public long memoryBytes() {
    return memory.orElseGet(() -> call(statement -> lease().instance().defaultMemory()));
  }

  @Override
  public void close() {
    awaitWarmUp();
    if (lease != null) {
      try {
        lease.connection().close();
      } catch (SQLException e) {
        reusable = false;
      }
      if (reusable) {
        pool.giveBack(lease.instance());
      } else {
        lease.instance().close();
      }
      lease = null;
    }
  }

  private boolean run(ConnectionWork work, DuckDBConnection connection) throws SQLException {
    try {
      work.run(connection);
      return true;
    } catch (IOException e) {
      throw new EngineException(EngineException.Kind.PLATFORM, position + ": " + e.getMessage(), e);
    }
  }

  private <T> T call(Call<T> call) {
    checkpoint();
    long limit = 0;
    try {
      Lease held = lease();
      limit = memory.orElse(held.instance().defaultMemory());
      held.instance().limitMemory(limit);
      sampledMemory.set(0);
      ScheduledFuture<?> sampling =
          pool.watch(
              () -> sampledMemory.accumulateAndGet(held.instance().memoryInUse(), Math::max));
      try (var statement = (DuckDBPreparedStatement) held.connection().createStatement()) {
        watch.follow(statement);
        return call.on(statement);
      } finally {
        sampling.cancel(false);
        watch.follow(null);
      }
    } catch (SQLException e) {
      // A failed statement may have left tables behind, and a fatal error ends an instance.
      reusable = false;
      if (String.valueOf(e.getMessage()).matches("(?s).*(FATAL|INTERNAL) Error.*")) {
        close();
      }
      watch.throwIfStopped(position);
      throw Failures.of(e, position, limit);
    }
  }

  private void measure() throws SQLException {
    usage =
        usage.plus(
            lease().connection().getProfilingInformation(ProfilerPrintFormat.JSON),
            sampledMemory.get());
  }

  private Lease lease() throws SQLException {
    if (lease == null) {
      awaitWarmUp();
      Instance instance = pool.take();
      lease = new Lease(instance, instance.connect());
    }
    return lease;
  }

  private void awaitWarmUp() {
    if (warming != null) {
      warming.join();
    }
  }
}

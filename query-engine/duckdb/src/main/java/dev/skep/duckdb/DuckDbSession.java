package dev.skep.duckdb;

import dev.skep.duckdb.DuckDb.ConnectionWork;
import dev.skep.duckdb.DuckDb.ResultReader;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's queries, one at a time, and measures what they use. It takes an instance from
 * the pool for its first query, and keeps it until it is closed.
 */
public final class DuckDbSession implements AutoCloseable {
  /** How far a running query is. {@code percent} is negative if DuckDB cannot tell. */
  public record Advance(double percent, long rows) {}

  private interface Call<T> {
    T on(Statement statement, Measure measure) throws SQLException, IOException;
  }

  /** Adds the profile of the query that has just run to the meter. */
  private interface Measure {
    void run() throws SQLException;
  }

  /**
   * Setting the progress bar's delay also turns it on, and without it DuckDB tracks no progress.
   */
  private static final String CONNECTION_SETTINGS =
      "SET enable_progress_bar_print = false; SET progress_bar_time = 0; " + Profile.ENABLE;

  private final SpillArea area;
  private final Map<String, ConnectionWork> setUps = new LinkedHashMap<>();
  private CompletableFuture<?> warming = CompletableFuture.completedFuture(null);
  private @Nullable DuckDbInstance instance;
  private long profiledPeak;
  private volatile UsageMeter meter = new UsageMeter();
  private volatile @Nullable DuckDBPreparedStatement running;
  private volatile boolean sampled;

  public DuckDbSession(SpillArea area) {
    this.area = area;
  }

  /** A session for a statement beside this one's, with the same set-ups and the same meter. */
  public DuckDbSession fork() {
    DuckDbSession fork = new DuckDbSession(area);
    fork.setUps.putAll(setUps);
    fork.meter = meter;
    return fork;
  }

  /** Starts an instance in the background, to be ready when a statement has been analyzed. */
  public void warmUp() {
    if (instance == null && warming.isDone() && InstancePool.findIdle(area).isEmpty()) {
      warming = CompletableFuture.runAsync(this::addIdleInstance, Helpers::execute);
    }
  }

  private void addIdleInstance() {
    try {
      InstancePool.giveBack(InstancePool.take(area));
    } catch (SQLException | RuntimeException ignored) {
      // The first query meets the same failure, and reports it.
    }
  }

  /**
   * Has a set-up run before the next query, unless the instance has run one under this key.
   * Instances pass from session to session, so it must not depend on the session.
   */
  public void once(String key, ConnectionWork setUp) {
    setUps.putIfAbsent(key, setUp);
  }

  public UsageMeter meter() {
    return meter;
  }

  public void resetMeter() {
    meter = new UsageMeter();
  }

  /** The memory limit of queries whose policy has none. */
  public long defaultMemory() throws SQLException {
    return instance().defaultMemory;
  }

  /** Runs a query whose result is small enough to hold in memory. */
  public <T> T query(String sql, QueryPolicy policy, ResultReader<T> reader)
      throws SQLException, IOException {
    return call(
        policy,
        true,
        (statement, measure) -> {
          try (ResultSet rows = statement.executeQuery(sql)) {
            measure.run();
            return reader.read(rows);
          }
        });
  }

  /**
   * Runs a statement, and returns the number of rows that it wrote, or -1.
   *
   * @param ordered whether rows must keep their order. A Java scan then runs on one thread.
   */
  public long execute(String sql, QueryPolicy policy, boolean ordered)
      throws SQLException, IOException {
    return call(
        policy,
        ordered,
        (statement, measure) -> {
          statement.execute(sql);
          measure.run();
          return statement.getLargeUpdateCount();
        });
  }

  /** An unused path beside what DuckDB spills. */
  public Path newSpillPath() {
    return area.newPath();
  }

  public void withConnection(QueryPolicy policy, ConnectionWork work)
      throws SQLException, IOException {
    call(
        policy,
        true,
        (statement, measure) -> {
          work.run(statement.getConnection());
          return true;
        });
  }

  /** Empty if no query is running. Any thread may ask. */
  public Optional<Advance> advance() {
    DuckDBPreparedStatement statement = running;
    try {
      QueryProgress progress = statement == null ? null : statement.getQueryProgress();
      return Optional.ofNullable(progress)
          .map(known -> new Advance(known.getPercentage(), known.getRowsProcessed()));
    } catch (SQLException justEnded) {
      return Optional.empty();
    }
  }

  /**
   * Asks the running query to stop, from any thread. DuckDB forgets a request that comes before the
   * query has started, so the caller must repeat it.
   */
  public void interrupt() {
    DuckDBPreparedStatement statement = running;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException justEnded) {
      // There is nothing left to stop.
    }
  }

  /** Gives the instance back. A later query takes another. */
  @Override
  public void close() {
    warming.join();
    if (instance != null) {
      // A connection never forgets its peak memory, and no setting resets it, so the next session
      // needs a new one. That takes 0.8 ms, mostly for the SETs. Keeping a connection whose peak
      // was low would not do: even the smallest tasks peak at about 3 MB, and DuckDB would report
      // an earlier task's peak, or the sum of two.
      instance.disconnect();
      InstancePool.giveBack(instance);
      instance = null;
      profiledPeak = 0;
    }
  }

  private DuckDbInstance instance() throws SQLException {
    if (instance == null) {
      warming.join();
      instance = InstancePool.take(area);
    }
    return instance;
  }

  private <T> T call(QueryPolicy policy, boolean ordered, Call<T> call)
      throws SQLException, IOException {
    DuckDbInstance held = instance();
    try (RunningQueries unusedCount = policy.isSmall() ? null : RunningQueries.join()) {
      for (Map.Entry<String, ConnectionWork> setUp : setUps.entrySet()) {
        held.once(setUp.getKey(), setUp.getValue());
      }
      held.set("preserve_insertion_order", ordered);
      policy.applyTo(held);
      return callSampled(held, policy, call);
    } catch (SQLException e) {
      held.failed = true;
      if (DuckDbError.isFatal(e)) {
        close();
      }
      throw e;
    }
  }

  private <T> T callSampled(DuckDbInstance held, QueryPolicy policy, Call<T> call)
      throws SQLException, IOException {
    DuckDBConnection connection = held.connection(CONNECTION_SETTINGS);
    sampled = false;
    Runnable onSample =
        () -> {
          sampled = true;
          policy.onSlowQuery(held);
        };
    MemorySampler sampler =
        new MemorySampler(held, meter.memory(), MemorySampler.LONGEST_MILLIS, onSample);
    try (Statement statement = connection.createStatement()) {
      running = (DuckDBPreparedStatement) statement;
      return call.on(statement, () -> measure(Profile.of(connection), sampler));
    } catch (SQLException e) {
      sampler.failed(e);
      throw e;
    } finally {
      running = null;
      sampler.close();
    }
  }

  /**
   * DuckDB adds each new peak of memory to the last one, and so reports up to twice the truth. Its
   * figure is therefore used in full only for a query that ended before the first sample.
   */
  private void measure(Profile profile, MemorySampler sampler) {
    meter.addBytesRead(profile.bytesRead());
    meter.spilled(profile.spilledBytes());
    if (profile.peakMemoryBytes() > profiledPeak) {
      profiledPeak = profile.peakMemoryBytes();
      sampler.heldBriefly(sampled ? profiledPeak / 2 : profiledPeak);
    }
  }
}

package dev.skep.embedded.duckdb;

import dev.skep.engine.EngineException;
import dev.skep.engine.EngineException.Kind;
import dev.skep.engine.Progress;
import dev.skep.hiveql.Position;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;

/** Follows a session's running statement from another thread, and stops it when it must. */
final class StatementWatch {
  private final AtomicLong work = new AtomicLong();
  private final List<Runnable> stoppers = new CopyOnWriteArrayList<>();
  private volatile @Nullable DuckDBPreparedStatement running;
  private volatile boolean cancelled;
  private volatile boolean stalled;
  private volatile double percent = -1;
  private volatile DoubleSupplier estimate = () -> -1;
  private volatile Duration patience = Duration.ZERO;

  // Only the watching thread uses these.
  private long seenWork;
  private long seenRows;
  private long idleMillis;
  private Duration seenProcessorTime = Duration.ZERO;

  void beginTransaction() {
    cancelled = false;
  }

  /** A zero {@code stallTimeout} is none. */
  void beginStatement(Duration stallTimeout) {
    patience = stallTimeout;
    stalled = false;
    estimate = () -> -1;
    advance();
  }

  void estimateWith(DoubleSupplier fraction) {
    estimate = fraction;
  }

  void follow(@Nullable DuckDBPreparedStatement statement) {
    running = statement;
    percent = -1;
    advance();
  }

  List<Runnable> stoppers() {
    return stoppers;
  }

  void advance() {
    work.incrementAndGet();
  }

  void advance(long steps) {
    work.addAndGet(steps);
  }

  Progress progress() {
    double estimated = estimate.getAsDouble();
    double known = estimated < 0 ? percent / 100 : estimated;
    return new Progress(work.get(), known < 0 ? OptionalDouble.empty() : OptionalDouble.of(known));
  }

  boolean isStopped() {
    return cancelled || stalled;
  }

  void throwIfStopped(Position position) {
    if (cancelled) {
      throw new EngineException(Kind.CANCELLED, position + ": The statement was cancelled.", null);
    } else if (stalled) {
      throw new EngineException(
          Kind.STALLED,
          position
              + ": The statement made no progress for "
              + patience.toMillis()
              + " ms, and was stopped. If it needs longer, raise mapreduce.task.timeout.",
          null);
    }
  }

  /** The next {@link #look} stops the statement, so the caller never waits for DuckDB. */
  void cancel() {
    cancelled = true;
  }

  void look() {
    DuckDBPreparedStatement statement = running;
    try {
      if (statement != null) {
        measure(statement.getQueryProgress());
      }
      // Counting looks, not the time between them, forgives a machine that was suspended.
      long now = work.get();
      idleMillis = now == seenWork ? idleMillis + InstancePool.WATCH_MILLIS : 0;
      seenWork = now;
      if (!patience.isZero() && idleMillis >= patience.toMillis()) {
        stalled = true;
      }
      // Repeated at every look, because DuckDB forgets a request that comes before a query starts.
      if (isStopped()) {
        stoppers.forEach(Runnable::run);
        if (statement != null) {
          statement.cancel();
        }
      }
    } catch (SQLException ignored) {
      // The query has just ended.
    }
  }

  private void measure(QueryProgress progress) {
    boolean moved = progress.getPercentage() != percent || progress.getRowsProcessed() != seenRows;
    percent = progress.getPercentage();
    seenRows = progress.getRowsProcessed();
    if (moved || (progress.getPercentage() < 0 && isComputing())) {
      advance();
    }
  }

  /** The only sign of life from a query whose size DuckDB cannot tell. */
  private boolean isComputing() {
    Duration before = seenProcessorTime;
    seenProcessorTime = ProcessHandle.current().info().totalCpuDuration().orElse(before);
    return seenProcessorTime.minus(before).toMillis() > InstancePool.WATCH_MILLIS / 5;
  }
}

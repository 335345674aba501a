package dev.skep.embedded.duckdb;

import dev.skep.duckdb.DuckDbSession;
import dev.skep.engine.EngineException;
import dev.skep.engine.EngineException.Kind;
import dev.skep.engine.Progress;
import dev.skep.engine.ResultPage;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.Position;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Polls a session's running statement for progress, and stops it if it is cancelled or stalls. */
final class StatementWatch {
  static final long POLL_MILLIS = 100;

  private final DuckDbSession duckDb;
  private final AtomicLong work = new AtomicLong();
  private final List<Runnable> stoppers = new CopyOnWriteArrayList<>();

  private volatile boolean cancelled;
  private volatile boolean stalled;
  private volatile boolean delivering;
  private volatile double percent = -1;
  private volatile DoubleSupplier estimate = () -> -1;
  private volatile Duration stallTimeout = Duration.ZERO;

  // Only the watching thread uses these.
  private long seenWork;
  private long seenRows;
  private long idleMillis;
  private Duration seenProcessorTime = Duration.ZERO;

  StatementWatch(DuckDbSession duckDb) {
    this.duckDb = duckDb;
  }

  void beginTransaction() {
    cancelled = false;
  }

  /** A zero {@code stallTimeout} means no timeout. */
  void beginStatement(Duration stallTimeout) {
    this.stallTimeout = stallTimeout;
    stalled = false;
    estimate = () -> -1;
    advance();
  }

  void estimateWith(DoubleSupplier fraction) {
    estimate = fraction;
  }

  void endQuery() {
    percent = -1;
    advance();
  }

  /** Wraps a sink so that the time spent waiting for its reader is not taken for a stall. */
  RowSink excusing(RowSink sink) {
    return new RowSink() {
      @Override
      public void begin(List<Column> columns) {
        deliver(() -> sink.begin(columns));
      }

      @Override
      public void row(List<@Nullable String> values) {
        deliver(() -> sink.row(values));
      }

      @Override
      public void page(ResultPage page) {
        deliver(() -> sink.page(page));
      }

      @Override
      public void end() {
        deliver(sink::end);
      }
    };
  }

  private void deliver(Runnable call) {
    delivering = true;
    try {
      call.run();
    } finally {
      delivering = false;
    }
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
              + stallTimeout.toMillis()
              + " ms, and was stopped. If it needs longer, raise mapreduce.task.timeout.",
          null);
    }
  }

  /** The next {@link #poll} stops the statement, so the caller never waits for DuckDB. */
  void cancel() {
    cancelled = true;
  }

  void poll() {
    duckDb.advance().ifPresent(this::measure);
    // Counting polls, not the time between them, forgives a machine that was suspended.
    long now = work.get();
    idleMillis = now == seenWork && !delivering ? idleMillis + POLL_MILLIS : 0;
    seenWork = now;
    if (!stallTimeout.isZero() && idleMillis >= stallTimeout.toMillis()) {
      stalled = true;
    }
    if (isStopped()) {
      stoppers.forEach(Runnable::run);
      duckDb.interrupt();
    }
  }

  private void measure(DuckDbSession.Advance query) {
    boolean moved = query.percent() != percent || query.rows() != seenRows;
    percent = query.percent();
    seenRows = query.rows();
    if (moved || (query.percent() < 0 && isComputing())) {
      advance();
    }
  }

  /** The only sign of life from a query whose size DuckDB cannot tell. */
  private boolean isComputing() {
    Duration before = seenProcessorTime;
    seenProcessorTime = ProcessHandle.current().info().totalCpuDuration().orElse(before);
    return seenProcessorTime.minus(before).toMillis() > POLL_MILLIS / 5;
  }
}

package dev.skep.embedded.duckdb;

import dev.skep.duckdb.DuckDb;
import dev.skep.duckdb.DuckDb.ConnectionWork;
import dev.skep.duckdb.DuckDb.ResultReader;
import dev.skep.duckdb.DuckDbSession;
import dev.skep.duckdb.QueryPolicy;
import dev.skep.duckdb.SpillArea;
import dev.skep.duckdb.UsageMeter;
import dev.skep.duckdb.vector.TextFunction;
import dev.skep.engine.EngineException;
import dev.skep.engine.Progress;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Position;
import dev.skep.work.MemoryGauge;
import dev.skep.work.Timers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's DuckDB. Failures, cancellation and stalls throw {@link EngineException}, placed at
 * the running statement. One query runs at a time.
 *
 * <p>The SQL of {@code DuckDbSql.failure} fails the statement with exactly its text.
 */
public final class Executor implements AutoCloseable {
  private interface Call<T> {
    T run() throws SQLException, IOException;
  }

  private final DuckDbSession duckDb;
  private final @Nullable Executor parent;
  private final Set<Executor> forks = new HashSet<>();
  private final StatementWatch watch;
  private Position position = Position.startOf("statement");
  private volatile QueryPolicy policy = new QueryPolicy(OptionalLong.empty());

  public Executor(SpillArea spillArea) {
    this(new DuckDbSession(spillArea), null);
  }

  private Executor(DuckDbSession duckDb, @Nullable Executor parent) {
    this.duckDb = duckDb;
    this.parent = parent;
    this.watch = new StatementWatch(duckDb);
  }

  /** An executor for a parallel statement. It is cancelled with this one, and shares its usage. */
  public synchronized Executor fork() {
    Executor fork = new Executor(duckDb.fork(), this);
    forks.add(fork);
    if (watch.isStopped()) {
      fork.cancel();
    }
    return fork;
  }

  private synchronized void join(Executor fork) {
    forks.remove(fork);
    watch.advance(fork.progress().work());
  }

  /** Starts DuckDB in the background, to be ready when a statement has been analyzed. */
  public void warmUp() {
    duckDb.warmUp();
  }

  public void beginTransaction() {
    watch.beginTransaction();
    duckDb.resetMeter();
  }

  /** Runs a statement that can be cancelled. A zero {@code stallTimeout} means no timeout. */
  public <T> T runStatement(
      Position start, OptionalLong memoryBytes, Duration stallTimeout, Supplier<T> statement) {
    position = start;
    policy = new QueryPolicy(memoryBytes);
    watch.beginStatement(stallTimeout);
    checkpoint();
    Future<?> watching = Timers.every(StatementWatch.POLL_MILLIS, watch::poll);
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

  /** See {@link StatementWatch#excusing}. */
  public RowSink excusing(RowSink sink) {
    return watch.excusing(sink);
  }

  public synchronized void cancel() {
    watch.cancel();
    cancelForks();
  }

  public synchronized void cancelForks() {
    forks.forEach(Executor::cancel);
  }

  public synchronized Progress progress() {
    Progress own = watch.progress();
    long beside = forks.stream().mapToLong(fork -> fork.progress().work()).sum();
    return beside == 0 ? own : new Progress(own.work() + beside, OptionalDouble.empty());
  }

  /** What has been used since the transaction began. */
  public UsageMeter usage() {
    return duckDb.meter();
  }

  /** Where work outside DuckDB tells what memory it holds, to count towards the task's peak. */
  public MemoryGauge memoryGauge() {
    return duckDb.meter().memory();
  }

  /** Runs a query whose result is small enough to hold in memory. */
  public <T> T query(String sql, ResultReader<T> reader) {
    return call(policy, () -> duckDb.query(sql, policy, reader));
  }

  /** As {@link #query}, row by row. */
  public void forEach(String sql, DuckDb.RowReader eachRow) {
    query(
        sql,
        rows -> {
          while (rows.next()) {
            eachRow.read(rows);
          }
          return true;
        });
  }

  /**
   * Adds to the bytes that the running statement will read, which decide its threads.
   *
   * @param inJava whether Java reads them, so that DuckDB's own count misses them
   */
  public void expectInput(long bytes, boolean inJava) {
    policy.expectInput(bytes);
    if (inJava) {
      duckDb.meter().addBytesRead(bytes);
    }
  }

  /** Tells whether the next queries only filter, compute and group the rows of one table. */
  public void expectPlain(boolean plain) {
    policy.expectPlain(plain);
  }

  /** Runs a statement, and returns the number of rows that it wrote, or -1. */
  public long execute(String sql) {
    return call(policy, () -> duckDb.execute(sql, policy, /* ordered= */ true));
  }

  /** As {@link #execute}, on all threads, since the rows need not keep their order. */
  public void executeUnordered(String sql) {
    call(policy, () -> duckDb.execute(sql, policy, /* ordered= */ false));
  }

  /**
   * As {@link #execute}, in the least memory. One thread keeps the rows' order without DuckDB's
   * setting for it, under which COPY refuses to limit a row group's bytes.
   *
   * @param memoryBytes DuckDB's limit for this statement
   */
  public long executeOnOneThread(String sql, long memoryBytes) {
    QueryPolicy oneThread = policy.onOneThread(memoryBytes);
    return call(oneThread, () -> duckDb.execute(sql, oneThread, /* ordered= */ false));
  }

  /** An unused path beside what DuckDB spills. The caller deletes the file. */
  Path newSpillPath() {
    return duckDb.newSpillPath();
  }

  /** Runs work that makes its own queries. The work should call {@link #proceed} now and then. */
  public void withConnection(ConnectionWork work) {
    call(
        policy,
        () -> {
          duckDb.withConnection(policy, work);
          return true;
        });
  }

  /**
   * As {@link #withConnection}, for work that runs a query on each of several threads. DuckDB adds
   * no threads of its own, since a query's caller spins while it waits for one.
   */
  public void withConnectionForThreads(ConnectionWork work) {
    QueryPolicy oneThread = policy.onOneThread(memoryBytes());
    call(
        oneThread,
        () -> {
          duckDb.withConnection(oneThread, work);
          return true;
        });
  }

  /** Drops a table if it exists, even after the statement has been stopped. */
  public void dropTable(String name) {
    try {
      duckDb.execute("DROP TABLE IF EXISTS " + name, policy, /* ordered= */ true);
    } catch (SQLException | IOException ignored) {
      // An instance that has failed serves no other session, so the table ends with it.
    }
  }

  /**
   * Has a set-up, such as registering a function or macro, run before the next query, unless it has
   * run under this key. Instances pass from session to session, so what it registers must be
   * neither TEMPORARY nor depend on the session.
   */
  public void once(String key, ConnectionWork setUp) {
    duckDb.once(key, setUp);
  }

  /** Makes a function known to the queries that follow. */
  public void define(TextFunction function) {
    once(function.name(), function::register);
  }

  /** Says how far this statement is, from 0 to 1, where DuckDB cannot: in files that Java reads. */
  public void estimateProgress(DoubleSupplier fraction) {
    watch.estimateWith(fraction);
  }

  /** Counts as progress, and tells whether the statement is still wanted. Any thread may ask. */
  public boolean proceed() {
    watch.advance();
    return !watch.isStopped();
  }

  /** Counts as progress, and throws if the statement has been cancelled or has stalled. */
  public void checkpoint() {
    watch.advance();
    watch.throwIfStopped(position);
  }

  /** Runs work outside DuckDB, such as a child process, which {@code stop} can end. */
  public void stoppable(Runnable stop, Runnable work) {
    watch.stoppers().add(stop);
    try {
      work.run();
    } finally {
      watch.stoppers().remove(stop);
    }
    checkpoint();
  }

  /** The limit in force. */
  public long memoryBytes() {
    return policy.memoryBytes().orElseGet(() -> call(policy, duckDb::defaultMemory));
  }

  @Override
  public void close() {
    duckDb.close();
    if (parent != null) {
      parent.join(this);
    }
  }

  private <T> T call(QueryPolicy used, Call<T> call) {
    checkpoint();
    long limit = 0;
    try {
      limit = used.memoryBytes().orElse(duckDb.defaultMemory());
      return call.run();
    } catch (SQLException e) {
      watch.throwIfStopped(position);
      throw ErrorTranslator.translate(e, position, limit);
    } catch (IOException e) {
      throw new EngineException(EngineException.Kind.PLATFORM, position + ": " + e.getMessage(), e);
    } finally {
      watch.endQuery();
    }
  }
}

package dev.skep.session;

import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.tree.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * {@code hive.exec.parallel} with autocommit. Statements compute side by side, each in a session of
 * its own, but deliver rows and commit in the script's order. So a failure leaves just what it
 * would have left without the setting.
 */
final class ParallelStatements {
  private static final int DEFAULT_THREADS = 8;

  private final SqlSession main;
  private final ScriptClient client;
  private final StatementOverlap overlap;
  private final int threads;
  private final Set<SqlSession> busy = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  ParallelStatements(SqlSession main, ScriptClient client) {
    this.main = main;
    this.client = client;
    this.overlap = new StatementOverlap(main::firstColumn);
    this.threads =
        main.valueOf("hive.exec.parallel.thread.number")
            .map(Integer::parseInt)
            .orElse(DEFAULT_THREADS);
  }

  /**
   * Starts a statement, or returns false if it must run alone.
   *
   * @param setUp the statements that bring a new session to the main session's state
   * @param forced whether the script goes on if this statement fails
   */
  boolean tryStart(
      SqlText statement, String database, List<SqlText> setUp, ResultSink results, boolean forced) {
    Statement parsed;
    try {
      parsed = main.parse(statement);
    } catch (HiveQlException e) {
      // The engine may know more HiveQL than the parser does, and reports the error if not.
      return false;
    }
    List<SqlText> steps = new ArrayList<>(setUp);
    steps.add(SqlText.generated("USE " + Quoting.name(database), statement.positionOf(0)));
    return overlap.tryStart(
        parsed,
        database,
        threads,
        previous ->
            CompletableFuture.runAsync(
                () -> run(steps, statement, new InOrder(results, previous), forced),
                task -> new Thread(task, "skep-statement").start()));
  }

  boolean hasStopped() {
    return stopped;
  }

  /** Waits for every statement, and returns whether the script goes on. */
  boolean finish() {
    overlap.awaitAll();
    return !stopped;
  }

  void cancel() {
    busy.forEach(SqlSession::cancel);
  }

  private void run(List<SqlText> setUp, SqlText statement, InOrder results, boolean forced) {
    long start = System.nanoTime();
    try (SqlSession session = main.openSibling()) {
      busy.add(session);
      try {
        setUp.forEach(step -> session.execute(step, ResultSink.DISCARD));
        OptionalLong rows = session.execute(statement, results, results::awaitTurn);
        client.succeeded(Duration.ofNanos(System.nanoTime() - start), rows);
      } finally {
        busy.remove(session);
      }
    } catch (RuntimeException | StackOverflowError e) {
      results.previous.join();
      if (!stopped) {
        client.failed(e);
        if (!forced || e instanceof ResultSink.ReaderGone) {
          stopped = true;
          cancel();
        }
      }
    }
  }

  /** Holds a result back until the previous statement is done. */
  private final class InOrder implements ResultSink {
    private final ResultSink results;
    private final CompletableFuture<Void> previous;
    private @Nullable List<Column> heldColumns;

    InOrder(ResultSink results, CompletableFuture<Void> previous) {
      this.results = results;
      this.previous = previous;
    }

    /** Does not wait, because an engine may name the columns before it computes the rows. */
    @Override
    public void begin(List<Column> columns) {
      heldColumns = columns;
    }

    @Override
    public void page(ResultPage page) {
      awaitTurn();
      results.page(page);
    }

    @Override
    public void end() {
      awaitTurn();
      results.end();
    }

    void awaitTurn() {
      previous.join();
      if (stopped) {
        throw new CancellationException();
      } else if (heldColumns != null) {
        results.begin(heldColumns);
        heldColumns = null;
      }
    }
  }
}

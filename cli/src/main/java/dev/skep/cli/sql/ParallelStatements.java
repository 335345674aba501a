package dev.skep.cli.sql;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.TableUse;
import dev.skep.hiveql.tree.CreateTable;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * {@code hive.exec.parallel}: statements on different tables compute side by side, each in a
 * session of its own, but commit and print in the script's order. So a failure leaves just what it
 * would have left without the setting.
 */
final class ParallelStatements {
  private static final int DEFAULT_WIDTH = 8;

  private record Job(TableUse use, CompletableFuture<Void> done) {}

  private final SqlSession main;
  private final Supplier<SqlSession> sessions;
  private final Reporter reporter;
  private final int width;
  private final Deque<Job> jobs = new ArrayDeque<>();
  private final Set<SqlSession> busy = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  ParallelStatements(SqlSession main, Supplier<SqlSession> sessions, Reporter reporter) {
    this.main = main;
    this.sessions = sessions;
    this.reporter = reporter;
    int asked =
        main.valueOf("hive.exec.parallel.thread.number")
            .map(Integer::parseInt)
            .orElse(DEFAULT_WIDTH);
    this.width = TableUse.mostAtOnce(asked);
  }

  /**
   * Starts a statement, once those that it depends on are done.
   *
   * @param setUp what the main session has run to reach its present state
   * @return false if the statement must run alone
   */
  boolean start(
      SqlText statement,
      String database,
      List<SqlText> setUp,
      Function<PrintStream, ResultPrinter> printers,
      boolean forced) {
    TableUse use = useOf(statement, database).orElse(null);
    if (use == null) {
      return false;
    }
    while (jobs.size() >= width || jobs.stream().anyMatch(job -> job.use().conflictsWith(use))) {
      jobs.remove().done().join();
    }
    if (!use.tables().allMatch(this::isPlain)) {
      return false;
    }
    CompletableFuture<Void> turn =
        jobs.isEmpty() ? CompletableFuture.completedFuture(null) : jobs.getLast().done();
    Runnable work =
        () -> {
          try {
            run(statement, database, setUp, printers, turn);
          } catch (IOException | RuntimeException | StackOverflowError e) {
            turn.join();
            fail(e, forced);
          }
        };
    jobs.add(
        new Job(
            use, CompletableFuture.runAsync(work, task -> new Thread(task, "statement").start())));
    return true;
  }

  boolean hasStopped() {
    return stopped;
  }

  /** Waits for every statement, and answers whether the script goes on. */
  boolean finish() {
    while (!jobs.isEmpty()) {
      jobs.remove().done().join();
    }
    return !stopped;
  }

  void cancel() {
    busy.forEach(SqlSession::cancel);
  }

  private void run(
      SqlText statement,
      String database,
      List<SqlText> setUp,
      Function<PrintStream, ResultPrinter> printers,
      CompletableFuture<Void> turn)
      throws IOException {
    long start = System.nanoTime();
    Path spool = Files.createTempFile("skep-result", ".txt");
    SqlSession session = sessions.get();
    busy.add(session);
    try (session;
        PrintStream out =
            new PrintStream(
                new BufferedOutputStream(Files.newOutputStream(spool)),
                false,
                StandardCharsets.UTF_8)) {
      setUp.forEach(step -> session.run(step, RowSink.DISCARD));
      session.run(
          SqlText.generated("USE " + Quoting.name(database), statement.positionOf(0)),
          RowSink.DISCARD);
      ResultPrinter printer = printers.apply(out);
      session.run(statement, printer, () -> awaitTurn(turn));
      if (out.checkError()) {
        throw new IOException("Cannot write " + spool);
      }
      Files.copy(spool, reporter.out());
      reporter.done(start, printer.rows());
    } finally {
      busy.remove(session);
      Files.delete(spool);
    }
  }

  private Optional<TableUse> useOf(SqlText statement, String database) {
    try {
      return TableUse.of(main.parse(statement), database);
    } catch (HiveQlException e) {
      // The engine has the last word on it, and may know more HiveQL.
      return Optional.empty();
    }
  }

  /**
   * The name of a view, a temporary table, or a table whose LOCATION another may share, does not
   * tell all.
   */
  private boolean isPlain(TableName table) {
    try {
      String definition = String.join("\n", main.ask("SHOW CREATE TABLE " + table.sql()));
      return new SqlParser(ReservedWords.PERMISSIVE)
                  .statement(SqlText.ofFile(definition, table.toString()))
              instanceof CreateTable create
          && !create.temporary()
          && create.location() == null;
    } catch (HiveQlException e) {
      return e.code() == HiveQlException.Code.TABLE_NOT_FOUND;
    }
  }

  private void awaitTurn(CompletableFuture<Void> turn) {
    turn.join();
    if (stopped) {
      throw new CancellationException();
    }
  }

  private void fail(Throwable failure, boolean forced) {
    if (!stopped) {
      reporter.failed(failure);
      if (!forced) {
        stopped = true;
        cancel();
      }
    }
  }
}

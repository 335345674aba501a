package dev.skep.embedded;

import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.warehouse.Caller;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.engine.Author;
import dev.skep.engine.RemoteStorage;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** The state that one transaction's statements share. */
final class TransactionContext implements Caller {
  private final EmbeddedSession session;
  private final Author author;
  private final WarehouseTransaction warehouse;
  private final StatementThreads lanes;
  private final TransactionActivity activity;
  private boolean halfWritten;

  TransactionContext(EmbeddedSession session, Author author) {
    this.session = session;
    this.author = author;
    this.lanes = new StatementThreads(session.executor);
    this.warehouse = session.warehouse.begin(this, session.temporaryTables);
    this.activity =
        new TransactionActivity(
            warehouse,
            session.resources,
            author.run().isPresent(),
            session.readLimit.map(bytes -> new ReadBudget(bytes, session.warehouse.folder())));
  }

  WarehouseTransaction warehouseTransaction() {
    return warehouse;
  }

  StatementThreads lanes() {
    return lanes;
  }

  /** Whether a statement failed after it had changed something. */
  boolean isHalfWritten() {
    return halfWritten;
  }

  EmbeddedSession owner() {
    return session;
  }

  TransactionActivity activity() {
    return activity;
  }

  /** Runs one statement of a script, as it is written. */
  void execute(SqlText text, RowSink results) {
    evaluate(
        text.positionOf(0),
        wiring -> {
          new StatementRunner(wiring).run(text, executor().excusing(results));
          return true;
        });
  }

  /**
   * Runs a statement, reports its failures at {@code start}, and watches for cancels and stalls.
   */
  <T> T evaluate(Position start, Function<StatementWiring, T> statement) {
    lanes.current().position = start;
    long edits = warehouse.edits();
    try {
      return executor()
          .runStatement(
              start,
              session().memoryBytes(),
              Duration.ofMillis(session().get(HiveSettings.TASK_TIMEOUT)),
              () -> StorageFailures.reported(start + ": ", () -> wired(statement)));
    } catch (RuntimeException e) {
      halfWritten |= warehouse.edits() != edits;
      throw e;
    }
  }

  private <T> T wired(Function<StatementWiring, T> statement) {
    try (StatementWiring wiring = new StatementWiring(this)) {
      try {
        return statement.apply(wiring);
      } catch (RuntimeException e) {
        throw wiring.explain(e);
      }
    }
  }

  @Override
  public Author author() {
    return author;
  }

  @Override
  public Position position() {
    return lanes.current().position;
  }

  CatalogTransaction catalog() {
    return warehouse.catalog();
  }

  Executor executor() {
    return lanes.current().executor;
  }

  SessionState session() {
    return session.state;
  }

  ScratchFiles scratch() {
    return warehouse.scratch();
  }

  @Override
  public void message(String line) {
    session.messages.accept(line);
  }

  @Override
  public void checkpoint() {
    executor().checkpoint();
  }

  @Override
  public Map<String, String> hadoopSettings() {
    return RemoteStorage.hadoopSettingsIn(session().changedSettings());
  }
}

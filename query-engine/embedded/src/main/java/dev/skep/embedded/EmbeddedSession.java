package dev.skep.embedded;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.function.hive.SessionResources;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.warehouse.TemporaryTables;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.embedded.write.LineageTracer;
import dev.skep.engine.Author;
import dev.skep.engine.Progress;
import dev.skep.engine.Session;
import dev.skep.engine.Transaction;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A session of the embedded engine, with the state that outlives each of its transactions. */
final class EmbeddedSession implements Session {
  final Warehouse warehouse;
  final EngineMode mode;
  final SessionState state;
  final Executor executor;
  final Consumer<String> messages;
  final TemporaryTables temporaryTables;
  final SessionResources resources;
  final LineageTracer lineage = new LineageTracer();

  /** The most stored bytes that a transaction may scan. */
  Optional<LongSupplier> readLimit = Optional.empty();

  private @Nullable EmbeddedTransaction latest;

  EmbeddedSession(
      Warehouse warehouse,
      EngineMode mode,
      SessionState state,
      Executor executor,
      Consumer<String> messages) {
    this.warehouse = warehouse;
    this.mode = mode;
    this.state = state;
    this.executor = executor;
    this.messages = messages;
    this.temporaryTables = warehouse.newTemporaryTables();
    this.resources = new SessionResources(warehouse.project(), state);
  }

  @Override
  public Transaction begin(Author author) {
    return begin(newContext(author));
  }

  TransactionContext newContext(Author author) {
    endLatest();
    executor.beginTransaction();
    return new TransactionContext(this, author);
  }

  Transaction begin(TransactionContext context) {
    latest = new EmbeddedTransaction(context);
    return latest;
  }

  @Override
  public void cancel() {
    executor.cancel();
  }

  @Override
  public Progress progress() {
    return executor.progress();
  }

  @Override
  public void close() {
    try (temporaryTables;
        executor;
        resources) {
      endLatest();
    }
  }

  private void endLatest() {
    if (latest != null) {
      latest.close();
    }
  }
}

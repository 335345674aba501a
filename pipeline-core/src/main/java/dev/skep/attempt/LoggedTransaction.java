package dev.skep.attempt;

import dev.skep.engine.ForwardingTransaction;
import dev.skep.engine.RowSink;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Shows each piece of HiveQL to a listener before it runs. */
final class LoggedTransaction extends ForwardingTransaction {
  private final Transaction transaction;
  private final Consumer<SqlText> listener;

  LoggedTransaction(Transaction transaction, Consumer<SqlText> listener) {
    super(transaction);
    this.transaction = transaction;
    this.listener = listener;
  }

  @Override
  public boolean insertIfAlike(SqlText insert, Runnable starting) {
    return transaction.insertIfAlike(
        insert,
        () -> {
          listener.accept(insert);
          starting.run();
        });
  }

  @Override
  public void execute(SqlText script, RowSink results) {
    listener.accept(script);
    super.execute(script, results);
  }

  @Override
  public long unload(SqlText query, Path parquet, boolean packed) {
    listener.accept(query);
    return super.unload(query, parquet, packed);
  }
}

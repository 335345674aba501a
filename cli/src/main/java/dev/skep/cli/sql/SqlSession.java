package dev.skep.cli.sql;

import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineException;
import dev.skep.engine.RowSink;
import dev.skep.engine.Session;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.Variables;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An engine's session in which each statement is one transaction. */
final class SqlSession implements AutoCloseable {
  private static final int MAX_TRIES = 10;

  private final Session session;

  SqlSession(Session session) {
    this.session = session;
  }

  void run(SqlText statement, RowSink results) {
    run(statement, results, () -> {});
  }

  /** If {@code beforeCommit} throws, nothing is published. */
  void run(SqlText statement, RowSink results, Runnable beforeCommit) {
    CommitOutcome outcome = attempt(statement, results, beforeCommit);
    // Only a write can lose to another, and a write has printed no rows.
    for (int tries = 1; outcome instanceof CommitOutcome.Conflict && tries < MAX_TRIES; tries++) {
      outcome = attempt(statement, results, beforeCommit);
    }
    if (outcome instanceof CommitOutcome.Conflict conflict) {
      throw failure(
          statement, conflict.reason() + " Nothing was published in " + MAX_TRIES + " tries.");
    } else if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw failure(
          statement,
          unknown.reason() + " It may have been published; look before you run it again.");
    }
  }

  private CommitOutcome attempt(SqlText statement, RowSink results, Runnable beforeCommit) {
    try (Transaction transaction = session.begin(Author.USER)) {
      transaction.execute(statement, results);
      beforeCommit.run();
      return transaction.commit(CommitHook.NONE);
    }
  }

  /** The first cell of each row of a small result, from a statement that changes nothing. */
  List<String> ask(String statement) {
    List<String> cells = new ArrayList<>();
    try (Transaction transaction = session.begin(Author.USER)) {
      transaction.execute(
          SqlText.generated(statement, Position.startOf("skep sql")),
          row -> cells.add(String.valueOf(row.get(0))));
    }
    return cells;
  }

  /** A setting, or with a prefix such as {@code hivevar:} a variable. */
  Optional<String> valueOf(String name) {
    if (!name.matches("[\\w.:-]+")) {
      return Optional.empty();
    }
    return ask("SET " + name).stream()
        .filter(line -> line.startsWith(name + "="))
        .map(line -> line.substring(name.length() + 1))
        .findFirst();
  }

  /** A statement as the engine will see it. */
  SqlText substituted(SqlText statement) {
    return Variables.substitute(
        statement, name -> valueOf(name.contains(":") ? name : "hivevar:" + name).orElse(null));
  }

  Statement parse(SqlText statement) {
    return new SqlParser(ReservedWords.PERMISSIVE).statement(substituted(statement));
  }

  void cancel() {
    session.cancel();
  }

  @Override
  public void close() {
    session.close();
  }

  private static EngineException failure(SqlText statement, String reason) {
    return new EngineException(
        EngineException.Kind.PLATFORM, statement.positionOf(0) + ": " + reason, null);
  }
}

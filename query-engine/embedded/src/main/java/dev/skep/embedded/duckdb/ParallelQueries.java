package dev.skep.embedded.duckdb;

import dev.skep.duckdb.DuckDb;
import dev.skep.work.Helpers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Runs one statement's queries on several threads, each on a connection of its own. They see no
 * temporary table, and must be short, since the statement can only be stopped between them.
 */
public final class ParallelQueries implements DuckDbQueries {
  /** Carries a failure from a helper thread to the executor, which translates it. */
  private static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;
    final SQLException reason;

    Failure(SQLException reason) {
      super(reason);
      this.reason = reason;
    }
  }

  private final Executor executor;
  private final Connection connection;

  private ParallelQueries(Executor executor, Connection connection) {
    this.executor = executor;
    this.connection = connection;
  }

  /** Works on several items at once, and returns the results in order. */
  public static <T, R> List<R> map(
      Executor executor, List<T> items, int threads, BiFunction<T, DuckDbQueries, R> work) {
    List<R> results = new ArrayList<>();
    executor.withConnectionForThreads(
        connection -> {
          DuckDbQueries queries = new ParallelQueries(executor, connection);
          try {
            results.addAll(Helpers.map(items, threads, item -> work.apply(item, queries)));
          } catch (Failure e) {
            throw e.reason;
          }
        });
    return results;
  }

  @Override
  public void forEach(String sql, DuckDb.RowReader eachRow) {
    executor.checkpoint();
    try (Connection own = DuckDb.duplicate(connection);
        Statement statement = own.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        eachRow.read(rows);
      }
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }
}

package dev.skep.tasks.jdbc;

import dev.skep.placeholder.ForeignDialect;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.work.Helpers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An open transaction on a database. Closing it without a commit rolls it back. */
final class DatabaseTransaction implements AutoCloseable {
  /** Asks the server to stop what it is running. */
  @FunctionalInterface
  interface Canceller {
    void cancel() throws SQLException;
  }

  /** How long a cancelled statement has to end before its connection is cut. */
  private static final long GRACE_MILLIS = 1000;

  final Connection connection;
  final Vendor vendor;

  /** The zone that the server shows instants in. */
  final ZoneId sessionZone;

  private final ExternalDatabase database;
  private final TaskContext context;
  private final TaskContext.Registration cancellation;
  private volatile @Nullable Canceller running;

  DatabaseTransaction(ExternalDatabase database, Connection connection, TaskContext context) {
    this.database = database;
    this.connection = connection;
    this.context = context;
    vendor = database.vendor;
    cancellation = context.onCancel(this::stop);
    try {
      sessionZone = vendor.prepare(connection, context.zone(), context.period().startInstant());
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      close();
      throw failure(e);
    }
  }

  /** Whether the driver is MySQL's own, from the connection's jars. */
  boolean isConnectorJ() throws SQLException {
    return connection.getMetaData().getDriverName().startsWith("MySQL");
  }

  /** The vendor's dialect, unless the server's settings change how strings are escaped. */
  ForeignDialect dialect() throws SQLException {
    if (vendor != Vendor.MYSQL) {
      return vendor.dialect();
    }
    try (Statement statement = connection.createStatement();
        ResultSet mode = statement.executeQuery("SELECT @@sql_mode")) {
      return mode.next() && mode.getString(1).contains("NO_BACKSLASH_ESCAPES")
          ? ForeignDialect.MYSQL_WITHOUT_ESCAPES
          : ForeignDialect.MYSQL;
    }
  }

  /** The pipeline's zone, which its timestamps are in. */
  ZoneId pipelineZone() {
    return context.zone();
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a short query, such as one on the catalog. Closing the result closes its statement. */
  ResultSet query(String sql, String... parameters) throws SQLException {
    PreparedStatement query = connection.prepareStatement(sql);
    query.closeOnCompletion();
    for (int i = 0; i < parameters.length; i++) {
      query.setString(i + 1, parameters[i]);
    }
    return query.executeQuery();
  }

  /** Whether a query's first value is true. */
  boolean isTrue(String sql, String... parameters) throws SQLException {
    try (ResultSet answer = query(sql, parameters)) {
      return answer.next() && answer.getBoolean(1);
    }
  }

  String quoted(String name) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    return quote.isEmpty() ? name : quote + name.replace(quote, quote + quote) + quote;
  }

  /** Marks the statement that a cancel must stop on the server. */
  <S extends Statement> S running(S statement) {
    cancelsWith(statement::cancel);
    return statement;
  }

  void cancelsWith(Canceller canceller) {
    running = canceller;
    context.throwIfCancelled();
  }

  void finished() {
    running = null;
  }

  /**
   * Cancels the statement and then cuts the connection. Either may block on an unresponsive server,
   * so each has its own thread.
   */
  private void stop() {
    Canceller statement = running;
    // Errors are not collected, since the attempt already has a failure to report.
    Future<?> unusedCancel =
        Helpers.start(
            () -> {
              if (statement != null) {
                statement.cancel();
              }
              return true;
            });
    Future<?> unusedAbort =
        Helpers.start(
            () -> {
              Thread.sleep(GRACE_MILLIS);
              connection.abort(Runnable::run);
              return true;
            });
  }

  /** Classifies by SQLSTATE: an error in the SQL or the data is not retried, and an outage is. */
  TaskFailure failure(SQLException thrown) {
    context.throwIfCancelled();
    SQLException cause = thrown.getNextException() != null ? thrown.getNextException() : thrown;
    String state = String.valueOf(cause.getSQLState());
    boolean ownFault = state.startsWith("22") || state.startsWith("23") || state.startsWith("42");
    return new TaskFailure(
        ownFault ? TaskFailure.Kind.DATA : TaskFailure.Kind.PLATFORM,
        database.name() + ": " + cause.getMessage(),
        thrown);
  }

  @Override
  public void close() {
    cancellation.close();
    try (connection) {
      if (vendor == Vendor.OTHER && !connection.isClosed()) {
        // Some drivers commit when they are closed.
        connection.rollback();
      } else if (running != null) {
        // A normal close would first read the rest of a half-read result.
        connection.abort(Runnable::run);
      }
    } catch (SQLException e) {
      context.log("Closing the connection to " + database.name() + " failed: " + e.getMessage());
    }
  }
}

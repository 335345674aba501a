package dev.skep.cluster.hive;

import dev.skep.cluster.client.ClusterConnection;
import dev.skep.cluster.client.ClusterException;
import dev.skep.cluster.client.ClusterException.Kind;
import dev.skep.cluster.client.StatementMonitor;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.parser.TypeNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.hive.jdbc.HiveStatement;
import org.apache.hive.service.cli.HiveSQLException;

/** A HiveServer2 session. */
record JdbcConnection(java.sql.Connection connection) implements ClusterConnection {
  /** Hive's codes for a table, and for a database, that does not exist. */
  private static final Set<Integer> MISSING = Set.of(10001, 10072);

  private static final Set<String> NESTED = Set.of("array", "map", "struct");
  private static final int FETCH_ROWS = 10_000;

  @Override
  public void execute(String sql, RowSink rows, StatementMonitor monitor) {
    try (HiveStatement statement = (HiveStatement) connection.createStatement()) {
      TezFigures figures = new TezFigures(monitor);
      statement.setInPlaceUpdateStream(figures);
      statement.setFetchSize(FETCH_ROWS);
      boolean hasRows = statement.executeAsync(sql);
      // Until the statement is compiled, the driver has no handle to cancel.
      monitor.onCancel(() -> cancel(statement));
      statement.getUpdateCount();
      if (hasRows) {
        new HiveRows(statement.getResultSet()).sendTo(rows);
      }
      figures.finish(statement);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static void cancel(HiveStatement statement) {
    try {
      statement.cancel();
    } catch (SQLException ended) {
      // It has finished, or the session has gone and taken it along.
    }
  }

  @Override
  public List<Column> describe(String query) {
    String source = " FROM (" + query + "\n) skep_query LIMIT 0";
    try (Statement statement = connection.createStatement()) {
      Map<String, String> types = new HashMap<>();
      List<HiveRows.Heading> headings =
          new HiveRows(statement.executeQuery("SELECT *" + source)).headings();
      StringJoiner nested = new StringJoiner(", ");
      for (HiveRows.Heading heading : headings) {
        types.put(heading.name(), heading.type());
        if (NESTED.contains(heading.type())) {
          nested.add(Quoting.name(heading.name()));
        }
      }
      // The protocol does not say what a nested type holds, but a table's description does.
      if (nested.length() > 0) {
        statement.execute("CREATE TEMPORARY TABLE skep_shape AS SELECT " + nested + source);
        try (ResultSet described = statement.executeQuery("DESCRIBE skep_shape")) {
          while (described.next()) {
            types.put(described.getString(1).strip(), described.getString(2).strip());
          }
        }
        statement.execute("DROP TABLE skep_shape");
      }
      List<Column> columns = new ArrayList<>();
      for (HiveRows.Heading heading : headings) {
        String type = types.getOrDefault(heading.name(), heading.type());
        columns.add(new Column(heading.name(), TypeNames.parseOrText(type)));
      }
      return columns;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void set(Map<String, String> settings) {
    try (Statement statement = connection.createStatement()) {
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        statement.execute("SET " + setting.getKey() + "=" + setting.getValue());
      }
    } catch (SQLException e) {
      ClusterException failure = failure(e);
      throw failure.kind() == Kind.NO_ANSWER
          ? failure
          : new ClusterException(Kind.REFUSED, String.valueOf(failure.getMessage()), e);
    }
  }

  private static ClusterException failure(SQLException e) {
    String whole = String.valueOf(e.getMessage());
    String message =
        whole
            .replaceFirst("^Error while \\w+ statement: (FAILED: )?", "")
            .replaceAll("\n\\s*(at |\\.\\.\\. \\d+ more).*", "")
            .strip();
    return new ClusterException(kindOf(e, whole), message, e);
  }

  private static Kind kindOf(SQLException e, String message) {
    if (!message.startsWith("Error while ")) {
      return e instanceof HiveSQLException ? Kind.FAILED : Kind.NO_ANSWER;
    } else if (MISSING.contains(e.getErrorCode())) {
      return Kind.NO_TABLE;
    }
    return message.contains("Execution Error") || message.contains("MetaException")
        ? Kind.FAILED
        : Kind.REFUSED;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}

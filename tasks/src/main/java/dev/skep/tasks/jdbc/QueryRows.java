package dev.skep.tasks.jdbc;

import dev.skep.formats.TypedRows;
import dev.skep.formats.reader.HeldRow;
import dev.skep.formats.reader.WantedColumn;
import dev.skep.formats.value.ColumnNames;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.placeholder.ForeignDialect;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.Template;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The result of a query, streamed from a database in a transaction that changes nothing. */
public final class QueryRows implements TypedRows, HeldRow.Source, AutoCloseable {
  private static final int FETCH_ROWS = 2000;

  /**
   * The codes of MySQL's warnings about a truncated result, each with the setting that sets the
   * limit.
   */
  private static final Map<Integer, String> MYSQL_CUTS =
      Map.of(
          1260, "group_concat_max_len",
          1301, "max_allowed_packet",
          1931, "max_recursive_iterations or LIMIT ROWS EXAMINED");

  private final DatabaseTransaction link;
  private final Optional<Template> query;
  private final List<WantedColumn> known;
  private final TaskContext context;
  private final List<SourceColumn> columns = new ArrayList<>();

  private String sql;

  /** The result that the columns were taken from, until its rows are read. */
  private @Nullable ResultSet unread;

  /** Present if the rows come by COPY. */
  private Optional<PostgresRows> copied = Optional.empty();

  /**
   * @param query what the SQL was made from, if the user wrote it
   * @param known the columns that the rows go into; none if the result is to decide them
   */
  public QueryRows(
      ExternalDatabase database,
      String sql,
      Optional<Template> query,
      List<WantedColumn> known,
      TaskContext context)
      throws IOException {
    this.link = database.connect(ExternalDatabase.Purpose.READ, context);
    this.sql = sql;
    this.query = query;
    this.known = known;
    this.context = context;
  }

  @Override
  public List<Heading> headings() throws IOException {
    if (columns.isEmpty()) {
      describe();
      if (known.isEmpty() && columns.stream().anyMatch(column -> column.open().isPresent())) {
        forEach(this::survey);
      }
    }
    return columns.stream().map(SourceColumn::heading).toList();
  }

  private void describe() {
    try {
      if (link.vendor != Vendor.SQLITE) {
        link.connection.setReadOnly(true);
      } else if (ForeignDialect.SQLITE.hasSeveralStatements(sql)) {
        throw TaskFailure.data(
            "The query has several statements, and SQLite would run only the first. Make them one, as with UNION ALL.");
      }
      keepMysqlWarnings();
      followServersEscapes();
      Optional<ResultSet> none = PostgresRows.describe(link, sql);
      unread = none.isPresent() ? null : execute();
      ResultSet described = unread != null ? unread : none.orElseThrow();
      ResultSetMetaData result = described.getMetaData();
      for (int i = 1; i <= result.getColumnCount(); i++) {
        columns.add(SourceColumn.of(result, i, link, knownDecimal(result.getColumnLabel(i))));
        if (result.getColumnType(i) == Types.TIME
            && described.getStatement() instanceof PreparedStatement
            && link.isConnectorJ()) {
          throw TaskFailure.data(
              "Connector/J misreads negative TIME values in the protocol that FLOAT columns need. Select CAST(%s AS CHAR), or remove the connection's 'jars'."
                  .formatted(result.getColumnLabel(i)));
        }
      }
      // Only the driver's results can take an array apart.
      if (none.isPresent()
          && columns.stream().noneMatch(column -> column.declared().orElseThrow().isComplex())) {
        copied = Optional.of(new PostgresRows(link, sql, columns));
      }
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  /**
   * Raises the server's limit on warnings, so that harmless ones cannot hide a warning about
   * truncation.
   */
  private void keepMysqlWarnings() {
    if (link.vendor == Vendor.MYSQL) {
      try {
        link.execute("SET max_error_count = 65535");
      } catch (SQLException notAllowed) {
        context.log("Cannot raise max_error_count: " + notAllowed.getMessage());
      }
    }
  }

  private static void refuseCutResult(Statement statement) throws SQLException {
    for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
      String limit = MYSQL_CUTS.get(w.getErrorCode());
      if (limit != null) {
        throw TaskFailure.data(
            "The server cut the result short: %s. Raise %s, on the server or by sessionVariables in the connection's url."
                .formatted(w.getMessage(), limit));
      }
    }
  }

  /** Escapes placeholders' values by the server's settings, which are known only once connected. */
  private void followServersEscapes() throws SQLException {
    ForeignDialect dialect = link.dialect();
    if (query.isPresent() && dialect != link.vendor.dialect()) {
      sql = context.foreignSql(query.get(), dialect);
      context.log("The server takes backslashes as they are, so the query is: " + sql);
    }
  }

  /**
   * The decimal type of the table column that a result column goes into, if it goes into exactly
   * one.
   */
  private Optional<DecimalType> knownDecimal(String name) {
    String key = ColumnNames.key(name);
    List<WantedColumn> targets =
        known.stream().filter(to -> ColumnNames.key(to.sourceName()).equals(key)).toList();
    return targets.size() == 1 && targets.get(0).column().type() instanceof DecimalType type
        ? Optional.of(type)
        : Optional.empty();
  }

  private void survey(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      columns.get(i).open().ifPresent(type -> type.see(value));
    }
    context.heartbeat();
    context.throwIfCancelled();
  }

  private ResultSet execute() throws SQLException {
    Optional<PreparedStatement> prepared =
        link.vendor == Vendor.MYSQL ? preparedForFloats() : Optional.empty();
    Statement statement =
        link.running(prepared.isPresent() ? prepared.get() : link.connection.createStatement());
    // MySQL's own driver streams only with this special fetch size.
    statement.setFetchSize(link.isConnectorJ() ? Integer.MIN_VALUE : FETCH_ROWS);
    return prepared.isPresent() ? prepared.get().executeQuery() : statement.executeQuery(sql);
  }

  /**
   * Prepares a query that returns a FLOAT, because MySQL's text protocol sends only six of its
   * digits and the binary protocol sends all. Other queries stay on text, which proxies and
   * compatible servers support better.
   */
  private Optional<PreparedStatement> preparedForFloats() {
    try {
      PreparedStatement statement = link.running(link.connection.prepareStatement(sql));
      ResultSetMetaData result = statement.getMetaData();
      // A procedure's columns are not known before it runs.
      boolean floats = result == null || result.getColumnCount() == 0;
      for (int i = 1; !floats && i <= result.getColumnCount(); i++) {
        floats = result.getColumnType(i) == Types.REAL;
      }
      if (floats) {
        return Optional.of(statement);
      }
      statement.close();
    } catch (SQLException cannotPrepare) {
      // If the query itself is wrong, running it unprepared reports the error.
      context.log("Cannot prepare the query: " + cannotPrepare.getMessage());
    }
    return Optional.empty();
  }

  @Override
  public void forEach(TypedRows.Taker taker) throws IOException {
    forEachHeld(row -> taker.take(row.values()));
  }

  @Override
  public void forEachHeld(HeldRow.Taker taker) throws IOException {
    @Nullable Object[] row = new Object[headings().size()];
    try {
      if (copied.isPresent()) {
        copied.get().forEach(taker);
        link.finished();
        return;
      }
      ResultSet result = unread != null ? unread : execute();
      unread = null;
      while (result.next()) {
        for (int i = 0; i < row.length; i++) {
          row[i] = columns.get(i).getter().get(result, i + 1);
        }
        taker.take(HeldRow.of(row));
      }
      link.finished();
      if (link.vendor == Vendor.MYSQL) {
        refuseCutResult(result.getStatement());
      }
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  @Override
  public void close() {
    link.close();
  }
}

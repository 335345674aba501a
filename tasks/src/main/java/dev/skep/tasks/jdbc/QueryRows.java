package dev.skep.tasks.jdbc;

import dev.skep.formats.Rows;
import dev.skep.task.TaskContext;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a query, streamed from a database in a transaction that changes nothing. */
public final class QueryRows implements Rows, AutoCloseable {
  private static final int FETCH_ROWS = 2000;

  private final Link link;
  private final String sql;
  private final List<SourceColumn> columns = new ArrayList<>();

  /** The result that gave the columns, until its rows are read. */
  private @Nullable ResultSet unread;

  public QueryRows(Database database, String sql, TaskContext context) throws IOException {
    this.link = database.connect(context);
    this.sql = sql;
  }

  @Override
  public List<Heading> headings() {
    try {
      if (columns.isEmpty()) {
        if (link.vendor != Vendor.SQLITE) {
          link.connection.setReadOnly(true);
        }
        unread = execute();
        for (int i = 1; i <= unread.getMetaData().getColumnCount(); i++) {
          columns.add(SourceColumn.of(unread.getMetaData(), i, link));
        }
      }
      return columns.stream().map(SourceColumn::heading).toList();
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  private ResultSet execute() throws SQLException {
    Statement statement = link.running(link.connection.createStatement());
    // MySQL's own driver streams only for this one value.
    boolean connectorJ = link.connection.getMetaData().getDriverName().startsWith("MySQL");
    statement.setFetchSize(connectorJ ? Integer.MIN_VALUE : FETCH_ROWS);
    return statement.executeQuery(sql);
  }

  @Override
  public void forEach(Taker taker) throws IOException {
    @Nullable Object[] row = new Object[headings().size()];
    try {
      ResultSet result = unread != null ? unread : execute();
      unread = null;
      while (result.next()) {
        for (int i = 0; i < row.length; i++) {
          row[i] = columns.get(i).getter().get(result, i + 1);
        }
        taker.take(row);
      }
      link.finished();
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  @Override
  public void close() {
    link.close();
  }
}

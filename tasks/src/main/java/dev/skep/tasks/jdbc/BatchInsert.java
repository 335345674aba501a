package dev.skep.tasks.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows with INSERT, which every database, table and type takes. */
final class BatchInsert implements RowWriter {
  private static final int BATCH_ROWS = 1000;

  private final List<TargetColumn> columns;
  private final PreparedStatement insert;
  private long rows;

  BatchInsert(DatabaseTransaction link, String table, List<TargetColumn> columns)
      throws SQLException {
    this.columns = columns;
    String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
    // A SQLite table's own ON CONFLICT clause could drop a row or replace a NULL.
    String verb = link.vendor == Vendor.SQLITE ? "INSERT OR ABORT" : "INSERT";
    String sql =
        "%s INTO %s (%s) VALUES (%s)".formatted(verb, table, TargetColumn.names(columns), marks);
    insert = link.running(link.connection.prepareStatement(sql));
  }

  @Override
  public void add(@Nullable Object[] row) throws SQLException {
    for (int i = 0; i < row.length; i++) {
      columns.get(i).bind(insert, i + 1, row[i]);
    }
    insert.addBatch();
    if (++rows % BATCH_ROWS == 0) {
      insert.executeBatch();
    }
  }

  @Override
  public void finish() throws SQLException {
    insert.executeBatch();
  }

  @Override
  public void close() throws SQLException {
    insert.close();
  }
}

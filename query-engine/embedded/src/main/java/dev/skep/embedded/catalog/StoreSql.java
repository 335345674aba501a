package dev.skep.embedded.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The three shapes of statement that the catalog runs in a store transaction. */
public record StoreSql(Handle handle) {
  /** Reads the current row. */
  @FunctionalInterface
  interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  <T> List<T> list(String query, Mapper<T> mapper, Object... values) {
    return handle.select(query, values).map((row, context) -> mapper.map(row)).list();
  }

  long number(String query, Object... values) {
    return list(query, row -> row.getLong(1), values).get(0);
  }

  void update(String statement, Object... values) {
    handle.execute(statement, values);
  }

  void batch(String statement, List<Object[]> rows) {
    if (!rows.isEmpty()) {
      try (PreparedBatch batch = handle.prepareBatch(statement)) {
        rows.forEach(batch::add);
        batch.execute();
      }
    }
  }
}

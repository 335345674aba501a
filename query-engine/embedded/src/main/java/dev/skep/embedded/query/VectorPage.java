package dev.skep.embedded.query;

import dev.skep.duckdb.vector.TextRows;
import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of rows that come straight from DuckDB's vectors. */
record VectorPage(List<Column> columns, TextRows rows) implements ResultPage {
  @Override
  public int rowCount() {
    return rows.rows();
  }

  @Override
  public @Nullable String text(int row, int column) {
    return rows.string(row, column);
  }

  @Override
  public int textRoom(int row, int column) {
    return rows.isNull(row, column) ? -1 : rows.room(row, column);
  }

  @Override
  public int copyText(int row, int column, byte[] target, int offset) {
    return rows.copy(row, column, target, offset);
  }
}

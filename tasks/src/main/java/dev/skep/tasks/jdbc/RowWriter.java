package dev.skep.tasks.jdbc;

import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Adds rows to a table within a transaction. Closing it before {@link #finish} gives them up. */
interface RowWriter extends AutoCloseable {
  /** Takes one value for each column, as {@link TargetColumn#checked} gives it. */
  void add(@Nullable Object[] row) throws SQLException, IOException;

  /** Returns once the database has accepted every row. */
  void finish() throws SQLException, IOException;

  @Override
  void close() throws SQLException;

  /** Opens a writer, once for each try. */
  @FunctionalInterface
  interface Opener {
    RowWriter open() throws SQLException;
  }
}

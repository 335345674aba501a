package dev.skep.tasks.jdbc;

import dev.skep.bytes.TextBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Writes rows with PostgreSQL's COPY, which fires triggers and checks constraints as INSERT does.
 */
final class PostgresCopy implements RowWriter {
  private static final int SENT_BYTES = 1 << 16;

  /** COPY refuses a view, and a table with row security, and it ignores rules. */
  private static final String IS_PLAIN_TABLE =
      "SELECT relkind IN ('r', 'p') AND NOT relhasrules AND NOT row_security_active(oid)"
          + " FROM pg_class WHERE oid = CAST(? AS regclass)";

  /** COPY overrides GENERATED ALWAYS, where INSERT refuses the value. */
  private static final String IS_IDENTITY =
      "SELECT attidentity = 'a' FROM pg_attribute"
          + " WHERE attrelid = CAST(? AS regclass) AND attidentity = 'a' AND attname = ANY (CAST(? AS name[]))";

  /** The server's context for an error in a row. Each row is one line. */
  private static final Pattern LINE =
      Pattern.compile("(?m)^(?:  Where: )?COPY .*?, line (\\d+)(?:, column (.*?):)?");

  private final BulkText lines;
  private final TextBuffer text = new TextBuffer();
  private final CopyIn copy;

  private PostgresCopy(DatabaseTransaction link, String table, List<TargetColumn> columns)
      throws SQLException {
    lines = new BulkText(link.vendor, columns);
    PGConnection server = link.connection.unwrap(PGConnection.class);
    link.cancelsWith(server::cancelQuery);
    copy =
        server
            .getCopyAPI()
            .copyIn("COPY %s (%s) FROM STDIN".formatted(table, TargetColumn.names(columns)));
  }

  /** Empty if COPY would not do what INSERT does. It may roll the transaction back. */
  static Optional<Opener> opener(DatabaseTransaction link, String table, List<TargetColumn> columns)
      throws SQLException {
    String names = TargetColumn.arrayText(columns.stream().map(TargetColumn::name).toList());
    try {
      // A driver from the connection's jars has classes of its own.
      return link.connection.isWrapperFor(PGConnection.class)
              && link.isTrue(IS_PLAIN_TABLE, table)
              && !link.isTrue(IS_IDENTITY, table, names)
          ? Optional.of(() -> new PostgresCopy(link, table, columns))
          : Optional.empty();
    } catch (SQLException otherCatalog) {
      // An old or a merely compatible server.
      link.connection.rollback();
      return Optional.empty();
    }
  }

  @Override
  public void add(@Nullable Object[] row) throws SQLException {
    lines.add(row, text);
    if (text.length() >= SENT_BYTES) {
      send();
    }
  }

  private void send() throws SQLException {
    copy.writeToCopy(text.bytes(), 0, text.length());
    text.setLength(0);
  }

  @Override
  public void finish() throws SQLException {
    try {
      send();
      copy.endCopy();
    } catch (SQLException e) {
      Matcher line = LINE.matcher(String.valueOf(e.getMessage()));
      if (!line.find()) {
        throw e;
      }
      String column = line.group(2) == null ? "" : ", column " + line.group(2);
      throw new SQLException(
          "In row " + line.group(1) + column + ": " + e.getMessage(), e.getSQLState(), e);
    }
  }

  @Override
  public void close() throws SQLException {
    if (copy.isActive()) {
      copy.cancelCopy();
    }
  }
}

package dev.skep.tasks.jdbc;

import dev.skep.bytes.TextBuffer;
import dev.skep.work.Helpers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows with LOAD DATA LOCAL, from memory, one part while the next is put together. The
 * statement turns what strict mode refuses into warnings, and skips or changes those rows. So any
 * warning fails the export.
 */
final class MysqlLoad implements RowWriter {
  private static final int PART_BYTES = 2 << 20;
  private static final String DATA_ERROR = "22000";
  private static final Pattern AT_ROW = Pattern.compile(" at row (\\d+)$");

  private final Statement statement;
  private final String sql;
  private final BulkText lines;
  private TextBuffer text = new TextBuffer();
  private TextBuffer sent = new TextBuffer();
  private long rows;
  private long sentRows;

  /** The part that the server is loading, and what it refused of it. */
  private Future<Optional<SQLException>> loading =
      CompletableFuture.completedFuture(Optional.empty());

  private MysqlLoad(DatabaseTransaction link, String sql, List<TargetColumn> columns)
      throws SQLException {
    this.sql = sql;
    statement = link.running(link.connection.createStatement());
    lines = new BulkText(link.vendor, columns);
  }

  /**
   * Empty if the server, the driver or the table does not take the statement.
   *
   * @param binary the columns that are given binary data, which crosses in hexadecimal
   */
  static Optional<Opener> opener(
      DatabaseTransaction link, String table, List<TargetColumn> columns, Set<TargetColumn> binary)
      throws SQLException {
    String sql = statement(link, table, columns, binary);
    try (MysqlLoad trial = new MysqlLoad(link, sql, columns)) {
      // A driver from the connection's jars has classes of its own.
      if (!trial.statement.isWrapperFor(org.mariadb.jdbc.Statement.class) || isView(link, table)) {
        return Optional.empty();
      }
      // Strict mode lets notes pass too.
      link.execute("SET sql_notes = 0");
      trial.execute(trial.text);
    } catch (SQLException forbidden) {
      return Optional.empty();
    }
    return Optional.of(() -> new MysqlLoad(link, sql, columns));
  }

  private static boolean isView(DatabaseTransaction link, String table) throws SQLException {
    try (ResultSet definition = link.query("SHOW CREATE TABLE " + table)) {
      return definition.getMetaData().getColumnLabel(1).equals("View");
    }
  }

  /** The characters are in hexadecimal, which means the same in every sql_mode. */
  private static String statement(
      DatabaseTransaction link, String table, List<TargetColumn> columns, Set<TargetColumn> binary)
      throws SQLException {
    StringJoiner fields = new StringJoiner(", ", " (", ")");
    StringJoiner decoded = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (int i = 0; i < columns.size(); i++) {
      String name = link.quoted(columns.get(i).name());
      if (binary.contains(columns.get(i))) {
        fields.add("@skep_" + i);
        decoded.add(name + " = UNHEX(@skep_" + i + ")");
      } else {
        fields.add(name);
      }
    }
    return "LOAD DATA LOCAL INFILE 'skep-rows' INTO TABLE "
        + table
        + " CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A'"
        + fields
        + decoded;
  }

  @Override
  public void add(@Nullable Object[] row) throws SQLException, IOException {
    lines.add(row, text);
    rows++;
    if (text.length() >= PART_BYTES) {
      send();
    }
  }

  private void send() throws SQLException, IOException {
    awaitPart();
    TextBuffer part = text;
    long before = sentRows;
    long count = rows - sentRows;
    text = sent;
    text.setLength(0);
    sent = part;
    sentRows = rows;
    loading = Helpers.start(() -> load(part, before, count));
  }

  private void awaitPart() throws SQLException, IOException {
    Optional<SQLException> failure = Helpers.await(loading);
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private long execute(TextBuffer part) throws SQLException {
    statement
        .unwrap(org.mariadb.jdbc.Statement.class)
        .setLocalInfileInputStream(new ByteArrayInputStream(part.bytes(), 0, part.length()));
    return statement.executeLargeUpdate(sql);
  }

  private Optional<SQLException> load(TextBuffer part, long before, long count) {
    try {
      long loaded = execute(part);
      // The server counts warnings even if max_error_count lets it keep none.
      try (ResultSet warnings = statement.executeQuery("SELECT @@warning_count")) {
        if (loaded == count && warnings.next() && warnings.getLong(1) == 0) {
          return Optional.empty();
        }
      }
      return Optional.of(new SQLException(refusal(before, count), DATA_ERROR));
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }

  /** The first warning, with its row counted from the result's start. */
  private String refusal(long before, long count) throws SQLException {
    String message = "A row was refused, and max_error_count hides the reason";
    try (ResultSet warnings = statement.executeQuery("SHOW WARNINGS LIMIT 1")) {
      message = warnings.next() ? warnings.getString("Message") : message;
    }
    Matcher row = AT_ROW.matcher(message);
    return row.find()
        ? "In row %d: %s".formatted(before + Long.parseLong(row.group(1)), row.replaceFirst(""))
        : "In one of the rows %d to %d: %s".formatted(before + 1, before + count, message);
  }

  @Override
  public void finish() throws SQLException, IOException {
    if (rows > sentRows) {
      send();
    }
    awaitPart();
  }

  /** Waits for a part that is being loaded, since the driver closes a statement under its lock. */
  @Override
  public void close() throws SQLException {
    statement.close();
  }
}

package dev.skep.tasks.jdbc;

import dev.skep.formats.Rows;
import dev.skep.formats.Rows.Heading;
import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.Names;
import dev.skep.formats.value.Values;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Spelling;
import dev.skep.period.Grain;
import dev.skep.period.Period;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Replaces one period of a database's table, or all of it, in one transaction. */
public final class TableReplacement implements AutoCloseable {
  private static final int BATCH_ROWS = 1000;

  private final Link link;
  private final String table;
  private final Position at;
  private final TaskContext context;
  private final List<TargetColumn> columns = new ArrayList<>();
  private long inserted;

  /**
   * @param table as {@link Database#table} gives it
   * @param at where the user named it
   */
  public TableReplacement(Database database, String table, Position at, TaskContext context)
      throws IOException {
    this.link = database.connect(context);
    this.table = table;
    this.at = at;
    this.context = context;
  }

  /**
   * Deletes and inserts, but does not commit. Returns the number of rows deleted.
   *
   * @param periodColumn absent for the whole table
   */
  public long replace(Optional<String> periodColumn, Rows rows) throws IOException {
    try {
      describe();
      Optional<TargetColumn> period =
          periodColumn.map(
              name ->
                  column(
                      name,
                      " An export replaces only the run's rows, and finds them by that column. Add"
                          + " it, or set 'partition_by: []' to replace the whole table."));
      List<TargetColumn> targets = new ArrayList<>();
      for (Heading heading : rows.headings()) {
        targets.add(column(heading.name(), " Add it, or leave it out of the result."));
      }
      long deleted = delete(period);
      insert(rows, targets, period);
      return deleted;
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  private void describe() throws SQLException {
    try (Statement statement = link.running(link.connection.createStatement())) {
      try (ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
        for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
          columns.add(TargetColumn.of(none.getMetaData(), i));
        }
      }
      if (link.vendor == Vendor.MYSQL) {
        requireTransactions(statement);
      }
    }
  }

  private void requireTransactions(Statement statement) throws SQLException {
    try (ResultSet definition = statement.executeQuery("SHOW CREATE TABLE " + table)) {
      if (definition.next()
          && definition.getString(2).matches("(?si).*\\) ENGINE=(MyISAM|Aria|MEMORY|CSV)\\b.*")) {
        throw TaskFailure.data(
            "%s: The engine of %s has no transactions, so a failure would lose rows. Run ALTER TABLE %s ENGINE=InnoDB."
                .formatted(at, table, table));
      }
    }
  }

  private TargetColumn column(String name, String mend) {
    List<String> known = columns.stream().map(TargetColumn::name).toList();
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .or(
            () ->
                columns.stream()
                    .filter(c -> Names.key(c.name()).equals(Names.key(name)))
                    .findFirst())
        .orElseThrow(
            () ->
                TaskFailure.data(
                    "%s: %s has no column %s.%s%s"
                        .formatted(at, table, name, Spelling.didYouMean(name, known), mend)));
  }

  private String quoted(TargetColumn column) throws SQLException {
    String quote = link.connection.getMetaData().getIdentifierQuoteString().strip();
    return quote.isEmpty()
        ? column.name()
        : quote + column.name().replace(quote, quote + quote) + quote;
  }

  /** The run's period as a value of the column: its start, if that holds dates or times. */
  private Object periodValue(TargetColumn column) {
    boolean typed = link.vendor != Vendor.SQLITE;
    Period period = context.period();
    if (typed && column.jdbcType() == Types.DATE) {
      if (period.partitioning().grain() == Grain.HOUR) {
        throw TaskFailure.data(
            "%s: %s of %s holds dates, which cannot tell this pipeline's hours apart. Make it text or a timestamp."
                .formatted(at, column.name(), table));
      }
      return period.start().toLocalDate();
    }
    return typed && column.jdbcType() == Types.TIMESTAMP ? period.start() : period.dt();
  }

  private long delete(Optional<TargetColumn> period) throws SQLException {
    String condition = period.isPresent() ? " WHERE " + quoted(period.get()) + " = ?" : "";
    try (PreparedStatement delete =
        link.running(link.connection.prepareStatement("DELETE FROM " + table + condition))) {
      if (period.isPresent()) {
        period.get().bind(delete, 1, periodValue(period.get()), link, context.zone());
      }
      return delete.executeUpdate();
    }
  }

  private void insert(Rows rows, List<TargetColumn> given, Optional<TargetColumn> period)
      throws SQLException, IOException {
    List<TargetColumn> targets = new ArrayList<>(given);
    period.filter(column -> !given.contains(column)).ifPresent(targets::add);
    int periodAt = period.map(targets::indexOf).orElse(-1);
    StringJoiner names = new StringJoiner(", ");
    for (TargetColumn target : targets) {
      names.add(quoted(target));
    }
    String marks = String.join(", ", Collections.nCopies(targets.size(), "?"));
    String sql = "INSERT INTO " + table + " (" + names + ") VALUES (" + marks + ")";
    try (PreparedStatement insert = link.running(link.connection.prepareStatement(sql))) {
      rows.forEach(row -> add(insert, targets, periodAt, row));
      insert.executeBatch();
    }
    link.finished();
  }

  private void add(
      PreparedStatement insert, List<TargetColumn> targets, int periodAt, @Nullable Object[] row) {
    try {
      for (int i = 0; i < targets.size(); i++) {
        TargetColumn column = targets.get(i);
        if (i == periodAt && i < row.length) {
          requireOwnPeriod(column, row[i]);
        }
        column.bind(
            insert, i + 1, i == periodAt ? periodValue(column) : row[i], link, context.zone());
      }
      insert.addBatch();
      if (++inserted % BATCH_ROWS == 0) {
        insert.executeBatch();
        context.heartbeat();
        context.throwIfCancelled();
      }
    } catch (BadValue bad) {
      throw TaskFailure.data(
          "%s: In row %d, %s. Round it in the query, or widen the column of %s."
              .formatted(at, inserted + 1, bad.reason(), table));
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  /** A rerun would not delete a row of another period, and so would double it. */
  private void requireOwnPeriod(TargetColumn column, @Nullable Object value) {
    String text = value == null ? "NULL" : Values.text(value);
    if (!text.equals(context.period().dt()) && !text.equals(Values.text(periodValue(column)))) {
      throw TaskFailure.data(
          "%s: The result has rows with %s = %s, but this run replaces %s. Filter them out, or set 'partition_by: []' to replace the whole table."
              .formatted(at, column.name(), text, context.period().dt()));
    }
  }

  public void commit() {
    context.throwIfCancelled();
    try {
      link.connection.commit();
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  @Override
  public void close() {
    link.close();
  }
}

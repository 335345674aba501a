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
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Replaces one period of a database's table, or all of it, in one transaction. */
public final class TableReplacement implements AutoCloseable {
  private static final int BATCH_ROWS = 1000;
  private static final int MOST_TRIES = 10;

  /** The standard's SQLSTATE, and PostgreSQL's. */
  private static final Set<String> DEADLOCKS = Set.of("40001", "40P01");

  private final Optional<WriteTurn> turn;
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
    this.turn = database.awaitTurn(context);
    try {
      this.link = database.connect(Database.Purpose.WRITE, context);
    } catch (IOException | RuntimeException e) {
      turn.ifPresent(WriteTurn::close);
      throw e;
    }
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
      return write(rows, targets, period);
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  /** Tries again when the server breaks a deadlock with another writer by undoing this work. */
  private long write(Rows rows, List<TargetColumn> targets, Optional<TargetColumn> period)
      throws SQLException, IOException {
    for (int tries = 1; ; tries++) {
      try {
        long deleted = delete(period);
        insert(rows, targets, period);
        return deleted;
      } catch (SQLException | TaskFailure e) {
        if (tries == MOST_TRIES || !isDeadlock(e)) {
          throw e;
        }
        context.log("Starting again after a deadlock on " + table);
        link.connection.rollback();
      }
    }
  }

  private static boolean isDeadlock(@Nullable Throwable thrown) {
    return thrown != null
        && ((thrown instanceof SQLException e && DEADLOCKS.contains("" + e.getSQLState()))
            || isDeadlock(thrown.getCause()));
  }

  private void describe() throws SQLException {
    try (Statement statement = link.running(link.connection.createStatement());
        ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
      ResultSetMetaData described = none.getMetaData();
      for (int i = 1; i <= described.getColumnCount(); i++) {
        columns.add(TargetColumn.of(described, i, link));
      }
      if (link.vendor == Vendor.MYSQL) {
        prepareMysql(described);
      }
    }
    if (link.vendor == Vendor.SQLITE) {
      // SQLite waits for the write lock only in a transaction that has not read yet.
      link.connection.rollback();
    }
  }

  private void prepareMysql(ResultSetMetaData described) throws SQLException {
    // The drivers' option databaseTerm decides which of the two is set.
    String schema = described.getSchemaName(1);
    String database = schema == null || schema.isEmpty() ? described.getCatalogName(1) : schema;
    String name = described.getTableName(1);
    Optional<String> risk = MysqlEngines.risk(link.connection, database, name);
    if (risk.isPresent()) {
      throw TaskFailure.data(at + ": " + risk.get());
    }
    try (Statement statement = link.connection.createStatement()) {
      // MariaDB's mode that would store '' as NULL.
      statement.execute("SET sql_mode = REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', '')");
    }
    // Holding the table's metadata lock through the wait would keep an ALTER TABLE waiting too.
    link.connection.rollback();
    WriteTurn.awaitMysqlTable(link, database + "." + name, context);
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
    long respelled =
        link.vendor == Vendor.SQLITE
                && period.isPresent()
                && period.get().typeName().matches(".*(DATE|TIME).*")
            ? deleteOtherSpellings(period.get())
            : 0;
    String condition = period.isPresent() ? " WHERE " + quoted(period.get()) + " = ?" : "";
    try (PreparedStatement delete =
        link.running(link.connection.prepareStatement("DELETE FROM " + table + condition))) {
      if (period.isPresent()) {
        period.get().bind(delete, 1, periodValue(period.get()), link, context.zone());
      }
      return respelled + delete.executeUpdate();
    }
  }

  /** SQLite has no type for times, so other programs write the period's start in their own ways. */
  private long deleteOtherSpellings(TargetColumn column) throws SQLException {
    // The range lets an index serve. A text with an offset names an instant.
    String sql =
        ("DELETE FROM %1$s WHERE %2$s IN (?1, ?1 * 1000) OR (%2$s BETWEEN ?2 AND ?2 || 'Z'"
                + " AND julianday(%2$s) = CASE WHEN %2$s GLOB '*:*[-+Z]*'"
                + " THEN julianday(?1, 'unixepoch') ELSE julianday(?3) END)")
            .formatted(table, quoted(column));
    Period period = context.period();
    try (PreparedStatement delete = link.running(link.connection.prepareStatement(sql))) {
      delete.setLong(1, period.startInstant().getEpochSecond());
      delete.setString(2, period.start().toLocalDate().toString());
      delete.setString(3, period.start().toString());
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
    // A SQLite table's own ON CONFLICT clause could drop a row or replace a NULL.
    String verb = link.vendor == Vendor.SQLITE ? "INSERT OR ABORT" : "INSERT";
    inserted = 0;
    String sql = verb + " INTO " + table + " (" + names + ") VALUES (" + marks + ")";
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
          "%s: In row %d, %s. Round, cast or replace it in the query, or change the column of %s."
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
    try {
      link.close();
    } finally {
      turn.ifPresent(WriteTurn::close);
    }
  }
}

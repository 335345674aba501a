package dev.skep.tasks.jdbc;

import dev.skep.formats.TypedRows;
import dev.skep.formats.TypedRows.Heading;
import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.ColumnNames;
import dev.skep.formats.value.Values;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Replaces one period of a database's table, or all of it, in one transaction. */
public final class TableReplacement implements AutoCloseable {
  private static final int ROWS_PER_HEARTBEAT = 1000;
  private static final int MOST_TRIES = 10;

  /** The SQLSTATEs of a deadlock: the standard's and PostgreSQL's. */
  private static final Set<String> DEADLOCKS = Set.of("40001", "40P01");

  private final Optional<WriteTurn> turn;
  private final DatabaseTransaction link;
  private final String table;
  private final Position at;
  private final TaskContext context;
  private final List<TargetColumn> columns = new ArrayList<>();
  private final List<CascadingKey> cascades = new ArrayList<>();
  private long inserted;

  /** The last value of the period column that was checked. */
  private @Nullable Object seenPeriod;

  /** The column that holds the period. Absent if the whole table is replaced. */
  private Optional<TargetColumn> period = Optional.empty();

  /**
   * @param table as {@link ExternalDatabase#table} gives it
   * @param at where the user named it
   */
  public TableReplacement(ExternalDatabase database, String table, Position at, TaskContext context)
      throws IOException {
    this.turn = database.awaitTurn(context);
    try {
      this.link = database.connect(ExternalDatabase.Purpose.WRITE, context);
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
  public long replace(Optional<String> periodColumn, TypedRows rows) throws IOException {
    try {
      describe();
      String remedy =
          " An export replaces only the run's rows, and finds them by that column. Add"
              + " it, or set 'partition_by: []' to replace the whole table.";
      period = periodColumn.map(name -> column(name, remedy));
      List<TargetColumn> targets = new ArrayList<>();
      for (Heading heading : rows.headings()) {
        TargetColumn target = column(heading.name(), " Add it, or leave it out of the result.");
        if (targets.contains(target)) {
          throw TaskFailure.data(
              "%s: Two columns of the result would fill %s of %s. Rename one, or leave it out."
                  .formatted(at, target.name(), table));
        }
        targets.add(target);
      }
      period.filter(column -> !targets.contains(column)).ifPresent(targets::add);
      RowWriter.Opener writers = writers(targets, rows.headings());
      refuseCascades();
      if (link.vendor == Vendor.SQLITE) {
        // SQLite waits for the write lock only in a transaction that has not read yet.
        link.connection.rollback();
      }
      return write(rows, targets, writers);
    } catch (SQLException e) {
      throw link.failure(e);
    }
  }

  /** The database's bulk path if it stores just what INSERT would, or else INSERT. */
  private RowWriter.Opener writers(List<TargetColumn> targets, List<Heading> headings)
      throws SQLException {
    boolean carried = true;
    Set<TargetColumn> binary = new HashSet<>();
    for (int i = 0; i < targets.size(); i++) {
      TargetColumn target = targets.get(i);
      boolean isPeriod = period.equals(Optional.of(target));
      HiveType type = isPeriod ? Primitive.STRING : headings.get(i).type().orElseThrow();
      carried &= BulkText.carries(type, target);
      if (type == Primitive.BINARY) {
        binary.add(target);
      }
    }
    Optional<RowWriter.Opener> bulk = Optional.empty();
    if (carried && link.vendor == Vendor.POSTGRESQL) {
      bulk = PostgresCopy.opener(link, table, targets);
    } else if (carried && link.vendor == Vendor.MYSQL) {
      bulk = MysqlLoad.opener(link, table, targets, binary);
    }
    context.log("Writing to " + table + (bulk.isPresent() ? " in bulk" : " with INSERT"));
    return bulk.orElse(() -> new BatchInsert(link, table, targets));
  }

  /** Deletes and inserts, and tries again if the server rolls that back to break a deadlock. */
  private long write(TypedRows rows, List<TargetColumn> targets, RowWriter.Opener writers)
      throws SQLException, IOException {
    for (int tries = 1; ; tries++) {
      try {
        long deleted = delete();
        try (RowWriter writer = writers.open()) {
          insert(rows, targets, writer);
        }
        link.finished();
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
      Map<String, DeclaredType> declared = DeclaredType.of(link, table);
      for (int i = 1; i <= described.getColumnCount(); i++) {
        columns.add(TargetColumn.of(described, i, link, declared));
      }
      cascades.addAll(CascadingKey.to(table, described, link));
      if (link.vendor == Vendor.MYSQL) {
        prepareMysql(described);
      }
    }
  }

  private void prepareMysql(ResultSetMetaData described) throws SQLException {
    String database = MysqlEngines.database(described);
    String name = described.getTableName(1);
    Optional<String> risk = MysqlEngines.risk(link, database, name);
    if (risk.isPresent()) {
      throw TaskFailure.data(at + ": " + risk.get());
    }
    // MariaDB's mode that would store '' as NULL.
    link.execute("SET sql_mode = REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', '')");
    // Holding the table's metadata lock through the wait would keep an ALTER TABLE waiting too.
    link.connection.rollback();
    WriteTurn.awaitMysqlTable(link, database + "." + name, context);
  }

  /** The column with exactly this name, or else the only column with a similar spelling. */
  private TargetColumn column(String name, String remedy) {
    List<Predicate<String>> likenesses =
        List.of(
            name::equals,
            name::equalsIgnoreCase,
            c -> ColumnNames.key(c).equals(ColumnNames.key(name)));
    List<String> known = columns.stream().map(TargetColumn::name).toList();
    for (Predicate<String> likeness : likenesses) {
      List<String> found = known.stream().filter(likeness).toList();
      if (found.size() == 1) {
        return columns.get(known.indexOf(found.get(0)));
      } else if (found.size() > 1) {
        throw TaskFailure.data(
            "%s: %s could be any of the columns %s of %s. Spell it as the table does, or export to a view that has only one of them."
                .formatted(at, name, ColumnNames.list(found), table));
      }
    }
    throw TaskFailure.data(
        "%s: %s has no column %s.%s%s"
            .formatted(at, table, name, Spelling.didYouMean(name, known), remedy));
  }

  private boolean holdsSqliteTimes(TargetColumn column) {
    return link.vendor == Vendor.SQLITE && column.typeName().matches(".*(DATE|TIME).*");
  }

  /**
   * The run's period as a value of the column. For a date or time column, that is the period's
   * start.
   */
  private Object periodValue(TargetColumn column) {
    boolean typed = link.vendor != Vendor.SQLITE;
    Period run = context.period();
    boolean hourly = run.partitioning().grain() == Grain.HOUR;
    if (holdsSqliteTimes(column)) {
      return hourly ? run.start() : run.start().toLocalDate();
    } else if (typed && column.jdbcType() == Types.DATE) {
      if (hourly) {
        throw TaskFailure.data(
            "%s: %s of %s holds dates, which cannot tell this pipeline's hours apart. Make it text or a timestamp."
                .formatted(at, column.name(), table));
      }
      return run.start().toLocalDate();
    }
    return typed && column.jdbcType() == Types.TIMESTAMP ? run.start() : run.dt();
  }

  /**
   * Fails if the delete would cascade: inserting the same keys again would not bring the child rows
   * back.
   */
  private void refuseCascades() throws SQLException {
    for (CascadingKey key : cascades) {
      try (PreparedStatement query = prepare(key.firstReached(table, condition()))) {
        bindCondition(query, key.own() ? 2 : 1);
        if (query.executeQuery().next()) {
          throw TaskFailure.data(
              "%s: Replacing the rows of %s would delete or change rows of %s, by the ON DELETE rule of its foreign key on %s. Export to a staging table and merge from there, or delete those rows first."
                  .formatted(at, table, key.child(), String.join(", ", key.columns())));
        }
      }
    }
  }

  private long delete() throws SQLException {
    try (PreparedStatement delete = prepare("DELETE FROM " + table + " WHERE " + condition())) {
      bindCondition(delete, 1);
      return delete.executeUpdate();
    }
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    return link.running(link.connection.prepareStatement(sql));
  }

  /** The WHERE condition for the rows to replace. */
  private String condition() throws SQLException {
    if (period.isEmpty()) {
      return "1 = 1";
    }
    String column = link.quoted(period.get().name());
    // SQLite has no time type, so programs write the period's start in various formats. The range
    // lets the query use an index. A text with an offset is compared as an instant.
    return holdsSqliteTimes(period.get())
        ? ("%1$s IN (?1, ?1 * 1000, ?4) OR (%1$s BETWEEN ?2 AND ?2 || 'Z'"
                + " AND julianday(%1$s) = CASE WHEN %1$s GLOB '*:*[-+Z]*'"
                + " THEN julianday(?1, 'unixepoch') ELSE julianday(?3) END)")
            .formatted(column)
        : column + " = ?";
  }

  /**
   * Binds the period to {@link #condition}.
   *
   * @param times how many times the statement contains the condition
   */
  private void bindCondition(PreparedStatement statement, int times) throws SQLException {
    if (period.isPresent() && holdsSqliteTimes(period.get())) {
      Period run = context.period();
      statement.setLong(1, run.startInstant().getEpochSecond());
      statement.setString(2, run.start().toLocalDate().toString());
      statement.setString(3, run.start().toString());
      statement.setString(4, run.dt());
    } else if (period.isPresent()) {
      for (int i = 1; i <= times; i++) {
        period.get().bind(statement, i, period.get().checked(periodValue(period.get())));
      }
    }
  }

  private void insert(TypedRows rows, List<TargetColumn> targets, RowWriter writer)
      throws SQLException, IOException {
    int periodAt = period.map(targets::indexOf).orElse(-1);
    TargetColumn[] filled = targets.toArray(TargetColumn[]::new);
    @Nullable Object[] sent = new Object[filled.length];
    if (period.isPresent()) {
      sent[periodAt] = period.get().checked(periodValue(period.get()));
    }
    inserted = 0;
    rows.forEach(row -> add(writer, filled, periodAt, row, sent));
    writer.finish();
  }

  /** {@code sent} is used for every row, and already holds the period. */
  private void add(
      RowWriter writer,
      TargetColumn[] targets,
      int periodAt,
      @Nullable Object[] row,
      @Nullable Object[] sent)
      throws IOException {
    try {
      for (int i = 0; i < row.length; i++) {
        if (i == periodAt) {
          requireOwnPeriod(targets[i], row[i]);
        } else {
          sent[i] = targets[i].checked(row[i]);
        }
      }
      writer.add(sent);
      if (++inserted % ROWS_PER_HEARTBEAT == 0) {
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

  /**
   * Refuses a row of another period. A rerun would not delete that row, and so would insert it
   * twice.
   */
  private void requireOwnPeriod(TargetColumn column, @Nullable Object value) {
    if (value != null && value.equals(seenPeriod)) {
      return;
    }
    seenPeriod = value;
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

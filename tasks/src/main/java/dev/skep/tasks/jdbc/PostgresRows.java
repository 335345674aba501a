package dev.skep.tasks.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.bytes.ByteSearch;
import dev.skep.bytes.Digits;
import dev.skep.bytes.PlainTime;
import dev.skep.formats.reader.HeldRow;
import dev.skep.formats.value.ValueSink;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.util.PGbytea;

/**
 * A query's rows from PostgreSQL's COPY. Unlike a cursor, it lets the server work on while earlier
 * rows are converted, and it gives each row as one line of text.
 */
final class PostgresRows {
  /** The letters of COPY's escapes, and what they stand for. */
  private static final String ESCAPES = "bfnrtv";

  private static final String ESCAPED = "\b\f\n\r\t\013";

  /** Which cells a sink reads straight from their bytes. */
  private enum Direct {
    SHORT_NUMBERS,
    TEXTS,
    NONE
  }

  private final DatabaseTransaction link;
  private final String sql;
  private final List<SourceColumn> columns;
  private final Direct[] direct;

  /** No column may be an array. */
  PostgresRows(DatabaseTransaction link, String sql, List<SourceColumn> columns) {
    this.link = link;
    this.sql = sql;
    this.columns = columns;
    direct =
        columns.stream()
            .map(column -> direct(column.declared().orElseThrow()))
            .toArray(Direct[]::new);
  }

  private static Direct direct(HiveType type) {
    if (type.isIntegral() || type instanceof DecimalType) {
      return Direct.SHORT_NUMBERS;
    }
    return type == Primitive.STRING ? Direct.TEXTS : Direct.NONE;
  }

  /**
   * A result with the query's columns and no rows. Empty if COPY cannot run the SQL: it is not one
   * plain query, the server is only a compatible one, or the driver is from the connection's jars.
   */
  static Optional<ResultSet> describe(DatabaseTransaction link, String sql) throws SQLException {
    if (link.vendor != Vendor.POSTGRESQL || !link.connection.isWrapperFor(PGConnection.class)) {
      return Optional.empty();
    }
    try {
      PGConnection server = link.connection.unwrap(PGConnection.class);
      server.getCopyAPI().copyOut("COPY (SELECT 1) TO STDOUT", OutputStream.nullOutputStream());
      Statement statement = link.running(link.connection.createStatement());
      statement.setEscapeProcessing(false);
      return Optional.of(statement.executeQuery("SELECT * FROM (" + sql + "\n) q LIMIT 0"));
    } catch (SQLException | IOException notCopied) {
      // If the query itself is wrong, running it as it stands reports the error.
      link.connection.rollback();
      return Optional.empty();
    }
  }

  void forEach(HeldRow.Taker taker) throws SQLException, IOException {
    PGConnection server = link.connection.unwrap(PGConnection.class);
    link.cancelsWith(server::cancelQuery);
    CopyOut copy = server.getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT");
    for (byte[] line; (line = copy.readFromCopy()) != null; ) {
      taker.take(new Line(line));
    }
  }

  /** Cells with a tab between them and a line end after them. */
  private final class Line implements HeldRow {
    private final byte[] bytes;

    /** Where each cell starts, and then where another would. Found when first needed. */
    private int @Nullable [] starts;

    private boolean hasEscapes;

    Line(byte[] bytes) {
      this.bytes = bytes;
    }

    private int[] starts() {
      if (starts == null) {
        starts = new int[direct.length + 1];
        ByteSearch search = new ByteSearch(bytes);
        int end = bytes.length - 1;
        for (int cell = 0, at = 0; cell < direct.length; cell++) {
          at = search.either((byte) '\t', (byte) '\\', at, end);
          if (bytes[at] == '\\') {
            hasEscapes |= bytes[at + 1] != 'N';
            at = search.first((byte) '\t', at, end);
          }
          starts[cell + 1] = ++at;
        }
      }
      return starts;
    }

    @Override
    public void feed(int position, ValueSink sink) {
      int from = starts()[position];
      int to = starts()[position + 1] - 1;
      // A long number may be a quotient to shorten, and must not pass for a double's noise.
      if (direct[position] == Direct.SHORT_NUMBERS
          && to - from <= Digits.DOUBLE_DIGITS
          && Digits.isDigit(bytes[to - 1])) {
        sink.number(bytes, from, to);
      } else if (direct[position] == Direct.TEXTS && !hasEscapes && bytes[from] != '\\') {
        sink.string(bytes, from, to);
      } else {
        sink.value(value(position));
      }
    }

    @Override
    public @Nullable Object[] values() {
      @Nullable Object[] values = new Object[direct.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = value(i);
      }
      return values;
    }

    private @Nullable Object value(int position) {
      int from = starts()[position];
      if (bytes[from] == '\\' && bytes[from + 1] == 'N') {
        return null;
      }
      return parse(unescaped(from, starts()[position + 1] - 1), columns.get(position));
    }

    private byte[] unescaped(int from, int to) {
      byte[] cell = new byte[to - from];
      int length = 0;
      for (int at = from; at < to; at++) {
        int escape = bytes[at] == '\\' ? ESCAPES.indexOf(bytes[++at]) : -1;
        cell[length++] = escape < 0 ? bytes[at] : (byte) ESCAPED.charAt(escape);
      }
      return length == cell.length ? cell : Arrays.copyOf(cell, length);
    }

    @Override
    public long bytes() {
      return 2L * bytes.length + (direct.length + 8L) * Long.BYTES;
    }
  }

  /** The value that the column's getter would give. */
  private static Object parse(byte[] cell, SourceColumn column) {
    HiveType type = column.declared().orElseThrow();
    if (type.isTemporal()) {
      return time(cell, column.typeName());
    } else if (type == Primitive.BINARY) {
      return column.typeName().equals("BYTEA") ? binary(cell) : cell;
    } else if (type == Primitive.BOOLEAN) {
      return cell[0] == 't' || cell[0] == '1';
    }
    String text = new String(cell, UTF_8);
    if (type.isIntegral()) {
      return Long.valueOf(text);
    } else if (type == Primitive.FLOAT) {
      return Float.valueOf(text);
    } else if (type instanceof DecimalType && Digits.isDigit(cell[cell.length - 1])) {
      return column.shortening().apply(new BigDecimal(text));
    }
    // A NUMERIC may be NaN or infinite too.
    return type.isNumeric() ? Double.valueOf(text) : text;
  }

  private static byte[] binary(byte[] cell) {
    try {
      return PGbytea.toBytes(cell);
    } catch (SQLException e) {
      throw new IllegalStateException("The server sent a malformed bytea", e);
    }
  }

  /** Infinity, and a year outside 1 to 9999, stay text, which a date or timestamp then rejects. */
  private static Object time(byte[] cell, String typeName) {
    int end = cell.length;
    if (typeName.equals("TIMESTAMPTZ") && Digits.isDigit(cell[end - 1])) {
      do {
        end--;
      } while (cell[end] != '+' && cell[end] != '-');
    }
    PlainTime plain = new PlainTime();
    if (!plain.scan(cell, 0, end)) {
      return new String(cell, UTF_8);
    } else if (!plain.hasTime()) {
      return LocalDate.ofEpochDay(plain.epochDay());
    }
    LocalDateTime local =
        LocalDate.ofEpochDay(plain.epochDay())
            .atTime(LocalTime.ofNanoOfDay(plain.microsOfDay() * 1000));
    if (end == cell.length) {
      return local;
    }
    ZoneOffset offset = ZoneOffset.of(new String(cell, end, cell.length - end, UTF_8));
    return local.atOffset(offset).withOffsetSameInstant(ZoneOffset.UTC);
  }
}

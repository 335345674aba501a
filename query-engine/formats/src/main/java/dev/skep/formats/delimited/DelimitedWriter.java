package dev.skep.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.bytes.TextBuffer;
import dev.skep.duckdb.vector.TextRows;
import dev.skep.formats.FormatException;
import dev.skep.formats.value.JsonSql;
import dev.skep.formats.writer.EncodeOptions;
import dev.skep.formats.writer.FormatWriter;
import dev.skep.formats.writer.LineWriter;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;

/** Writes delimited text. */
final class DelimitedWriter {
  /** A spreadsheet drops a leading tab or line break, and runs what follows. */
  private static final String FORMULA_STARTS = "=+-@\t\r\n";

  /** Some spreadsheets drop leading blanks too, as LibreOffice does when told to trim them. */
  private static final String BLANKS = " \u00a0\u3000";

  private static final boolean[] SUSPECT_STARTS = TextBuffer.firstBytes(FORMULA_STARTS + BLANKS);

  private static final Pattern PADDED_FORMULA =
      Pattern.compile("[%1$s][%1$s\\t\\r\\n]*+=".formatted(BLANKS));

  /** A spreadsheet runs neither a signed number nor a sign alone. */
  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[-+](([0-9][0-9.,]*+|[.,][0-9]++)([eE][-+]?[0-9]++)?%?)?");

  private final FormatWriter.Job job;
  private final List<Column> columns;
  private final EncodeOptions options;
  private final boolean hiveText;
  private final byte[] delimiter;

  /** The bytes that need quotes. Some readers take # for the start of a comment. */
  private final boolean[] special;

  /** For each column, whether its values may hold such a byte. */
  private final boolean[] searched;

  /** For each column, whether a formula in it gets an apostrophe. */
  private final boolean[] escaping;

  private final LongAdder escaped = new LongAdder();

  DelimitedWriter(FormatWriter.Job job) {
    this.job = job;
    columns = job.columns();
    options = job.options();
    hiveText = options.isHiveText();
    delimiter = options.fieldDelimiter().getBytes(UTF_8);
    special = TextBuffer.firstBytes(hiveText ? "\n\r" : "\n\r\"#");
    special[delimiter[0] & 0xFF] = true;
    boolean splitsNumbers = "-.0123456789".indexOf(delimiter[0]) >= 0;
    searched = new boolean[columns.size()];
    escaping = new boolean[columns.size()];
    for (int i = 0; i < searched.length; i++) {
      searched[i] = splitsNumbers || !TextRows.isNumber(columns.get(i).type());
      escaping[i] = escapes() && columns.get(i).type().isText();
    }
  }

  /** Returns how many cells got an apostrophe. */
  long write() throws IOException {
    LineWriter.Frame frame = new LineWriter.Frame(options.hasHeader() ? header() : "", "", "");
    new LineWriter(job, frame, this::addRow).write(DelimitedWriter::text);
    return escaped.sum();
  }

  private static String text(String value, HiveType type) {
    if (type.isComplex()) {
      return JsonSql.of(value, type);
    } else if (type instanceof DecimalType decimal) {
      return JsonSql.decimalText(value, decimal);
    }
    return type == Primitive.BINARY ? "to_base64(" + value + ")" : JsonSql.plain(value, type);
  }

  /** A pivot turns values into column names, so a name can be a formula too. */
  private String header() {
    TextBuffer line = new TextBuffer();
    for (Column column : columns) {
      if (line.length() > 0) {
        line.add(delimiter);
      }
      int start = line.length();
      line.add(escapes() ? escape(column.name()) : column.name());
      if (!hiveText) {
        quoteIfNeeded(line, start);
      }
    }
    return line.cut(0) + "\n";
  }

  private void addRow(TextRows rows, int row, TextBuffer out) throws FormatException {
    for (int column = 0; column < searched.length; column++) {
      if (column > 0) {
        out.add(delimiter);
      }
      if (!rows.isNull(row, column)) {
        int start = out.length();
        rows.addTo(out, row, column);
        if (searched[column]) {
          protect(out, start, column);
        }
      } else if (hiveText) {
        out.add("\\N");
      }
    }
    out.addAscii('\n');
  }

  private void protect(TextBuffer out, int start, int column) throws FormatException {
    if (escaping[column] && start < out.length() && SUSPECT_STARTS[out.bytes()[start] & 0xFF]) {
      out.add(escape(out.cut(start)));
    }
    if (!hiveText) {
      quoteIfNeeded(out, start);
    } else if (out.holdsAny(start, special)) {
      throw new FormatException(
          job.name(),
          "A value of the column %s holds a line break or \\001, which Hive's text cannot. Remove it, or choose another delimiter."
              .formatted(columns.get(column).name()));
    }
  }

  /** An empty text is quoted, to tell it from NULL. */
  private void quoteIfNeeded(TextBuffer out, int start) {
    if (start == out.length() || out.holdsAny(start, special)) {
      out.enclose(start, '"');
    }
  }

  private boolean escapes() {
    return options.escapeFormulas() && !hiveText;
  }

  /** Puts an apostrophe before a formula, and counts it. */
  private String escape(String text) {
    boolean startsAsFormula = !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0;
    boolean formula =
        startsAsFormula
            ? !SIGNED_NUMBER.matcher(text).matches()
            : PADDED_FORMULA.matcher(text).lookingAt();
    if (!formula) {
      return text;
    }
    escaped.increment();
    return "'" + text;
  }
}

package dev.skep.cli.sql;

import dev.skep.bytes.TextBuffer;
import dev.skep.duckdb.vector.TextRows;
import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One line a row, with a character between the values. */
final class SeparatedRows extends ResultPrinter {
  enum Quotes {
    NEVER,
    WHEN_NEEDED,
    ALWAYS_SINGLE
  }

  private final boolean header;
  private final byte[] separator;
  private final Quotes quotes;

  /** The characters that need quotes, and their first bytes. */
  private final String special;

  private final boolean[] specialBytes;

  /** For each column, whether its values may need quotes. */
  private boolean[] quotable = new boolean[0];

  SeparatedRows(PrintStream out, boolean header, char separator, Quotes quotes) {
    super(out);
    this.header = header;
    this.separator = String.valueOf(separator).getBytes(StandardCharsets.UTF_8);
    this.quotes = quotes;
    special = separator + "\"\n\r";
    specialBytes = TextBuffer.firstBytes(special);
  }

  @Override
  public void begin(List<Column> columns) {
    boolean numbersAreBare =
        quotes == Quotes.WHEN_NEEDED && "-.0123456789NUL".indexOf(separator[0]) < 0;
    quotable = new boolean[columns.size()];
    for (int i = 0; i < quotable.length; i++) {
      quotable[i] =
          quotes != Quotes.NEVER && !(numbersAreBare && TextRows.isNumber(columns.get(i).type()));
    }
    if (header) {
      for (int i = 0; i < columns.size(); i++) {
        int start = startValue(i);
        text.add(columns.get(i).name());
        quote(start);
      }
      text.addAscii('\n');
      print();
    }
  }

  @Override
  void addRow(ResultPage page, int row) {
    for (int column = 0; column < quotable.length; column++) {
      int start = startValue(column);
      addValue(page, row, column, NULL);
      if (quotable[column]) {
        quote(start);
      }
    }
    text.addAscii('\n');
  }

  private int startValue(int column) {
    if (column > 0) {
      text.add(separator);
    }
    return text.length();
  }

  private void quote(int start) {
    if (quotes == Quotes.ALWAYS_SINGLE) {
      text.enclose(start, '\'');
    } else if (quotes == Quotes.WHEN_NEEDED && holdsSpecial(start)) {
      text.enclose(start, '"');
    }
  }

  private boolean holdsSpecial(int start) {
    if (separator.length == 1) {
      return text.holdsAny(start, specialBytes);
    }
    // Other characters share the first byte of such a separator.
    String value = text.cut(start);
    text.add(value);
    return value.chars().anyMatch(c -> special.indexOf(c) >= 0);
  }
}

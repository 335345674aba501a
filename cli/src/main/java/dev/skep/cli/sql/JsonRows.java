package dev.skep.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.skep.bytes.TextBuffer;
import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;

/** Beeline's JSON: one line a result, as {@code {"resultset":[{"id":1}]}}. */
final class JsonRows extends ResultPrinter {
  private static final byte[] JSON_NULL = "null".getBytes(UTF_8);
  private static final boolean[] ESCAPED = TextBuffer.firstBytes("\"\\");

  /** JSON has no NaN or Infinity. */
  private static final boolean[] NOT_FINITE = TextBuffer.firstBytes("NI");

  static {
    Arrays.fill(ESCAPED, 0, ' ', true);
  }

  private enum Quotes {
    NEVER,
    UNLESS_FINITE,
    ALWAYS
  }

  private byte[][] keys = new byte[0][];
  private Quotes[] quoting = new Quotes[0];
  private boolean begun;

  JsonRows(PrintStream out) {
    super(out);
  }

  @Override
  public void begin(List<Column> columns) {
    keys = new byte[columns.size()][];
    quoting = new Quotes[columns.size()];
    for (int i = 0; i < keys.length; i++) {
      String key = (i == 0 ? "{" : ",") + string(columns.get(i).name()) + ":";
      keys[i] = key.getBytes(UTF_8);
      quoting[i] = quotes(columns.get(i).type());
    }
    text.add("{\"resultset\":[");
    print();
  }

  private static Quotes quotes(HiveType type) {
    if (type.isFloating()) {
      return Quotes.UNLESS_FINITE;
    }
    return type.isNumeric() || type == HiveType.Primitive.BOOLEAN ? Quotes.NEVER : Quotes.ALWAYS;
  }

  @Override
  void addRow(ResultPage page, int row) {
    if (begun) {
      text.addAscii(',');
    }
    begun = true;
    for (int column = 0; column < keys.length; column++) {
      text.add(keys[column]);
      Quotes quotes = quoting[column];
      int start = text.length();
      if (addValue(page, row, column, JSON_NULL)
          && quotes != Quotes.NEVER
          && (quotes == Quotes.ALWAYS || text.holdsAny(start, NOT_FINITE))) {
        quote(start);
      }
    }
    text.addAscii('}');
  }

  private void quote(int start) {
    if (text.holdsAny(start, ESCAPED)) {
      text.add(string(text.cut(start)));
    } else {
      text.enclose(start, '"');
    }
  }

  @Override
  void addFooter() {
    text.add("]}\n");
  }

  private static String string(String text) {
    return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}

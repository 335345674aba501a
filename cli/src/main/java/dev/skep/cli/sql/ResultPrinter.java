package dev.skep.cli.sql;

import dev.skep.bytes.TextBuffer;
import dev.skep.engine.ResultPage;
import dev.skep.session.ResultSink;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * Prints a result in some format, a page at a time, and stops the statement once the output is
 * closed or full.
 */
abstract class ResultPrinter implements ResultSink {
  static final byte[] NULL = "NULL".getBytes(StandardCharsets.UTF_8);

  /** All bytes but those of printable ASCII. */
  private static final boolean[] NOT_PLAIN = new boolean[1 << Byte.SIZE];

  static {
    Arrays.fill(NOT_PLAIN, true);
    Arrays.fill(NOT_PLAIN, ' ', '~' + 1, false);
  }

  /** What is still to be printed. */
  protected final TextBuffer text = new TextBuffer();

  private final PrintStream out;

  ResultPrinter(PrintStream out) {
    this.out = out;
  }

  abstract void addRow(ResultPage page, int row);

  void addFooter() {}

  /** Adds a value's text, or else the word for NULL, in which case it returns false. */
  final boolean addValue(ResultPage page, int row, int column, byte[] nullWord) {
    int room = page.textRoom(row, column);
    if (room < 0) {
      text.add(nullWord);
      return false;
    }
    text.setLength(page.copyText(row, column, text.reserve(room), text.length()));
    return true;
  }

  /** Adds a value as {@link #visible} shows it, and returns its width on a terminal. */
  final int addVisible(ResultPage page, int row, int column) {
    int start = text.length();
    addValue(page, row, column, NULL);
    if (!text.holdsAny(start, NOT_PLAIN)) {
      return text.length() - start;
    }
    String shown = visible(text.cut(start));
    text.add(shown);
    return widthOf(shown);
  }

  /** Control characters are spelt out, so that a value cannot break the box or steer a terminal. */
  static String visible(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      switch (c) {
        case '\t' -> shown.append("\\t");
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        default ->
            shown.append(Character.isISOControl(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
      }
    }
    return shown.toString();
  }

  static String padded(String text, int width) {
    return text + " ".repeat(Math.max(0, width - widthOf(text)));
  }

  static int widthOf(String text) {
    return new AttributedString(text).columnLength();
  }

  @Override
  public final void page(ResultPage page) {
    for (int row = 0; row < page.rowCount(); row++) {
      addRow(page, row);
    }
    flush();
  }

  @Override
  public final void end() {
    addFooter();
    flush();
  }

  final void print() {
    out.write(text.bytes(), 0, text.length());
    text.setLength(0);
  }

  private void flush() {
    print();
    if (out.checkError()) {
      throw new ReaderGone();
    }
  }
}

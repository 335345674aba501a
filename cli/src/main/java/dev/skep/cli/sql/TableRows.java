package dev.skep.cli.sql;

import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A boxed table. Its columns are as wide as the first rows need, so that any result streams. */
final class TableRows extends ResultPrinter {
  private static final int MEASURED_ROWS = 1000;

  private final boolean header;
  private final List<List<String>> held = new ArrayList<>();
  private int[] widths = new int[0];
  private boolean measured;

  TableRows(PrintStream out, boolean header) {
    super(out);
    this.header = header;
  }

  @Override
  public void begin(List<Column> columns) {
    widths = new int[columns.size()];
    if (header) {
      hold(columns.stream().map(column -> visible(column.name())).toList());
    }
  }

  @Override
  void addRow(ResultPage page, int row) {
    if (!measured) {
      hold(IntStream.range(0, widths.length).mapToObj(i -> visible(page.text(row, i))).toList());
      if (held.size() == MEASURED_ROWS) {
        release();
      }
      return;
    }
    for (int column = 0; column < widths.length; column++) {
      startCell();
      endCell(column, addVisible(page, row, column));
    }
    endRow();
  }

  @Override
  void addFooter() {
    if (!measured) {
      release();
    }
    rule();
  }

  private void hold(List<String> cells) {
    held.add(cells);
    Arrays.setAll(widths, i -> Math.max(widths[i], widthOf(cells.get(i))));
  }

  private void release() {
    measured = true;
    rule();
    for (int i = 0; i < held.size(); i++) {
      add(held.get(i));
      if (i == 0 && header) {
        rule();
      }
    }
    held.clear();
  }

  private void add(List<String> cells) {
    for (int column = 0; column < widths.length; column++) {
      startCell();
      text.add(cells.get(column));
      endCell(column, widthOf(cells.get(column)));
    }
    endRow();
  }

  private void startCell() {
    text.addAscii('|');
    text.addAscii(' ');
  }

  private void endCell(int column, int width) {
    int spaces = 1 + Math.max(0, widths[column] - width);
    int start = text.length();
    Arrays.fill(text.reserve(spaces), start, start + spaces, (byte) ' ');
    text.setLength(start + spaces);
  }

  private void endRow() {
    text.addAscii('|');
    text.addAscii('\n');
  }

  private void rule() {
    Stream<String> dashes = Arrays.stream(widths).mapToObj("-"::repeat);
    text.add(dashes.collect(Collectors.joining("-+-", "+-", "-+\n")));
  }
}

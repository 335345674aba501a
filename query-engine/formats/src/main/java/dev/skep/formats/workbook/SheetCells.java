package dev.skep.formats.workbook;

import dev.skep.formats.layout.Cells;
import dev.skep.formats.layout.Sample;
import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.JsonValues;
import dev.skep.formats.value.ValueSink;
import dev.skep.formats.value.Values;
import dev.skep.formats.workbook.Workbook.Merge;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a sheet that have any value.
 *
 * <p>A merged cell gives its value to all that it covers. To the layout it still fills only its
 * first column, so that a title across the table does not look like a header.
 */
final class SheetCells implements Cells, Closeable {
  /** A merged cell that reaches the current row. */
  private record Covering(Merge range, Object value) {}

  /** {@code beside} holds, by column, the values of cells that are merged from the left. */
  private record Row(long line, List<@Nullable Object> values, Map<Integer, Object> beside) {}

  private static final Row NONE = new Row(0, List.of(), Map.of());

  private final Workbook.Cursor rows;
  private final Deque<Merge> coming;
  private final List<Covering> covering = new ArrayList<>();
  private long previousLine;
  private Row row = NONE;
  private final Deque<Row> ahead = new ArrayDeque<>();
  private boolean exhausted;
  private int lastRows = 1;
  private Consumer<List<Sample.Row>> atEnd = last -> {};

  SheetCells(Workbook.Sheet sheet, List<Merge> merges) {
    this(merges, sheet.rows().get());
  }

  SheetCells(List<Merge> merges, Workbook.Cursor rows) {
    coming =
        new ArrayDeque<>(merges.stream().sorted(Comparator.comparingInt(Merge::firstRow)).toList());
    this.rows = rows;
  }

  /** Gives the sheet's last rows to {@code taker} before {@link #next} reaches any of them. */
  void announceEnd(int count, Consumer<List<Sample.Row>> taker) {
    lastRows = count;
    atEnd = taker;
  }

  @Override
  public boolean next() {
    previousLine = row.line();
    while (!exhausted && ahead.size() <= lastRows) {
      Row later = lookAhead();
      exhausted = later == null;
      if (later != null) {
        ahead.add(later);
      } else {
        atEnd.accept(rowsAhead());
      }
    }
    row = ahead.isEmpty() ? NONE : ahead.remove();
    return row.line() > 0;
  }

  private List<Sample.Row> rowsAhead() {
    List<Sample.Row> last = new ArrayList<>();
    for (Row later : ahead) {
      row = later;
      last.add(toRow());
    }
    return last;
  }

  long blankRowsAbove() {
    return row.line() - previousLine - 1;
  }

  /** A row that only continues the merged cells above it is part of their row, and so is blank. */
  private @Nullable Row lookAhead() {
    for (Workbook.Row next; (next = rows.next()) != null; ) {
      List<@Nullable Object> values = next.values();
      while (!values.isEmpty() && initialOf(values.get(values.size() - 1)) == BLANK) {
        values.remove(values.size() - 1);
      }
      if (!values.isEmpty()) {
        boolean merged = !coming.isEmpty() || !covering.isEmpty();
        return new Row(next.number(), values, merged ? fill(next.number(), values) : Map.of());
      }
    }
    return null;
  }

  /** Adds the values that are merged from above, and returns those merged from the left. */
  private Map<Integer, Object> fill(int number, List<@Nullable Object> values) {
    covering.removeIf(cell -> cell.range().lastRow() < number);
    while (!coming.isEmpty() && coming.element().firstRow() <= number) {
      Merge range = coming.remove();
      Object value = range.firstColumn() < values.size() ? values.get(range.firstColumn()) : null;
      if (range.firstRow() == number && value != null) {
        covering.add(new Covering(range, value));
      }
    }
    for (Covering cell : covering) {
      int column = cell.range().firstColumn();
      widen(values, column);
      if (initialOf(values.get(column)) == BLANK) {
        values.set(column, cell.value());
      }
    }
    Map<Integer, Object> beside = new HashMap<>();
    // A row of one merged cell is a note, and no value of each column.
    if (values.stream().filter(value -> initialOf(value) != BLANK).count() > 1) {
      for (Covering cell : covering) {
        widen(values, cell.range().lastColumn());
        for (int i = cell.range().firstColumn() + 1; i <= cell.range().lastColumn(); i++) {
          beside.put(i, cell.value());
        }
      }
    }
    return beside;
  }

  /** Adds empty cells until the row has this column. */
  static void widen(List<@Nullable Object> values, int column) {
    while (values.size() <= column) {
      values.add(null);
    }
  }

  private static int initialOf(@Nullable Object value) {
    if (value == null) {
      return BLANK;
    }
    return value instanceof String text ? Cells.initialOf(text) : '0';
  }

  @Override
  public long line() {
    return row.line();
  }

  @Override
  public int size() {
    return row.values().size();
  }

  @Override
  public int initial(int index) {
    return initialOf(row.values().get(index));
  }

  @Override
  public String text(int index) {
    Object value = row.values().get(index);
    return value == null ? "" : Values.text(value);
  }

  /** People type numbers into cells as text, so text gets the same reading as in a CSV file. */
  @Override
  public void feed(int index, ValueSink sink) {
    Object value = row.values().get(index);
    value = value == null ? row.beside().get(index) : value;
    if (value instanceof Workbook.Uncomputed) {
      throw new BadValue(
          String.valueOf(index + 1),
          value.toString(),
          "is a formula without a result; open the file in a spreadsheet and save it");
    } else if (value instanceof String text && !text.isEmpty()) {
      sink.text(text);
    } else {
      sink.value(value instanceof String ? null : value);
    }
  }

  @Override
  public String record() {
    return JsonValues.text(row.values());
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}

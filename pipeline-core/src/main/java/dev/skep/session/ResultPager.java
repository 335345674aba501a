package dev.skep.session;

import dev.skep.engine.ResultPage;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Passes an engine's pages on to a {@link ResultSink}, and gathers its single rows into pages. */
public final class ResultPager implements RowSink, ResultPage {
  private static final int MAX_ROWS = 1024;

  /** A page also ends at this many characters, so that it holds few rows if they are wide. */
  private static final int MAX_CHARACTERS = 1 << 18;

  private final ResultSink sink;
  private final List<@Nullable String> cells = new ArrayList<>();
  private List<Column> columns = List.of();
  private int rowCount;
  private long characters;
  private OptionalLong delivered = OptionalLong.empty();

  public ResultPager(ResultSink sink) {
    this.sink = sink;
  }

  /** How many rows of the latest result the sink has received. Empty if there was no result. */
  OptionalLong delivered() {
    return delivered;
  }

  @Override
  public void begin(List<Column> resultColumns) {
    columns = resultColumns;
    delivered = OptionalLong.of(0);
    sink.begin(columns);
  }

  @Override
  public void row(List<@Nullable String> values) {
    for (int i = 0; i < columns.size(); i++) {
      String text = values.get(i);
      cells.add(text);
      characters += text == null ? 0 : text.length();
    }
    if (++rowCount == MAX_ROWS || characters >= MAX_CHARACTERS) {
      deliverGathered();
    }
  }

  @Override
  public void page(ResultPage page) {
    deliverGathered();
    deliver(page);
  }

  @Override
  public void end() {
    deliverGathered();
    sink.end();
  }

  private void deliver(ResultPage page) {
    sink.page(page);
    delivered = OptionalLong.of(delivered.orElseThrow() + page.rowCount());
  }

  private void deliverGathered() {
    if (rowCount > 0) {
      deliver(this);
    }
    cells.clear();
    rowCount = 0;
    characters = 0;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public @Nullable String text(int row, int column) {
    return cells.get(row * columns.size() + column);
  }
}

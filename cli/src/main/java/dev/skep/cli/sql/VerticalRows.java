package dev.skep.cli.sql;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import java.io.PrintStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line a value, after its column's name, and an empty line after each row. */
final class VerticalRows implements RowSink {
  private final PrintStream out;
  private List<String> labels = List.of();

  VerticalRows(PrintStream out) {
    this.out = out;
  }

  @Override
  public void begin(List<Column> columns) {
    List<String> names = columns.stream().map(column -> TableRows.visible(column.name())).toList();
    int width = names.stream().mapToInt(TableRows::widthOf).max().orElse(0);
    labels = names.stream().map(name -> TableRows.padded(name, width + 2)).toList();
  }

  @Override
  public void row(List<@Nullable String> values) {
    for (int i = 0; i < values.size(); i++) {
      out.print(labels.get(i) + TableRows.visible(values.get(i)) + "\n");
    }
    out.print('\n');
  }
}

package dev.skep.cli.sql;

import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One line a value, after its column's name, and an empty line after each row. */
final class VerticalRows extends ResultPrinter {
  private List<byte[]> labels = List.of();

  VerticalRows(PrintStream out) {
    super(out);
  }

  @Override
  public void begin(List<Column> columns) {
    List<String> names = columns.stream().map(column -> visible(column.name())).toList();
    int width = names.stream().mapToInt(ResultPrinter::widthOf).max().orElse(0);
    labels =
        names.stream()
            .map(name -> padded(name, width + 2).getBytes(StandardCharsets.UTF_8))
            .toList();
  }

  @Override
  void addRow(ResultPage page, int row) {
    for (int i = 0; i < labels.size(); i++) {
      text.add(labels.get(i));
      addVisible(page, row, i);
      text.addAscii('\n');
    }
    text.addAscii('\n');
  }
}

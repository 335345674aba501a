package dev.skep.cli.sql;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One line a row, with a character between the values. */
final class SeparatedRows implements RowSink {
  enum Quotes {
    NEVER,
    WHEN_NEEDED,
    ALWAYS_SINGLE
  }

  private final PrintStream out;
  private final boolean header;
  private final char separator;
  private final Quotes quotes;
  private final StringBuilder line = new StringBuilder();

  SeparatedRows(PrintStream out, boolean header, char separator, Quotes quotes) {
    this.out = out;
    this.header = header;
    this.separator = separator;
    this.quotes = quotes;
  }

  @Override
  public void begin(List<Column> columns) {
    if (header) {
      row(new ArrayList<>(columns.stream().map(Column::name).toList()));
    }
  }

  @Override
  public void row(List<@Nullable String> values) {
    line.setLength(0);
    for (int i = 0; i < values.size(); i++) {
      if (i > 0) {
        line.append(separator);
      }
      line.append(quoted(Objects.requireNonNullElse(values.get(i), "NULL")));
    }
    // Bytes go straight to the buffer; print would pass them through two more.
    out.writeBytes(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
  }

  private String quoted(String value) {
    return switch (quotes) {
      case NEVER -> value;
      case ALWAYS_SINGLE -> "'" + value.replace("'", "''") + "'";
      case WHEN_NEEDED ->
          value.indexOf(separator) >= 0
                  || value.contains("\"")
                  || value.contains("\n")
                  || value.contains("\r")
              ? '"' + value.replace("\"", "\"\"") + '"'
              : value;
    };
  }
}

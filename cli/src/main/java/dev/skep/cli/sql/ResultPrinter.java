package dev.skep.cli.sql;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import java.io.PrintStream;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Counts a statement's rows on their way to a format, and stops it once nobody reads them. */
final class ResultPrinter implements RowSink {
  /** Checking flushes the stream. */
  private static final int ROWS_BETWEEN_CHECKS = 8192;

  /** The output is closed or full, as after {@code | head}. */
  static final class ReaderGone extends RuntimeException {}

  private final RowSink format;
  private final PrintStream out;
  private boolean begun;
  private long rows;

  ResultPrinter(RowSink format, PrintStream out) {
    this.format = format;
    this.out = out;
  }

  /** Empty if the statement has no result. */
  OptionalLong rows() {
    return begun ? OptionalLong.of(rows) : OptionalLong.empty();
  }

  @Override
  public void begin(List<Column> columns) {
    begun = true;
    format.begin(columns);
  }

  @Override
  public void row(List<@Nullable String> values) {
    format.row(values);
    if (++rows % ROWS_BETWEEN_CHECKS == 0) {
      checkReader();
    }
  }

  @Override
  public void end() {
    format.end();
    checkReader();
  }

  private void checkReader() {
    if (out.checkError()) {
      throw new ReaderGone();
    }
  }
}

package dev.skep.formats.writer;

import dev.skep.bytes.TextBuffer;
import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.duckdb.DuckDb;
import dev.skep.duckdb.DuckDbError;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.TextRows;
import dev.skep.duckdb.vector.TextScan;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.work.Helpers;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Writes a job's rows as text, in order, while several threads format them. */
public final class LineWriter {
  /** Adds one row's text. Several threads call it at once. */
  @FunctionalInterface
  public interface RowFormat {
    void add(TextRows rows, int row, TextBuffer out) throws IOException;
  }

  /** The text that stands before the first row, between two rows, and after the last. */
  public record Frame(String start, String between, String end) {}

  private static final int PENDING_BATCHES = 8;

  private final FormatWriter.Job job;
  private final Frame frame;
  private final byte[] between;
  private final RowFormat format;
  private final Queue<Future<TextBuffer>> pending = new ArrayDeque<>();
  private final Queue<TextBuffer> spare = new ArrayDeque<>();
  private boolean begun;

  public LineWriter(FormatWriter.Job job, Frame frame, RowFormat format) {
    this.job = job;
    this.frame = frame;
    this.between = frame.between().getBytes(StandardCharsets.UTF_8);
    this.format = format;
  }

  /** {@code text} gives the SQL for a value's text, as {@link TextRows#sql} takes it. */
  public void write(BiFunction<String, HiveType, String> text) throws IOException {
    List<HiveType> types = job.columns().stream().map(Column::type).toList();
    String query =
        job.columns().stream()
            .map(column -> TextRows.sql(DuckDbSql.name(column.name()), column.type(), text))
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + job.scan()));
    try (BorrowedDuckDb instance = job.borrowDuckDb();
        OutputStream out = new FileOutputStream(job.target().toFile())) {
      out.write(frame.start().getBytes(StandardCharsets.UTF_8));
      long count = DuckDb.number(instance.connection(), "SELECT count(*) FROM " + job.scan());
      TextScan.forEach(instance.connection(), query, count, types, rows -> submit(rows, out));
      while (!pending.isEmpty()) {
        writeOldest(out);
      }
      out.write(frame.end().getBytes(StandardCharsets.UTF_8));
    } catch (SQLException e) {
      throw DuckDbError.asIoException(e);
    }
  }

  private void submit(TextRows rows, OutputStream out) throws IOException {
    if (pending.size() == PENDING_BATCHES) {
      writeOldest(out);
    }
    TextBuffer lines = Objects.requireNonNullElseGet(spare.poll(), TextBuffer::new);
    boolean follows = begun;
    begun = true;
    pending.add(Helpers.start(() -> formatted(rows, follows, lines)));
  }

  private TextBuffer formatted(TextRows rows, boolean follows, TextBuffer lines)
      throws IOException {
    lines.setLength(0);
    for (int row = 0; row < rows.rows(); row++) {
      if (between.length > 0 && (follows || row > 0)) {
        lines.add(between);
      }
      format.add(rows, row, lines);
    }
    return lines;
  }

  private void writeOldest(OutputStream out) throws IOException {
    TextBuffer lines = Helpers.await(pending.remove());
    out.write(lines.bytes(), 0, lines.length());
    spare.add(lines);
    job.monitor().advanced();
  }
}

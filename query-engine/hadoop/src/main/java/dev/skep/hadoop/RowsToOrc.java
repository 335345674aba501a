package dev.skep.hadoop;

import dev.skep.duckdb.DuckDbError;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.Carrier;
import dev.skep.duckdb.vector.InputChunk;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.formats.hadoop.OrcFiles.Target;
import dev.skep.hiveql.Column;
import dev.skep.work.Helpers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * Writes consecutive rows of DuckDB's to ORC files. Each thread scans a range of the rows once,
 * however many files they make. ORC's writer is single-threaded, so a large file that spans ranges
 * is written in pieces, whose stripes are then concatenated without being decoded.
 */
final class RowsToOrc {
  /** Fewer rows are not worth a stripe of their own. */
  private static final long MIN_PIECE_ROWS = 100_000;

  /** The rows of one scan, and the files or pieces that they make. */
  private record Range(long firstRow, List<Target> targets) {
    long rows() {
      return targets.stream().mapToLong(Target::rows).sum();
    }
  }

  private final PlainLocalFileSystem disk;
  private final OrcFiles.Copy copy;
  private final Connection duckDb;
  private final BooleanSupplier proceed;
  private final Map<Path, List<Path>> pieces = new LinkedHashMap<>();

  RowsToOrc(
      PlainLocalFileSystem disk, OrcFiles.Copy copy, Connection duckDb, BooleanSupplier proceed) {
    this.disk = disk;
    this.copy = copy;
    this.duckDb = duckDb;
    this.proceed = proceed;
  }

  void write(int threads) throws IOException {
    Helpers.map(ranges(copy.rowNumber().isPresent() ? threads : 1), threads, this::write);
    for (Map.Entry<Path, List<Path>> file : pieces.entrySet()) {
      try (OrcWriter writer = new OrcWriter(disk, copy.layout(), file.getKey())) {
        for (Path piece : file.getValue()) {
          writer.appendStripes(piece, proceed);
        }
        writer.finish();
      }
    }
  }

  /** Divides the rows into about {@code count} ranges of similar size. */
  private List<Range> ranges(int count) {
    long share = new Range(0, copy.targets()).rows() / count + 1;
    List<Range> ranges = new ArrayList<>();
    List<Target> open = new ArrayList<>();
    long start = copy.firstRow();
    long end = start;
    for (Target file : copy.targets()) {
      for (Target part : inPieces(file, count, share)) {
        if (!open.isEmpty() && end - start + part.rows() / 2 > share) {
          ranges.add(new Range(start, open));
          open = new ArrayList<>();
          start = end;
        }
        open.add(part);
        end += part.rows();
      }
    }
    ranges.add(new Range(start, open));
    return ranges;
  }

  /** The file itself, unless it is more than one thread's share of the rows. */
  private List<Target> inPieces(Target file, int threads, long share) {
    long count = Math.min(threads, file.rows() / MIN_PIECE_ROWS);
    if (count < 2 || file.rows() <= share) {
      return List.of(file);
    }
    List<Target> parts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long rows = file.rows() * (i + 1) / count - file.rows() * i / count;
      parts.add(new Target(Path.of(file.orc() + "." + i), rows));
    }
    pieces.put(file.orc(), parts.stream().map(Target::orc).toList());
    return parts;
  }

  private boolean write(Range range) throws IOException {
    List<Column> columns = copy.layout().columns();
    VectorizedRowBatch batch =
        OrcTypes.newBatchToWrite(OrcTypes.schema(columns), OrcTypes.CHUNK_ROWS);
    List<OrcColumnFiller> fillers =
        columns.stream().map(column -> new OrcColumnFiller(column.type())).toList();
    try (Output output = new Output(range.targets().iterator())) {
      output.advance();
      InputChunk.forEach(
          duckDb,
          query(range),
          range.rows(),
          chunk -> {
            ApacheOrcFiles.checkNotCancelled(proceed);
            batch.reset();
            for (int i = 0; i < fillers.size(); i++) {
              fillers.get(i).fill(chunk, i, batch.cols[i]);
            }
            output.add(batch, chunk.rows());
          });
    } catch (SQLException e) {
      throw DuckDbError.asIoException(e);
    }
    return true;
  }

  /** Selects each column in the form that {@link OrcColumnFiller} reads. */
  private String query(Range range) {
    String values =
        copy.layout().columns().stream()
            .map(column -> Carrier.of("t." + DuckDbSql.name(column.name()), column.type()))
            .collect(Collectors.joining(", "));
    long last = range.firstRow() + range.rows() - 1;
    String filter =
        copy.rowNumber()
            .map(
                number ->
                    " WHERE "
                        + DuckDbSql.name(number)
                        + " BETWEEN "
                        + range.firstRow()
                        + " AND "
                        + last)
            .orElse("");
    return "SELECT " + values + " FROM " + copy.relation() + " t" + filter;
  }

  /** Fills files one after another. */
  private final class Output implements Closeable {
    private final Iterator<Target> targets;
    private @Nullable OrcWriter writer;
    private long rowsLeft;

    Output(Iterator<Target> targets) {
      this.targets = targets;
    }

    void add(VectorizedRowBatch batch, int rows) throws IOException {
      for (int from = 0; from < rows; from += batch.size) {
        if (writer == null) {
          throw new IOException("A scan gave more rows than were counted.");
        }
        batch.size = (int) Math.min(rowsLeft, rows - from);
        batch.selectedInUse = from > 0;
        for (int i = 0; batch.selectedInUse && i < batch.size; i++) {
          batch.selected[i] = from + i;
        }
        writer.add(batch);
        rowsLeft -= batch.size;
        advance();
      }
    }

    /** Finishes each file that has all its rows, and opens the next. */
    void advance() throws IOException {
      while (rowsLeft == 0) {
        if (writer != null) {
          writer.finish();
          close();
        }
        if (!targets.hasNext()) {
          return;
        }
        Target next = targets.next();
        writer = new OrcWriter(disk, copy.layout(), next.orc());
        rowsLeft = next.rows();
      }
    }

    @Override
    public void close() throws IOException {
      if (writer != null) {
        writer.close();
        writer = null;
      }
    }
  }
}

package dev.skep.hadoop;

import dev.skep.formats.Helpers;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;

/**
 * Copies a Parquet file into an ORC file. ORC's writer uses one thread, so each thread writes a
 * range of the rows into a piece, and the pieces' stripes are then joined as they are.
 */
final class OrcOutput {
  /** Fewer rows are not worth a stripe of their own. */
  private static final long LEAST_PIECE_ROWS = 100_000;

  /** DuckDB's name for a row's place in its file, which a column of that name hides. */
  private static final String ROW_NUMBER = "file_row_number";

  private final LocalDisk disk;
  private final OrcFiles.Copy copy;
  private final String source;
  private final List<Column> columns;
  private final DuckDBConnection duckDb;
  private final BooleanSupplier proceed;

  OrcOutput(LocalDisk disk, OrcFiles.Copy copy, DuckDBConnection duckDb, BooleanSupplier proceed) {
    this.disk = disk;
    this.copy = copy;
    this.source = DuckDbSql.parquet(List.of(copy.parquet()));
    this.columns = copy.layout().columns();
    this.duckDb = duckDb;
    this.proceed = proceed;
  }

  void write(int threads) throws IOException {
    long rows = countRows();
    int count = (int) Math.min(threads, rows / LEAST_PIECE_ROWS);
    if (count < 2 || columns.stream().anyMatch(c -> c.name().equalsIgnoreCase(ROW_NUMBER))) {
      writeRows("", rows, copy.orc());
      return;
    }
    join(
        Helpers.map(
            IntStream.range(0, count).boxed().toList(),
            count,
            piece -> {
              long from = rows * piece / count;
              long to = rows * (piece + 1) / count;
              String range = " WHERE %s BETWEEN %s AND %s".formatted(ROW_NUMBER, from, to - 1);
              return writeRows(range, to - from, Path.of(copy.orc() + "." + piece));
            }));
  }

  private long countRows() throws IOException {
    try (Connection own = duckDb.duplicate();
        Statement statement = own.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM " + source)) {
      count.next();
      return count.getLong(1);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Path writeRows(String filter, long expected, Path orc) throws IOException {
    String query =
        "SELECT " + OrcBatchFiller.selectList(columns) + " FROM " + source + " t" + filter;
    VectorizedRowBatch batch =
        OrcTypes.newBatchToWrite(OrcTypes.schema(columns), OrcTypes.CHUNK_ROWS);
    OrcBatchFiller filler = new OrcBatchFiller(columns);
    int[] inOrder = IntStream.range(0, OrcTypes.CHUNK_ROWS).toArray();
    long rows;
    try (OrcWriter writer = new OrcWriter(disk, copy.layout(), orc);
        DuckDBConnection own = (DuckDBConnection) duckDb.duplicate();
        DuckDBPreparedStatement statement = own.prepare(query);
        DuckDBChunkedResult result = statement.query()) {
      while (result.nextChunk()) {
        OrcConverter.requireWanted(proceed);
        DuckDBDataChunkReader chunk = result.chunk();
        batch.reset();
        filler.open(chunk, 0);
        filler.fill(inOrder, 0, (int) chunk.rowCount(), batch);
        writer.add(batch);
      }
      rows = writer.finish().rows();
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
    // The driver ends a stream that fails as if it were complete.
    if (rows != expected) {
      throw new IOException("The rows for " + orc + " broke off after " + rows);
    }
    return orc;
  }

  private void join(List<Path> pieces) throws IOException {
    try (OrcWriter writer = new OrcWriter(disk, copy.layout(), copy.orc())) {
      for (Path piece : pieces) {
        writer.absorb(piece, proceed);
      }
      writer.finish();
    }
  }
}

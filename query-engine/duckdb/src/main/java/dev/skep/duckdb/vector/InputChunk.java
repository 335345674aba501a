package dev.skep.duckdb.vector;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;

/** A batch of a query's rows, whose columns a {@link NumberVector} or {@link TextVector} reads. */
public final class InputChunk {
  /** Takes one chunk, which is valid only during the call. */
  @FunctionalInterface
  public interface Taker {
    void take(InputChunk chunk) throws IOException;
  }

  final DuckDBDataChunkReader vectors;

  private InputChunk(DuckDBDataChunkReader vectors) {
    this.vectors = vectors;
  }

  public int rows() {
    return (int) vectors.rowCount();
  }

  /**
   * Streams a plain scan's result on a connection of its own, so that several can run at once.
   *
   * <p>The driver ends a failed stream as if it were complete, and cannot cancel a fetch. So the
   * scan must contain nothing that can fail or take long, and its rows are counted.
   */
  public static void forEach(Connection connection, String scan, long expectedRows, Taker taker)
      throws SQLException, IOException {
    long rows = 0;
    try (DuckDBConnection own = VectorMemory.accessible(connection).duplicate();
        DuckDBPreparedStatement statement = own.prepare(scan);
        DuckDBChunkedResult result = statement.query()) {
      while (result.nextChunk()) {
        InputChunk chunk = new InputChunk(result.chunk());
        rows += chunk.rows();
        taker.take(chunk);
      }
    }
    if (rows != expectedRows) {
      throw new SQLException(
          "IO Error: the result broke off after " + rows + " of " + expectedRows + " rows");
    }
  }
}

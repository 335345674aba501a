package dev.skep.formats.reader;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.formats.TypedRows.Heading;
import dev.skep.hiveql.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What one reading of all the sources is for: inferring the columns, or converting the rows. */
public interface Pass {
  /** Takes the records of one batch. */
  interface BatchSink extends RecordSink {
    /** Adds the batch to the result. The thread that reads the sources calls it, in order. */
    void collect(long records) throws IOException;
  }

  /** A file that DuckDB can copy. {@code positions} are those of a {@link Binding}. */
  interface CopyableRows {
    long count();

    /** Whether every value at these positions is sure to fit its wanted column. */
    boolean fits(int[] positions, List<Column> wanted);

    /** The select list that gives the wanted columns, if they fit. */
    String selectList(int[] positions, List<Column> wanted);

    Path file();

    /** Equal for files whose columns are read alike. Empty for a file that Skep has written. */
    Optional<Record> shape();

    BorrowedDuckDb instance();
  }

  ColumnMatcher matcher();

  /** Starts a batch. {@code semicolons} says whether semicolons separate its cells. */
  BatchSink batchSink(DecoderSource source, boolean semicolons);

  /** Notes columns of a source that are not wanted. */
  default void leavesOut(Collection<String> columns) {}

  /** Learns the types that a source declares, and returns whether its rows are still needed. */
  boolean needsRows(DecoderSource source, List<Heading> headings, Binding binding);

  /** Takes a file's rows without checking each, and returns false if it cannot. */
  boolean copy(CopyableRows file, Binding binding) throws IOException;

  /**
   * Takes a file's rows as those of the file that was last {@link #copy copied}, if it has that
   * one's shape. The file must stay until the pass ends.
   */
  default boolean copyLikeLast(Record shape, Path file, long rows) throws IOException {
    return false;
  }
}

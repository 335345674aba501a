package dev.skep.hadoop;

import dev.skep.duckdb.vector.Carrier;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hadoop.times.OrcTimeSurvey;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.orc.Reader;

/** Reads and writes ORC with Apache ORC, a batch of columns at a time. */
public final class ApacheOrcFiles implements OrcFiles {
  /** Enough for the footers of 20,000 small files. */
  private static final long FOOTER_BYTES = 32 << 20;

  /** One for the process, since each use of the extension makes a new instance of this class. */
  private static final OrcFooterCache FOOTERS =
      new OrcFooterCache(
          new PlainLocalFileSystem(),
          Clock.systemUTC(),
          Math.min(FOOTER_BYTES, Runtime.getRuntime().maxMemory() / 16));

  private final PlainLocalFileSystem disk = new PlainLocalFileSystem();

  @Override
  public Footer footer(Path orc) throws IOException {
    OrcFooter footer = FOOTERS.of(orc);
    footer.checkRows(/* transactional= */ false);
    return new Footer(OrcTypes.columns(footer.schema()), footer.rows());
  }

  @Override
  public Times times(Path orc, BooleanSupplier proceed) throws IOException {
    try (Reader reader = disk.openOrc(orc)) {
      return OrcTimeSurvey.of(reader, proceed);
    }
  }

  @Override
  public Rows scan(List<Input> files, Selection selection, BooleanSupplier proceed)
      throws IOException {
    List<String> values = new ArrayList<>();
    for (HiveType type : selection.usedTypes()) {
      values.add(Carrier.restore(JavaScan.column(values.size()), type));
    }
    int threads = Runtime.getRuntime().availableProcessors();
    return new Rows(new OrcScan(disk, FOOTERS, selection).of(files, threads, proceed), values);
  }

  @Override
  public void write(Copy copy, int threads, Connection duckDb, BooleanSupplier proceed)
      throws IOException {
    new RowsToOrc(disk, copy, duckDb, proceed).write(threads);
  }

  @Override
  public void warmUp(List<Column> columns) throws IOException {
    OrcWriter.warmUp(disk, new Layout(columns, Map.of()));
  }

  static void checkNotCancelled(BooleanSupplier proceed) throws InterruptedIOException {
    if (!proceed.getAsBoolean()) {
      throw new InterruptedIOException("The ORC conversion was stopped.");
    }
  }
}

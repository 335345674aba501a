package dev.skep.formats.orc;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.FormatException;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.formats.parquet.ParquetRows;
import dev.skep.formats.reader.FileContent;
import dev.skep.formats.reader.FormatReader;
import dev.skep.formats.reader.ReadContext;
import dev.skep.formats.writer.FormatWriter;
import dev.skep.hiveql.Column;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** ORC files, which the Hadoop extension converts to and from Parquet. */
public final class OrcSourceFormat implements FormatReader, FormatWriter {
  /** Text may start with the same letters, but has no NUL. */
  @Override
  public boolean hasSignature(String start) {
    return start.startsWith("ORC") && start.indexOf(0) >= 0;
  }

  @Override
  public void read(ReadContext context, FileContent source) throws IOException {
    Path file = source.uncompressed();
    List<Column> columns;
    try {
      columns = OrcFiles.load().footer(file).columns();
    } catch (IOException e) {
      throw new FormatException(
          context.name(), "This is not an ORC file, or it is damaged or cut short.", e);
    }
    Path parquet = context.scratch().resolve("from-orc");
    try (BorrowedDuckDb instance = context.borrowDuckDb()) {
      copyToParquet(context, file, columns, parquet, instance);
      new ParquetRows(parquet, instance).decode(context);
    } finally {
      Files.deleteIfExists(parquet);
    }
  }

  private static void copyToParquet(
      ReadContext context, Path file, List<Column> columns, Path parquet, BorrowedDuckDb instance)
      throws IOException {
    OrcFiles.Rows rows =
        OrcFiles.load()
            .scan(
                List.of(new OrcFiles.Input(file, Optional.empty())),
                new OrcFiles.Selection(
                    columns,
                    IntStream.range(0, columns.size()).boxed().toList(),
                    Map.of(),
                    /* byPosition= */ true,
                    context.options().spellings().zone()),
                context.monitor()::proceed);
    try (JavaScan scan = rows.scan()) {
      String values =
          IntStream.range(0, columns.size())
              .mapToObj(i -> rows.values().get(i) + " AS " + DuckDbSql.name(columns.get(i).name()))
              .collect(Collectors.joining(", "));
      instance.copy(
          "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)"
              .formatted(values, scan.sql(), DuckDbSql.string(parquet.toString())));
    } catch (IOException e) {
      // If the task was cancelled, report that and not the scan's failure.
      context.monitor().advanced();
      throw e;
    }
  }

  @Override
  public Written write(Job job) throws IOException {
    OrcFiles.Layout layout = new OrcFiles.Layout(job.columns(), Map.of());
    try (BorrowedDuckDb instance = job.borrowDuckDb()) {
      OrcFiles.Copy copy = OrcFiles.Copy.ofParquet(job.parquet(), layout, job.target());
      int threads = Helpers.width(job.memoryLimit().orElse(Long.MAX_VALUE));
      OrcFiles.load().write(copy, threads, instance.connection(), job.monitor()::proceed);
    }
    return new Written(job.target(), 0);
  }
}

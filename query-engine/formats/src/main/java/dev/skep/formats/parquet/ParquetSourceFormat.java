package dev.skep.formats.parquet;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.formats.FormatException;
import dev.skep.formats.UnnamedColumns;
import dev.skep.formats.reader.Binding;
import dev.skep.formats.reader.FileContent;
import dev.skep.formats.reader.FormatReader;
import dev.skep.formats.reader.ReadContext;
import dev.skep.formats.reader.RowsReader;
import dev.skep.formats.reader.WantedColumn;
import dev.skep.formats.value.ColumnNames;
import dev.skep.formats.writer.FormatWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Parquet files from any writer. */
public final class ParquetSourceFormat implements FormatReader, FormatWriter {
  /** Text may start with the same letters, but has no NUL. */
  @Override
  public boolean hasSignature(String start) {
    return start.startsWith("PAR1") && start.indexOf(0) >= 0;
  }

  @Override
  public void read(ReadContext context, FileContent source) throws IOException {
    Path file = source.uncompressed();
    Path copy = context.scratch().resolve("rewritten");
    ZoneId zone = context.options().spellings().zone();
    try {
      ParquetFile parquet =
          ParquetFile.open(file, TimeSettings.in(zone), () -> copy, context.monitor()::proceed);
      boolean stays = !parquet.path().startsWith(context.scratch());
      if (stays && context.pass().copyLikeLast(parquet.shape(), file, parquet.rows())) {
        return;
      }
      try (BorrowedDuckDb instance = context.borrowDuckDb()) {
        read(context, new ParquetRows(parquet, zone, instance));
      }
    } catch (UnreadableParquet e) {
      throw new FormatException(context.name(), e.getMessage(), e);
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  /** Has DuckDB copy the rows if all are sure to fit, and otherwise checks them one by one. */
  static void read(ReadContext context, ParquetRows rows) throws IOException {
    RowsReader reader = new RowsReader(context, rows);
    Binding binding = reader.bind(names -> header(context, names));
    rows.requireReadable(binding.positions);
    List<WantedColumn> wanted = context.wanted();
    for (int i = 0; i < wanted.size(); i++) {
      if (binding.positions[i] != Binding.ABSENT && wanted.get(i).column().type().isText()) {
        rows.showInZone(binding.positions[i]);
      } else if (binding.positions[i] != Binding.ABSENT
          && wanted.get(i).column().type().holdsInstants()) {
        rows.keepInstants(binding.positions[i], wanted.get(i).column().type());
      }
    }
    if (reader.needsRows(binding) && !context.pass().copy(rows, binding)) {
      reader.readRows(binding);
    }
  }

  /** The names to bind: the file's own, or the wanted ones if its columns go by position. */
  private static List<String> header(ReadContext context, List<String> names) {
    List<WantedColumn> wanted = context.wanted();
    if (wanted.isEmpty() || !goByPosition(context, names)) {
      return names;
    }
    // A list that leaves out one of the file's columns would shift all that follow it.
    if (names.size() > wanted.size()
        || !wanted.stream().skip(names.size()).allMatch(WantedColumn::optional)) {
      throw context.fault(
          "Its %s columns (%s) go by position, but columns lists %s. List them all in order, or give each its source, as {type, from: %s}."
              .formatted(names.size(), ColumnNames.list(names), wanted.size(), names.get(0)));
    }
    return wanted.stream().limit(names.size()).map(WantedColumn::sourceName).toList();
  }

  private static boolean goByPosition(ReadContext context, List<String> names) {
    if (UnnamedColumns.are(names)) {
      return context.matcher().score(names) == 0;
    } else if (context.options().headerLine().orElse(1) > 0) {
      return false;
    }
    Binding byName = context.matcher().bind(context.name(), names, Set.of());
    return IntStream.range(0, byName.positions.length)
        .anyMatch(
            i -> byName.positions[i] == Binding.ABSENT && !context.wanted().get(i).optional());
  }

  @Override
  public Written write(Job job) {
    return new Written(job.parquet(), 0);
  }
}

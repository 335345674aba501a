package dev.skep.embedded.format.orc;

import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.InterchangeEncoder;
import dev.skep.embedded.format.RunEncoder;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.ledger.entry.Run;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Writes ORC from interchange files or runs of sorted rows. That extra step lets DuckDB sort the
 * rows and split them among any number of partitions in bounded memory.
 */
final class OrcEncoder extends InterchangeEncoder implements RunEncoder {
  private static final String COMPRESS = "orc.compress";
  private static final Set<String> CODECS = Set.of("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD");

  private static final AtomicBoolean WARM = new AtomicBoolean();

  private final FormatContext context;
  private final Map<String, String> properties;

  OrcEncoder(FormatContext context, TableDefinition table) {
    super(table);
    this.context = context;
    this.properties = new HashMap<>(table.format().serdeProperties());
    properties.putAll(table.properties());
    String asked = context.session().get(HiveSettings.ORC_COMPRESSION);
    if (!asked.isEmpty()) {
      properties.putIfAbsent(COMPRESS, asked);
    }
    String codec = properties.get(COMPRESS);
    checkCodec(properties, context.position());
    // ORC holds a whole stripe on the Java heap, 64 MB by default, which a small heap lacks.
    properties.putIfAbsent("orc.stripe.size", Long.toString(32 << 20));
    if (codec == null || codec.equalsIgnoreCase("ZLIB")) {
      // Each stream of a column buffers two blocks, and ZLIB's window is only 32 KB anyway.
      properties.putIfAbsent("orc.compress.size", Long.toString(32 << 10));
    }
  }

  static void checkCodec(Map<String, String> properties, Position position) {
    String codec = properties.get(COMPRESS);
    if (codec != null && !CODECS.contains(codec.toUpperCase(Locale.ROOT))) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          COMPRESS + " is '" + codec + "'. Use ZLIB, SNAPPY, ZSTD, LZ4, LZO or NONE.");
    }
  }

  /** Loads ORC's classes in the background while the process's first ORC write is analyzed. */
  static void warmUp(TableDefinition table) {
    if (!WARM.getAndSet(true)) {
      // The write itself meets the same failure, and reports it.
      var unused =
          Helpers.start(
              () -> {
                OrcFiles.load().warmUp(table.schema().columns());
                return true;
              });
    }
  }

  @Override
  public List<Path> encode(String relation, long firstRow, List<Run> runs) {
    List<OrcFiles.Target> targets =
        runs.stream().map(run -> new OrcFiles.Target(orcOf(run.stem()), run.rows())).toList();
    var copy = new OrcFiles.Copy(relation, Optional.of(ROW), firstRow, targets, layout());
    Executor executor = context.executor();
    int width = Helpers.width(executor.memoryBytes());
    executor.withConnectionForThreads(
        duckDb -> OrcFiles.load().write(copy, width, duckDb, executor::proceed));
    return targets.stream().map(OrcFiles.Target::orc).toList();
  }

  /** Converts large files one at a time on all threads, and then the small ones in parallel. */
  @Override
  public List<StagedFile> finish(List<Draft> drafts) {
    Executor executor = context.executor();
    int width = Helpers.width(executor.memoryBytes());
    List<CopiedFile> parquet =
        drafts.stream().map(Draft::copied).filter(file -> !isOrc(file.path())).toList();
    long share = parquet.stream().mapToLong(OrcEncoder::rows).sum() / width;
    List<CopiedFile> large = parquet.stream().filter(file -> rows(file) > share).toList();
    List<CopiedFile> small = parquet.stream().filter(file -> rows(file) <= share).toList();
    executor.withConnectionForThreads(
        duckDb -> {
          for (CopiedFile file : large) {
            convert(file, width, duckDb);
          }
          Helpers.map(small, width, file -> convert(file, 1, duckDb));
        });
    return drafts.stream()
        .map(draft -> draft.staged(orcOf(draft.copied().path()), OrcFiles.EXTENSION))
        .toList();
  }

  private static long rows(CopiedFile file) {
    return file.rows().orElseThrow();
  }

  private static boolean isOrc(Path file) {
    return file.toString().endsWith(OrcFiles.EXTENSION);
  }

  private static Path orcOf(Path file) {
    return isOrc(file) ? file : Path.of(file + OrcFiles.EXTENSION);
  }

  private OrcFiles.Layout layout() {
    return new OrcFiles.Layout(
        table.schema().columns(), properties, context.executor().memoryGauge());
  }

  private Path convert(CopiedFile parquet, int threads, Connection duckDb) throws IOException {
    Path orc = orcOf(parquet.path());
    OrcFiles.Copy copy = OrcFiles.Copy.ofParquet(parquet.path(), layout(), orc);
    OrcFiles.load().write(copy, threads, duckDb, context.executor()::proceed);
    Files.delete(parquet.path());
    return orc;
  }
}

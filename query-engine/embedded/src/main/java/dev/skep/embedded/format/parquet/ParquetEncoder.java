package dev.skep.embedded.format.parquet;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.Interchange;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.tableformat.FileNote;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.formats.parquet.OldHiveParquet;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** Writes Parquet, which DuckDB does alone. */
final class ParquetEncoder implements FileEncoder {
  private static final String EXTENSION = ".parquet";

  private static final String DUCKDB_CODEC = "snappy";
  private static final String COMPRESSION = "parquet.compression";

  /** DuckDB's codecs that Hive has only from release 4. */
  private static final Set<String> NEWER_CODECS = Set.of("lz4_raw", "brotli");

  private final FormatContext context;
  private final int hiveRelease;
  private final TableDefinition table;
  private final String codec;
  private final boolean anyCodec;

  ParquetEncoder(FormatContext context, TableDefinition table) {
    this.context = context;
    this.hiveRelease = context.session().version().major();
    this.table = table;
    String setting = context.session().get(HiveSettings.PARQUET_COMPRESSION);
    String asked = table.properties().getOrDefault(COMPRESSION, setting);
    this.anyCodec = asked.isEmpty();
    String wanted = codec(asked, context.position());
    boolean tooNew = isForOldHive() && NEWER_CODECS.contains(wanted);
    this.codec = tooNew ? DUCKDB_CODEC : wanted;
    if (tooNew || asked.strip().equalsIgnoreCase("lzo")) {
      context.message(
          "%s is %s, so the files are written with SNAPPY, which every reader has."
              .formatted(COMPRESSION, asked.strip().toUpperCase(Locale.ROOT)));
    }
  }

  /** DuckDB's name for a value of {@code parquet.compression}. */
  private static String codec(String asked, Position position) {
    String name = asked.strip().toLowerCase(Locale.ROOT);
    return switch (name) {
      // DuckDB has no LZO. Each file names its own codec, so readers accept another.
      case "", "lzo" -> DUCKDB_CODEC;
      case "none" -> "uncompressed";
      case "lz4" -> "lz4_raw";
      case "snappy", "gzip", "zstd", "brotli", "uncompressed", "lz4_raw" -> name;
      default ->
          throw new HiveQlException(
              Code.UNSUPPORTED,
              position,
              "%s is '%s'. Use SNAPPY, GZIP, ZSTD, LZ4, BROTLI or UNCOMPRESSED."
                  .formatted(COMPRESSION, asked));
    };
  }

  static void checkCodec(Map<String, String> properties, Position position) {
    codec(properties.getOrDefault(COMPRESSION, ""), position);
  }

  @Override
  public String selectList() {
    return Interchange.namedColumns(table);
  }

  @Override
  public String options() {
    String options = DuckDbSql.parquetOptions(table.schema().columns());
    return codec.equals(DUCKDB_CODEC) ? options : options + ", COMPRESSION " + codec;
  }

  @Override
  public boolean copiesInterchange() {
    return true;
  }

  @Override
  public Optional<String> finishedExtension() {
    return Optional.of(EXTENSION);
  }

  @Override
  public boolean acceptsInterchangeFiles() {
    return anyCodec && !isForOldHive();
  }

  @Override
  public List<StagedFile> finish(List<Draft> drafts) {
    return drafts.stream().map(this::finish).toList();
  }

  private StagedFile finish(Draft draft) {
    Path file = draft.copied().path();
    if (isForOldHive()) {
      Path copy = file.resolveSibling(file.getFileName() + ".old-hive");
      try {
        if (OldHiveParquet.copy(file, copy, hiveRelease)) {
          Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
          // Without the note of an inserted file, readers go by its footer.
          return new StagedFile(
              file,
              draft.stem() + EXTENSION,
              draft.copied().rows(),
              FileNote.NONE.with(draft.copied().bounds()));
        }
      } catch (IOException e) {
        FileUtils.deleteQuietly(copy.toFile());
        throw FileFailure.of("Cannot write " + table.name(), e, context.position());
      }
    }
    return draft.staged(file, EXTENSION);
  }

  private boolean isForOldHive() {
    return hiveRelease < OldHiveParquet.UNNEEDED_FROM;
  }
}

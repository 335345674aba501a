package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.catalog.StagedFile;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.query.CompiledQuery;
import dev.skep.embedded.session.Settings;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes Parquet, which DuckDB does alone. */
final class ParquetEncoder implements FileEncoder {
  static final String EXTENSION = ".parquet";

  private static final String PASSING =
      "FORMAT parquet, COMPRESSION lz4_raw, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT 2048";

  private static final String DUCKDB_CODEC = "snappy";
  private static final Set<String> CODECS =
      Set.of("snappy", "gzip", "zstd", "uncompressed", "lz4_raw");

  private final TableDefinition table;
  private final String codec;

  ParquetEncoder(StatementContext context, TableDefinition table) {
    this.table = table;
    String asked = askedCodec(context, table).toLowerCase(Locale.ROOT);
    this.codec =
        switch (asked) {
          case "" -> DUCKDB_CODEC;
          case "none" -> "uncompressed";
          case "lz4" -> "lz4_raw";
          default -> asked;
        };
    if (!CODECS.contains(codec)) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          context.position(),
          "parquet.compression is '" + asked + "'. Use SNAPPY, GZIP, ZSTD, LZ4 or UNCOMPRESSED.");
    }
  }

  /** The options for a file that only Skep reads, once. */
  static String passing(int columns) {
    return PASSING + DuckDbSql.wideParquetOptions(columns);
  }

  /** Empty unless the table or the session names one. */
  static String askedCodec(StatementContext context, TableDefinition table) {
    return table
        .properties()
        .getOrDefault("parquet.compression", context.session().get(Settings.PARQUET_COMPRESSION));
  }

  static String namedColumns(TableDefinition table) {
    return IntStream.range(0, table.columns().size())
        .mapToObj(
            i ->
                "written."
                    + CompiledQuery.column(i)
                    + " AS "
                    + DuckDbSql.name(table.columns().get(i).name()))
        .collect(joining(", "));
  }

  @Override
  public String selectList() {
    return namedColumns(table);
  }

  @Override
  public String options() {
    String options = DuckDbSql.parquetOptions(table.schema().columns());
    return codec.equals(DUCKDB_CODEC) ? options : options + ", COMPRESSION " + codec;
  }

  @Override
  public boolean copiesParquet() {
    return true;
  }

  @Override
  public List<StagedFile> finish(List<Draft> drafts) {
    return drafts.stream()
        .map(
            draft ->
                new StagedFile(
                    draft.copied().path(),
                    draft.stem() + EXTENSION,
                    draft.copied().rows(),
                    FileNote.INSERTED))
        .toList();
  }
}

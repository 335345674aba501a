package dev.skep.embedded.storage;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.catalog.StagedFile;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.session.Settings;
import dev.skep.formats.Helpers;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.duckdb.DuckDBConnection;

/** Writes ORC from a passing Parquet file. */
final class OrcEncoder implements FileEncoder {
  private static final String COMPRESS = "orc.compress";
  private static final Set<String> CODECS = Set.of("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD");

  private final StatementContext context;
  private final TableDefinition table;
  private final Map<String, String> properties;

  OrcEncoder(StatementContext context, TableDefinition table) {
    this.context = context;
    this.table = table;
    this.properties = new HashMap<>(table.format().serdeProperties());
    properties.putAll(table.properties());
    String asked = context.session().get(Settings.ORC_COMPRESSION);
    if (!asked.isEmpty()) {
      properties.putIfAbsent(COMPRESS, asked);
    }
    String codec = properties.get(COMPRESS);
    if (codec != null && !CODECS.contains(codec.toUpperCase(Locale.ROOT))) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          context.position(),
          COMPRESS + " is '" + codec + "'. Use ZLIB, SNAPPY, ZSTD, LZ4, LZO or NONE.");
    }
    // ORC holds a whole stripe on the Java heap, 64 MB by default, which a small heap lacks.
    properties.putIfAbsent("orc.stripe.size", Long.toString(32 << 20));
  }

  @Override
  public String selectList() {
    return ParquetEncoder.namedColumns(table);
  }

  @Override
  public String options() {
    return ParquetEncoder.PASSING;
  }

  @Override
  public boolean copiesParquet() {
    return true;
  }

  @Override
  public List<StagedFile> finish(List<Draft> drafts) {
    Executor executor = context.executor();
    int width = FileEncoder.width(executor);
    List<StagedFile> files = new ArrayList<>();
    executor.withConnection(
        shared ->
            files.addAll(Helpers.map(drafts, width, draft -> convert(draft, shared, executor))));
    return files;
  }

  private StagedFile convert(Draft draft, DuckDBConnection shared, Executor executor)
      throws IOException {
    Path parquet = draft.copied().path();
    Path orc = Path.of(parquet + ".orc");
    try (DuckDBConnection own = (DuckDBConnection) shared.duplicate()) {
      OrcFiles.load()
          .fromParquet(
              List.of(parquet), table.schema().columns(), orc, properties, own, executor::proceed);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
    Files.delete(parquet);
    return new StagedFile(orc, draft.stem() + ".orc", draft.copied().rows(), FileNote.INSERTED);
  }
}

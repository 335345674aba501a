package dev.skep.embedded.format.avro;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.Carrier;
import dev.skep.duckdb.vector.InputChunk;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.InterchangeEncoder;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.engine.EngineException;
import dev.skep.formats.avrofile.AvroFile;
import dev.skep.formats.avrofile.AvroWriterNotes;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;

/** Writes Avro by converting interchange files, so that DuckDB sorts and splits the rows. */
final class AvroEncoder extends InterchangeEncoder {
  private static final String EXTENSION = ".avro";
  private static final String CODEC = "avro.output.codec";
  private static final String LEVEL = "avro.mapred.deflate.level";

  private final FormatContext context;
  private final Schema schema;
  private final CodecFactory codec;

  AvroEncoder(FormatContext context, TableDefinition table) {
    super(table);
    this.context = context;
    this.schema = AvroTableSchema.of(table, context.position()).record();
    this.codec =
        context.session().get(HiveSettings.COMPRESS_OUTPUT) ? codec() : CodecFactory.nullCodec();
  }

  private CodecFactory codec() {
    String name = option(CODEC).orElse("deflate");
    String level = option(LEVEL).orElse("-1");
    if (!level.matches("-1|\\d")) {
      throw new HiveQlException(
          Code.INVALID, context.position(), LEVEL + " must be 0 to 9, but is '" + level + "'.");
    }
    try {
      return name.equals("deflate")
          ? CodecFactory.deflateCodec(Integer.parseInt(level))
          : CodecFactory.fromString(name);
    } catch (AvroRuntimeException e) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          context.position(),
          CODEC + " is '" + name + "'. Use deflate, snappy, zstandard, bzip2, xz or null.");
    }
  }

  private Optional<String> option(String key) {
    return AvroFileFormat.property(table, key)
        .or(() -> Optional.ofNullable(context.session().setting(key)));
  }

  @Override
  public List<StagedFile> finish(List<Draft> drafts) {
    int width = Helpers.width(context.executor().memoryBytes());
    context
        .executor()
        .withConnection(duckDb -> Helpers.map(drafts, width, draft -> convert(draft, duckDb)));
    return drafts.stream().map(draft -> draft.staged(avroOf(draft), EXTENSION)).toList();
  }

  private static Path avroOf(Draft draft) {
    return Path.of(draft.copied().path() + EXTENSION);
  }

  /**
   * Timestamps are stored as instants in the session's zone, as Hive stores them, for the readers
   * that ignore the header. A time that the zone skips has no instant, so its file uses UTC.
   */
  private Path convert(Draft draft, Connection duckDb) throws IOException {
    try {
      write(draft, duckDb, context.session().zone());
    } catch (RecordEncoder.SkippedTime e) {
      write(draft, duckDb, ZoneId.of("UTC"));
    }
    Files.delete(draft.copied().path());
    return avroOf(draft);
  }

  private void write(Draft draft, Connection duckDb, ZoneId zone) throws IOException {
    StringJoiner query =
        new StringJoiner(
            ", ", "SELECT ", " FROM " + DuckDbSql.parquet(List.of(draft.copied().path())) + " t");
    table
        .columns()
        .forEach(
            column -> query.add(Carrier.of("t." + DuckDbSql.name(column.name()), column.type())));
    RecordEncoder records = new RecordEncoder(schema, zone, context.session().wrapsOnOverflow());
    try (DataFileWriter<Integer> file = new DataFileWriter<>(records)) {
      AvroWriterNotes.write(file, zone);
      file.setCodec(codec).create(schema, avroOf(draft).toFile());
      InputChunk.forEach(
          duckDb,
          query.toString(),
          draft.copied().rows().orElseThrow(),
          chunk -> {
            context.executor().checkpoint();
            records.open(chunk);
            for (int row = 0; row < chunk.rows(); row++) {
              file.append(row);
            }
          });
    } catch (DataFileWriter.AppendWriteException e) {
      if (e.getCause() instanceof RecordEncoder.SkippedTime skipped) {
        throw skipped;
      } else if (e.getCause() instanceof AvroFile.Refusal refusal) {
        throw new EngineException(
            EngineException.Kind.DATA,
            "%s: A row does not fit the Avro schema of %s: %s"
                .formatted(context.position(), table.name(), refusal.getMessage()),
            e);
      }
      throw new IOException(e.getMessage(), e);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}

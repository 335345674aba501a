package dev.skep.embedded.format.avro;

import dev.skep.duckdb.vector.Carrier;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.CastChecks;
import dev.skep.embedded.expression.Casts;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.LoadedFile;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.engine.EngineException;
import dev.skep.formats.avrofile.AvroFile;
import dev.skep.hiveql.HiveType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;

/**
 * Reads Avro, in ranges of blocks that DuckDB's threads share out. As in Hive, every partition is
 * read with the table's present schema.
 */
record AvroScans(FormatContext context, ScanRequest request) {
  static final long SPLIT_BYTES = 4 << 20;
  private static final int GUESSED_ROW_BYTES = 40;

  /** A column, under the names and with the type that a group of files has it in. */
  private record Stored(String name, Optional<String> alias, HiveType type) {}

  /** Decodes every record, so that a damaged file is found. */
  static long countRows(FormatContext context, LoadedFile loaded) {
    GenericDatumReader<Boolean> skipping =
        new GenericDatumReader<>() {
          @Override
          public Boolean read(Boolean unused, Decoder in) throws IOException {
            skip(getSchema(), in);
            return true;
          }
        };
    try (AvroFile<Boolean> file = new AvroFile<>(loaded.copy(), skipping)) {
      long rows = 0;
      for (; file.hasNext() && context.executor().proceed(); rows++) {
        file.next();
      }
      context.executor().checkpoint();
      return rows;
    } catch (EngineException stopped) {
      throw stopped;
    } catch (IOException | RuntimeException e) {
      throw FileFailure.ofContent(
          loaded.source(), new IOException(AvroFile.explain(e), e), context.position());
    }
  }

  List<FileScan> of(List<ScannedFile> files) {
    // Snappy starts with Avro's codecs and needs a context class loader, which DuckDB's threads
    // lack.
    CodecFactory unused = CodecFactory.nullCodec();
    TableDefinition table = request.table();
    if (AvroFileFormat.schemaSourceOf(table).isPresent()) {
      List<Schema.Field> fields =
          AvroTableSchema.of(table, request.position()).record().getFields();
      return List.of(scan(new FieldMatcher(fields, false), files));
    }
    Map<List<Stored>, List<ScannedFile>> groups = new LinkedHashMap<>();
    for (ScannedFile file : files) {
      List<Stored> columns =
          table.columns().stream().map(column -> stored(column, file.file())).toList();
      groups.computeIfAbsent(columns, key -> new ArrayList<>()).add(file);
    }
    List<Schema.Field> former =
        AvroFileFormat.schemaPropertyOf(table)
            .map(source -> AvroTableSchema.parse(source, table, request.position()).getFields())
            .orElse(List.of());
    List<FileScan> scans = new ArrayList<>();
    groups.forEach(
        (columns, alike) -> {
          List<Schema.Field> fields = columns.stream().map(each -> field(each, former)).toList();
          scans.add(scan(new FieldMatcher(fields, true), alike));
        });
    return scans;
  }

  /** Follows a column that ALTER TABLE has renamed or retyped since the file was added. */
  private Stored stored(TableColumn now, DataFile file) {
    FileLayout layout = file.layout();
    TableColumn then = layout.find(now).orElse(now);
    boolean nameWasAnothers =
        layout.columns().stream()
            .filter(old -> old.id() != now.id() && old.name().equals(now.name()))
            .anyMatch(old -> request.table().layout().find(old).isPresent());
    boolean asWritten =
        file.note().inserted() && !then.type().isComplex() && !now.type().isComplex();
    HiveType type = asWritten ? then.type() : now.type();
    if (then.name().equals(now.name())) {
      return new Stored(
          nameWasAnothers ? "_added_" + now.id() : now.name(), Optional.empty(), type);
    }
    return new Stored(
        then.name(), nameWasAnothers ? Optional.empty() : Optional.of(now.name()), type);
  }

  /** The schema that a table had before SET FILEFORMAT still gives its aliases and defaults. */
  private Schema.Field field(Stored column, List<Schema.Field> former) {
    for (Schema.Field given : former) {
      boolean named =
          Stream.concat(Stream.of(given.name()), given.aliases().stream())
              .anyMatch(column.name()::equalsIgnoreCase);
      boolean comparable =
          !column.type().isComplex() || SchemaColumns.type(given.schema()).equals(column.type());
      if (named && comparable) {
        return given;
      }
    }
    Schema.Field field = AvroTableSchema.field(column.name(), column.type(), request.position());
    column.alias().ifPresent(field::addAlias);
    return field;
  }

  private FileScan scan(FieldMatcher row, List<ScannedFile> files) {
    List<Integer> used = request.used().stream().map(request.table().columns()::indexOf).toList();
    List<HiveType> types =
        used.stream().map(index -> SchemaColumns.type(row.fields().get(index).schema())).toList();
    AvroBatches.Plan plan = new AvroBatches.Plan(row, used, types, TimeRules.of(context.session()));
    List<JavaScan.Split> splits = new ArrayList<>();
    long rows = 0;
    for (int index = 0; index < files.size(); index++) {
      ScannedFile scanned = files.get(index);
      rows += scanned.file().rows().orElse(scanned.file().bytes() / GUESSED_ROW_BYTES);
      for (long next = 0; next < scanned.file().bytes(); next += SPLIT_BYTES) {
        long start = next;
        splits.add(
            new JavaScan.Split(
                index, () -> new AvroBatches(plan, scanned, start, start + SPLIT_BYTES)));
      }
    }
    List<String> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      values.add(
          converted(
              Carrier.restore(JavaScan.column(i), types.get(i)),
              types.get(i),
              request.used().get(i)));
    }
    JavaScan scan = JavaScan.open(types, splits, rows, context.executor()::proceed);
    return new FileScan(context.register(request, scan), values, files);
  }

  private String converted(String sql, HiveType from, TableColumn to) {
    return !from.equals(to.type())
            && CastChecks.mayOverflow(from, to.type())
            && !context.session().wrapsOnOverflow()
        ? new CastChecks(to.name()).sql(sql, from, to.type())
        : Casts.sql(sql, from, to.type());
  }
}

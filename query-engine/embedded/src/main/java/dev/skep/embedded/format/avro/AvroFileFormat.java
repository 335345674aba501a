package dev.skep.embedded.format.avro;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileEnds;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.format.LoadedFile;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.format.SchemaSource;
import dev.skep.engine.LocatedTable;
import dev.skep.formats.avrofile.AvroFile;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code STORED AS AVRO}. This class loads none of Avro's own until a table needs them. */
public final class AvroFileFormat implements FileFormat {
  private static final String SERDE = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
  private static final FormatNames NAMES =
      new FormatNames(
          new StorageFormat("AVRO", SERDE, Map.of()),
          Map.of("avro", SERDE, "avrofile", SERDE),
          "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
          "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat",
          Set.of("AvroContainerInputFormat", "AvroSerDe"),
          "avro.output.");

  /** A table's property, or else its SerDe's. As in Hive, {@code none} is no value. */
  static Optional<String> property(TableDefinition table, String key) {
    return Optional.ofNullable(table.properties().get(key))
        .or(() -> Optional.ofNullable(table.format().serdeProperties().get(key)))
        .filter(value -> !value.equals("none"));
  }

  /** Empty if the table has only its column list, or has been given another format since. */
  static Optional<SchemaSource> schemaSourceOf(TableDefinition table) {
    return table.format().fileType().equals(NAMES.fileType())
        ? schemaPropertyOf(table)
        : Optional.empty();
  }

  static Optional<SchemaSource> schemaPropertyOf(TableDefinition table) {
    String literal = "avro.schema.literal";
    String url = "avro.schema.url";
    return property(table, literal)
        .map(text -> new SchemaSource(literal, text, false))
        .or(() -> property(table, url).map(location -> new SchemaSource(url, location, true)));
  }

  @Override
  public FormatNames names() {
    return NAMES;
  }

  @Override
  public boolean isSelfDescribing() {
    return true;
  }

  @Override
  public boolean keepsFieldCase() {
    return false;
  }

  @Override
  public boolean isReadInJava() {
    return true;
  }

  @Override
  public ColumnMatching columnMatching(StorageFormat format) {
    return ColumnMatching.BY_NAME;
  }

  @Override
  public HiveType storedType(StorageFormat format, HiveType declared) {
    return widened(declared);
  }

  /** Avro's smallest integer has 32 bits. */
  static HiveType widened(HiveType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(widened(array.element()));
    } else if (type instanceof MapType map) {
      return new MapType(map.key(), widened(map.value()));
    } else if (type instanceof StructType struct) {
      List<Column> fields =
          struct.fields().stream()
              .map(field -> new Column(field.name(), widened(field.type())))
              .toList();
      return fields.equals(struct.fields()) ? struct : new StructType(fields);
    }
    return type == Primitive.TINYINT || type == Primitive.SMALLINT ? Primitive.INT : type;
  }

  @Override
  public Optional<SchemaSource> schemaSource(TableDefinition table) {
    return schemaSourceOf(table);
  }

  @Override
  public Optional<SchemaSource> schemaProperty(TableDefinition table) {
    return schemaPropertyOf(table);
  }

  @Override
  public List<TableColumn> columns(TableDefinition table, Position position) {
    AvroTableSchema schema = AvroTableSchema.of(table, position);
    return schema.isGiven() ? SchemaColumns.of(schema.record(), position) : table.columns();
  }

  @Override
  public LocatedTable.Layout layout(TableDefinition table) {
    return new LocatedTable.Layout(LocatedTable.Format.OTHER, Optional.empty(), 0);
  }

  @Override
  public boolean hasSignature(FileEnds ends) {
    return ends.head().equals(AvroFile.SIGNATURE);
  }

  @Override
  public long countRows(FormatContext context, TableDefinition table, LoadedFile file) {
    return AvroScans.countRows(context, file);
  }

  @Override
  public List<FileScan> scan(FormatContext context, ScanRequest request, List<ScannedFile> files) {
    return new AvroScans(context, request).of(files);
  }

  @Override
  public FileEncoder encoder(FormatContext context, TableDefinition table) {
    return new AvroEncoder(context, table);
  }

  @Override
  public Optional<TableColumn> misread(FileLayout before, List<TableColumn> after) {
    return after.stream()
        .flatMap(now -> before.find(now).filter(was -> !was.name().equals(now.name())).stream())
        .findFirst();
  }

  @Override
  public Optional<String> loss(FormatContext context, FileCopy file) throws IOException {
    return file.original().file().note().inserted() && schemaSourceOf(file.table()).isEmpty()
        ? ColumnLoss.ofOwnFile(file)
        : AvroLoss.of(context, file);
  }
}

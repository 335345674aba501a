package dev.skep.embedded.format.text;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.sql.PlainShape;
import dev.skep.duckdb.vector.ColumnBuffer;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.duckdb.vector.TextReader;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.expression.Casts;
import dev.skep.embedded.expression.InstantCasts;
import dev.skep.embedded.expression.text.NumberReaders;
import dev.skep.embedded.format.DerivedColumn;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * Reads text with Hive's schema on read. Java finds the fields and reads the numbers and times, and
 * SQL converts the rest. DuckDB's own reader drops blank lines and fails on bytes that are not
 * UTF-8.
 */
record TextScans(FormatContext context, ScanRequest request) {
  /** Files that one scan can read. */
  private record Group(StorageFormat format, List<TableColumn> columns) {}

  /** A used column's place in a line, and the type that it is parsed as. */
  record Field(int index, HiveType type) {
    /** The type in which Java hands the field to DuckDB. */
    HiveType carried() {
      return ColumnBuffer.isNumber(type) || type instanceof DecimalType ? type : Primitive.STRING;
    }

    TextReader reader() {
      return carried() == Primitive.STRING
          ? (bytes, from, to, result) -> result.addText(bytes, from, to)
          : NumberReaders.of(type, false);
    }
  }

  List<FileScan> of(List<ScannedFile> files) throws IOException {
    List<FileScan> scans = new ArrayList<>();
    for (var group :
        files.stream().collect(groupingBy(this::group, LinkedHashMap::new, toList())).entrySet()) {
      scans.add(scan(group.getKey(), group.getValue()));
    }
    return scans;
  }

  /** Whether the reader of these files can make the request's derived columns. */
  boolean canDerive(List<ScannedFile> files) {
    return files.stream().map(this::group).distinct().allMatch(this::canDerive);
  }

  private boolean canDerive(Group group) {
    List<TableColumn> columns = group.columns();
    return PlainRows.canRead(format(group.format()))
        && request.derived().stream()
            .map(this::indexOf)
            .allMatch(i -> i < columns.size() && columns.get(i).type() == Primitive.STRING);
  }

  private int indexOf(DerivedColumn column) {
    List<String> names = request.table().columns().stream().map(TableColumn::name).toList();
    return names.indexOf(column.source());
  }

  /**
   * A reader for each field. Derived columns come last, and those of one kind and source share a
   * parse.
   */
  private List<TextReader> readers(List<Field> fields) {
    List<DerivedColumn> derived = request.derived();
    List<TextReader> readers = new ArrayList<>();
    fields.subList(0, fields.size() - derived.size()).forEach(field -> readers.add(field.reader()));
    Map<List<Object>, Iterator<TextReader>> shared = new HashMap<>();
    derived.stream()
        .collect(groupingBy(TextScans::kindOf, mapping(DerivedColumn::value, toList())))
        .forEach((kind, values) -> shared.put(kind, values.get(0).readers(values).iterator()));
    derived.forEach(
        column -> readers.add(Objects.requireNonNull(shared.get(kindOf(column))).next()));
    return readers;
  }

  private static List<Object> kindOf(DerivedColumn column) {
    return List.of(column.source(), column.value().getClass());
  }

  private Group group(ScannedFile scanned) {
    FileLayout layout = scanned.layoutOnRead(request.table());
    return new Group(layout.format(), layout.columns());
  }

  private FileScan scan(Group group, List<ScannedFile> files) throws IOException {
    LineFormat format = format(group.format());
    boolean plain = PlainRows.canRead(format);
    InstantCasts casts = new InstantCasts(context.session().zone(), context.executor());
    List<Field> fields = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (TableColumn column : request.used()) {
      int index = request.table().columns().indexOf(column);
      if (index >= group.columns().size()) {
        values.add(FileScan.missing(column.type()));
        continue;
      }
      HiveType declared = group.columns().get(index).type();
      HiveType type = declared.isComplex() || column.type().isComplex() ? column.type() : declared;
      if (type.holdsInstants() && !format.timestampFormats().isEmpty()) {
        throw format.invalid(
            "Its timestamp.formats cannot be used for the "
                + type
                + " "
                + column.name()
                + ". Declare that column STRING");
      }
      HiveType meant = type;
      type = InstantCasts.asText(type);
      Field field = new Field(index, type);
      String value = JavaScan.column(fields.size());
      if (type.isComplex()) {
        value =
            plain
                ? split(value, type, 1, format)
                : PlainShape.parse(value, type, leaf -> "VARCHAR");
      }
      if (field.carried() == Primitive.STRING) {
        value = PlainShape.restore(value, type, Casts::fromTextField);
      }
      values.add(casts.sql(casts.sql(value, type, meant), meant, column.type()));
      fields.add(field);
    }
    for (DerivedColumn column : request.derived()) {
      values.add(JavaScan.column(fields.size()));
      fields.add(new Field(indexOf(column), column.value().type()));
    }
    boolean asHive = context.session().wrapsOnOverflow();
    Supplier<RowDecoder> decoders =
        () ->
            plain
                ? new PlainRows(format, fields, readers(fields))
                : new SerdeRows(format, group.columns(), fields, asHive);
    List<HiveType> types = fields.stream().map(Field::carried).toList();
    JavaScan scan = TextBatches.scan(files, format, decoders, types, context.executor());
    return new FileScan(context.register(request, scan), values, files);
  }

  /** Splits a field into its {@link PlainShape}, as {@link DelimitedDecoder} does in Java. */
  private static String split(String text, HiveType type, int level, LineFormat format) {
    if (!type.isComplex()) {
      return text;
    }
    String parts = "string_split(" + text + ", " + separator(format, level) + ")";
    String items = "CASE WHEN " + text + " = '' THEN [] ELSE " + parts + " END";
    if (type instanceof ArrayType array) {
      String element = part("e", array.element(), level + 1, format);
      return "list_transform(" + items + ", lambda e: " + element + ")";
    } else if (type instanceof MapType map) {
      String at = "nullif(strpos(e, " + separator(format, level + 1) + "), 0)";
      return "list_transform(%s, lambda e: {f0: %s, f1: %s})"
          .formatted(
              items,
              part("coalesce(left(e, " + at + " - 1), e)", map.key(), level + 2, format),
              part("substr(e, " + at + " + 1)", map.value(), level + 2, format));
    }
    List<Column> members = ((StructType) type).fields();
    StringJoiner struct = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < members.size(); i++) {
      String member = parts + "[" + (i + 1) + "]";
      struct.add(
          PlainShape.field(i) + ": " + part(member, members.get(i).type(), level + 1, format));
    }
    return "CASE WHEN " + text + " IS NOT NULL THEN " + struct + " END";
  }

  private static String part(String text, HiveType type, int level, LineFormat format) {
    String value = "nullif(" + text + ", " + DuckDbSql.string(format.nullText()) + ")";
    return split(value, type, level, format);
  }

  private static String separator(LineFormat format, int level) {
    return DuckDbSql.string(Character.toString(format.separator(level)));
  }

  private LineFormat format(StorageFormat format) {
    return new LineFormat(format, request.table().properties(), request.position());
  }
}

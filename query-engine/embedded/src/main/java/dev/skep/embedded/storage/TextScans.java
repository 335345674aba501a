package dev.skep.embedded.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.catalog.DataFile;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.StorageFormat.FileType;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.expression.Casts;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.JavaScan;
import dev.skep.formats.duckdb.PlainShape;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.StructType;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Reads text with Hive's schema on read. Regular delimited files go to DuckDB's own reader, and all
 * others through a {@link LineDecoder}; both give fields as text, which the same SQL then converts.
 */
final class TextScans {
  /** Files that are read alike. DuckDB reads them unless {@code ends} is irregular. */
  private record Group(
      StorageFormat format, List<TableColumn> columns, LineEnds ends, boolean gzip) {}

  /** A used column's place in a line, and the type that it is parsed as. */
  record Field(int index, HiveType type) {}

  /** What a session has learnt of files that the catalog has no note on. */
  private static final class Surveyed {
    private record Version(Path path, long bytes, FileTime modified) {}

    private final Map<Version, LineEnds> known = new HashMap<>();
  }

  private final StatementContext context;
  private final ScanRequest request;

  TextScans(StatementContext context, ScanRequest request) {
    this.context = context;
    this.request = request;
  }

  List<FileScan> of(List<ScannedFile> files) throws IOException {
    Map<Group, List<ScannedFile>> groups = new LinkedHashMap<>();
    for (ScannedFile file : files) {
      groups.computeIfAbsent(group(file), key -> new ArrayList<>()).add(file);
    }
    List<FileScan> scans = new ArrayList<>();
    for (var group : groups.entrySet()) {
      scans.add(scan(group.getKey(), group.getValue()));
    }
    return scans;
  }

  /** As in Hive, a partition keeps the format and columns that it was created with. */
  private Group group(ScannedFile scanned) throws IOException {
    DataFile file = scanned.file();
    boolean partitioned = !request.table().partitionColumns().isEmpty();
    FileLayout layout = partitioned ? scanned.partitionLayout() : request.table().layout();
    if (layout.format().fileType() != FileType.TEXTFILE) {
      layout = file.layout();
    }
    List<TableColumn> written = file.layout().columns();
    // Rows appended since ADD COLUMNS keep their new values, which Hive would hide.
    List<TableColumn> columns =
        partitioned && written.size() > layout.columns().size() ? written : layout.columns();
    Codec codec = Codec.ofFile(file.path().toString()).orElse(null);
    LineEnds ends = LineEnds.IRREGULAR;
    if ((codec == null || codec == Codec.GZIP) && duckDbCanSplit(format(layout.format()))) {
      Optional<LineEnds> noted = FileNote.lineEnds(file);
      ends = noted.isPresent() || codec != null ? noted.orElse(ends) : survey(file);
    }
    return new Group(layout.format(), columns, ends, codec != null && ends != LineEnds.IRREGULAR);
  }

  private static boolean duckDbCanSplit(TextFormat format) {
    return format.serde() == TextFormat.Serde.DELIMITED
        && format.escape().isEmpty()
        && format.footerLines() == 0
        && !format.lastColumnTakesRest()
        && format.timestampFormats().isEmpty()
        && format.encoding().equals(UTF_8)
        && IntStream.range(0, 3)
            .map(format::separator)
            .allMatch(b -> b > 0 && b != '\n' && b != '\r')
        && format.nullText().indexOf(format.separator(0)) < 0;
  }

  private LineEnds survey(DataFile file) throws IOException {
    var known = context.perSession(Surveyed.class, Surveyed::new).known;
    var version =
        new Surveyed.Version(file.path(), file.bytes(), Files.getLastModifiedTime(file.path()));
    LineEnds ends = known.get(version);
    if (ends == null) {
      try (FileChannel in = FileChannel.open(file.path())) {
        ends = TextSurvey.of(in, null, context.executor()).lineEnds();
      }
      known.put(version, ends);
    }
    return ends;
  }

  private FileScan scan(Group group, List<ScannedFile> files) throws IOException {
    TextFormat format = format(group.format());
    boolean inJava = group.ends() == LineEnds.IRREGULAR;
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
      String text = JavaScan.column(inJava ? fields.size() : index);
      if (type.isComplex()) {
        text =
            inJava ? PlainShape.parse(text, type, leaf -> "VARCHAR") : split(text, type, 1, format);
      }
      String value = PlainShape.restore(text, type, Casts::fromTextField);
      values.add(type.equals(column.type()) ? value : Casts.sql(value, type, column.type()));
      fields.add(new Field(index, type));
    }
    String from =
        inJava
            ? OpenScans.use(
                context,
                TextBatches.scan(files, format, group.columns(), fields, context.executor()))
            : readCsv(group, format, files);
    return new FileScan(from, values, files);
  }

  private static String readCsv(Group group, TextFormat format, List<ScannedFile> files) {
    return """
        read_csv(%s, columns = {%s}, delim = %s, nullstr = %s, new_line = '%s', skip = %s, \
        compression = '%s', auto_detect = false, header = false, quote = '', escape = '', \
        null_padding = true, strict_mode = false, hive_partitioning = false)\
        """
        .formatted(
            DuckDbSql.files(ScannedFile.paths(files)),
            IntStream.range(0, group.columns().size())
                .mapToObj(index -> JavaScan.column(index) + ": 'VARCHAR'")
                .collect(joining(", ")),
            separator(format, 0),
            DuckDbSql.string(format.nullText()),
            group.ends() == LineEnds.CRLF ? "\\r\\n" : "\\n",
            format.headerLines(),
            group.gzip() ? "gzip" : "none");
  }

  /** Splits a field into its {@link PlainShape}, as {@link DelimitedDecoder} does in Java. */
  private static String split(String text, HiveType type, int level, TextFormat format) {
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

  private static String part(String text, HiveType type, int level, TextFormat format) {
    String value = "nullif(" + text + ", " + DuckDbSql.string(format.nullText()) + ")";
    return split(value, type, level, format);
  }

  private static String separator(TextFormat format, int level) {
    return DuckDbSql.string(Character.toString(format.separator(level)));
  }

  private TextFormat format(StorageFormat format) {
    return new TextFormat(format, request.table().properties(), request.position());
  }
}

package dev.skep.embedded.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.expression.CastChecks;
import dev.skep.embedded.expression.InstantCasts;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.RemoteReads;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.formats.UnnamedColumns;
import dev.skep.formats.parquet.ParquetColumn;
import dev.skep.formats.parquet.ParquetExcerpt;
import dev.skep.formats.parquet.ParquetFile;
import dev.skep.formats.parquet.ParquetNanoseconds;
import dev.skep.formats.parquet.TimeSettings;
import dev.skep.formats.parquet.UnreadableParquet;
import dev.skep.formats.remote.RemoteFile;
import dev.skep.formats.remote.Requests;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.pruning.ValueRanges;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet by column name, in any letter case. A renamed column is found under the name that
 * it had when the file was written, and one that the file lacks is NULL.
 */
record ParquetScans(FormatContext context, ScanRequest request) {
  private static final String SKIP_CONVERSION = "hive.parquet.timestamp.skip.conversion";
  private static final String GREGORIAN_DEFAULT = "hive.parquet.date.proleptic.gregorian.default";

  /**
   * Files that one scan can read. The shape is null for Skep's own files, which have exactly their
   * layout's columns.
   */
  private record Group(FileLayout layout, @Nullable Record shape) {}

  List<FileScan> of(List<ScannedFile> planned) throws IOException {
    List<ScannedFile> files =
        planned.stream().anyMatch(ScannedFile::isRemote) ? excerpts(planned) : planned;
    TimeSettings settings = timeSettings();
    IdentityHashMap<ScannedFile, ParquetFile> foreign = new IdentityHashMap<>();
    Map<Group, List<ScannedFile>> groups = new LinkedHashMap<>();
    for (ScannedFile scanned : files) {
      Record shape = null;
      if (!scanned.file().note().inserted()) {
        ParquetFile opened = open(scanned, settings);
        foreign.put(scanned, opened);
        shape = opened.shape();
      }
      Group group = new Group(scanned.file().layout(), shape);
      groups.computeIfAbsent(group, key -> new ArrayList<>()).add(scanned);
    }
    List<FileScan> scans = new ArrayList<>();
    for (List<ScannedFile> alike : groups.values()) {
      boolean own = alike.get(0).file().note().inserted();
      scans.add(
          own ? ownScan(alike) : foreignScan(alike, alike.stream().map(foreign::get).toList()));
    }
    return scans;
  }

  private TimeSettings timeSettings() {
    return new TimeSettings(
        context.session().zone(),
        "false".equalsIgnoreCase(context.session().setting(SKIP_CONVERSION)),
        "true".equalsIgnoreCase(context.session().setting(GREGORIAN_DEFAULT)));
  }

  /** What reading another program's file as the table would lose. */
  Optional<String> loss(ScannedFile scanned) throws IOException {
    ParquetFile file = open(scanned.at(scanned.file()::localFile), timeSettings());
    List<ParquetColumn> columns = context.executor().query(file.describe(), file::columns);
    List<Column> stored = columns.stream().map(ParquetColumn::column).toList();
    Map<Integer, TableColumn> readers = new HashMap<>();
    request
        .table()
        .columns()
        .forEach(column -> readers.put(place(column, stored, scanned.file().layout()), column));
    for (int i = 0; i < columns.size(); i++) {
      Optional<TableColumn> reader = Optional.ofNullable(readers.get(i));
      ParquetColumn column =
          reader.isEmpty() ? columns.get(i) : columns.get(i).withInstantsOf(reader.get().type());
      Optional<String> loss = ColumnLoss.of(column.column(), reader);
      if (loss.isPresent()) {
        return loss;
      } else if (column.hasInstants() && !column.column().type().holdsInstants()) {
        return Optional.of(ColumnLoss.instants(column.column().name()));
      }
    }
    Optional<String> finer =
        ParquetNanoseconds.query(file, columns, context.newCopyPath(), context.executor()::proceed);
    return finer
        .filter(query -> context.executor().query(query, ResultSet::next))
        .map(query -> ColumnLoss.NANOSECONDS);
  }

  /** Fetches the used columns of the remote files. DuckDB cannot be made to wait for a file. */
  private List<ScannedFile> excerpts(List<ScannedFile> files) throws IOException {
    RemoteReads reads = context.remoteReads();
    List<IOSupplier<ScannedFile>> fetches = new ArrayList<>();
    for (ScannedFile scanned : files) {
      RemoteFile remote = reads.open(scanned.file()).orElse(null);
      if (remote == null) {
        fetches.add(() -> scanned);
      } else {
        Path copy = reads.newCopy(scanned.file());
        fetches.add(() -> excerpt(scanned, remote, copy));
      }
    }
    return Requests.map(fetches, IOSupplier::get);
  }

  private ScannedFile excerpt(ScannedFile scanned, RemoteFile remote, Path copy)
      throws IOException {
    try {
      ParquetExcerpt.write(remote, copy, names -> places(names, scanned.file()));
      return scanned.at(() -> copy);
    } catch (UnreadableParquet e) {
      throw FileFailure.ofContent(scanned.file().location(), e, request.position());
    }
  }

  /** Where the used columns are among a file's, whose types do not matter for that. */
  private Map<Integer, ParquetExcerpt.Wanted> places(List<String> names, DataFile file) {
    List<Column> stored =
        file.note().inserted()
            ? file.layout().columns().stream().map(TableColumn::column).toList()
            : names.stream().map(name -> new Column(name, Primitive.STRING)).toList();
    Map<Integer, ParquetExcerpt.Wanted> places = new HashMap<>();
    for (TableColumn column : request.used()) {
      ValueRanges ranges = request.ranges().getOrDefault(column.name(), ValueRanges.ALL);
      places.put(
          place(column, stored, file.layout()), new ParquetExcerpt.Wanted(column.type(), ranges));
    }
    return places;
  }

  private ParquetFile open(ScannedFile scanned, TimeSettings settings) throws IOException {
    context.executor().checkpoint();
    try {
      return ParquetFile.open(
          scanned.path(), settings, context::newCopyPath, context.executor()::proceed);
    } catch (UnreadableParquet e) {
      throw FileFailure.ofContent(scanned.file().location(), e, request.position());
    }
  }

  private FileScan ownScan(List<ScannedFile> files) {
    List<Column> stored =
        files.get(0).file().layout().columns().stream().map(TableColumn::column).toList();
    return scan(from(ScannedFile.paths(files), files, stored.size()), stored, files);
  }

  private FileScan foreignScan(List<ScannedFile> files, List<ParquetFile> opened) {
    ParquetFile first = opened.get(0);
    List<ParquetColumn> columns =
        new ArrayList<>(context.executor().query(first.describe(), first::columns));
    List<Column> described = columns.stream().map(ParquetColumn::column).toList();
    for (TableColumn column : request.used()) {
      int index = place(column, described, files.get(0).file().layout());
      if (index >= 0 && column.type().holdsInstants()) {
        columns.set(index, columns.get(index).withInstantsOf(column.type()));
      }
    }
    List<Column> stored = columns.stream().map(ParquetColumn::column).toList();
    StringJoiner values = new StringJoiner(", ").add("file_index");
    if (request.numbersRows()) {
      values.add("file_row_number");
    }
    request.used().stream()
        .mapToInt(column -> place(column, stored, files.get(0).file().layout()))
        .filter(index -> index >= 0)
        .distinct()
        .forEach(
            index -> {
              requireReadable(columns.get(index), files.get(0).file());
              String name = JavaScan.column(index);
              values.add(columns.get(index).sql(name, context.session().zone()) + " AS " + name);
            });
    String from = from(opened.stream().map(ParquetFile::path).toList(), files, stored.size());
    return scan("(SELECT " + values + " FROM " + from + ")", stored, files);
  }

  private void requireReadable(ParquetColumn column, DataFile file) {
    try {
      column.requireReadable();
    } catch (UnreadableParquet e) {
      throw FileFailure.ofContent(file.location(), e, request.position());
    }
  }

  /** The files' columns get aliases, so that none of them can hide file_index. */
  private static String from(List<Path> paths, List<ScannedFile> files, int columns) {
    String aliases = IntStream.range(0, columns).mapToObj(JavaScan::column).collect(joining(", "));
    OptionalLong rows =
        files.size() > 1 && files.stream().allMatch(each -> each.file().rows().isPresent())
            ? OptionalLong.of(
                files.stream().mapToLong(each -> each.file().rows().orElseThrow()).sum())
            : OptionalLong.empty();
    return DuckDbSql.parquet(paths, rows) + " AS files(" + aliases + ")";
  }

  private FileScan scan(String from, List<Column> stored, List<ScannedFile> files) {
    DataFile first = files.get(0).file();
    List<String> values = new ArrayList<>();
    for (TableColumn column : request.used()) {
      int index = place(column, stored, first.layout());
      if (index < 0) {
        values.add(FileScan.missing(column.type()));
        continue;
      }
      HiveType type = stored.get(index).type();
      if (!fits(type, column.type())) {
        throw new HiveQlException(
            Code.TYPE_MISMATCH,
            request.position(),
            "The column %s of %s is %s, but is %s in %s. Change the column's type to match."
                .formatted(
                    column.name(), request.table().name(), column.type(), type, first.location()));
      }
      String value = JavaScan.column(index);
      if (type.isFloating()) {
        // Keeps filters out of the scan, where a Bloom filter would find no -0.0 for x = 0.
        value = "(" + value + " * 1::" + DuckDbSql.type(type) + ")";
      }
      values.add(convert(value, type, column.type(), column.name()));
    }
    return new FileScan(from, values, files);
  }

  private int place(TableColumn column, List<Column> stored, FileLayout layout) {
    if (Boolean.parseBoolean(request.table().properties().get("parquet.column.index.access"))
        || hasNoNames(stored, layout)) {
      int index = request.table().columns().indexOf(column);
      return index < stored.size() ? index : -1;
    }
    int earlier = layout.find(column).map(then -> indexOf(then.name(), stored)).orElse(-1);
    boolean nameWasAnothers =
        layout.columns().stream()
            .filter(then -> then.name().equals(column.name()))
            .anyMatch(then -> request.table().layout().find(then).isPresent());
    return earlier >= 0 || nameWasAnothers ? earlier : indexOf(column.name(), stored);
  }

  /** Whether the file has only generated column names, for which Hive would read only NULLs. */
  private boolean hasNoNames(List<Column> stored, FileLayout layout) {
    return UnnamedColumns.are(stored.stream().map(Column::name).toList())
        && Stream.concat(layout.columns().stream(), request.table().columns().stream())
            .allMatch(column -> indexOf(column.name(), stored) < 0);
  }

  private static int indexOf(String name, List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean fits(HiveType from, HiveType to) {
    if (from instanceof ArrayType left && to instanceof ArrayType right) {
      return fits(left.element(), right.element());
    } else if (from instanceof MapType left && to instanceof MapType right) {
      return fits(left.key(), right.key()) && fits(left.value(), right.value());
    } else if (from instanceof StructType left && to instanceof StructType right) {
      for (Column field : right.fields()) {
        int index = indexOf(field.name(), left.fields());
        if (index >= 0 && !fits(left.fields().get(index).type(), field.type())) {
          return false;
        }
      }
      return true;
    }
    boolean sameKind = (from.isNumeric() && to.isNumeric()) || (isTime(from) && isTime(to));
    boolean converts = from.equals(to) || sameKind || from.isText() || to.isText();
    return converts && !from.isComplex() && !to.isComplex();
  }

  private static boolean isTime(HiveType type) {
    return type == Primitive.DATE || type == Primitive.TIMESTAMP;
  }

  private String convert(String sql, HiveType from, HiveType to, String column) {
    if (from.equals(to)) {
      return sql;
    } else if (from instanceof ArrayType left && to instanceof ArrayType right) {
      return "list_transform(%s, lambda e: %s)"
          .formatted(sql, convert("e", left.element(), right.element(), column));
    } else if (from instanceof MapType left && to instanceof MapType right) {
      return "map_from_entries(list_transform(map_entries(%s), lambda e: {'key': %s, 'value': %s}))"
          .formatted(
              sql,
              convert("(e).key", left.key(), right.key(), column),
              convert("(e).value", left.value(), right.value(), column));
    } else if (from instanceof StructType left && to instanceof StructType right) {
      StringJoiner fields = new StringJoiner(", ", "{", "}");
      for (Column field : right.fields()) {
        int index = indexOf(field.name(), left.fields());
        String value = FileScan.missing(field.type());
        if (index >= 0) {
          Column stored = left.fields().get(index);
          String member = "(" + sql + ")." + DuckDbSql.name(stored.name());
          value = convert(member, stored.type(), field.type(), column);
        }
        fields.add(DuckDbSql.name(field.name()) + ": " + value);
      }
      return "CASE WHEN " + sql + " IS NOT NULL THEN " + fields + " END";
    }
    return CastChecks.mayOverflow(from, to) && !context.session().wrapsOnOverflow()
        ? new CastChecks(column).sql(sql, from, to)
        : new InstantCasts(context.session().zone(), context.executor()).sql(sql, from, to);
  }
}

package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.catalog.DataFile;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.CastChecks;
import dev.skep.embedded.expression.Casts;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.JavaScan;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.HiveType.StructType;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet by column name, in any letter case. A renamed column is found under the name that
 * it had when the file was written, and one that the file lacks is NULL.
 */
final class ParquetScans {
  private static final String FIRST_GREGORIAN_DAY = "DATE '1582-10-15'";

  /** Files that are read alike. Without a footer they have exactly the columns of their layout. */
  private record Group(FileLayout layout, ParquetFooters.@Nullable Footer footer) {}

  private final StatementContext context;
  private final ScanRequest request;

  ParquetScans(StatementContext context, ScanRequest request) {
    this.context = context;
    this.request = request;
  }

  static long countRows(Executor executor, Path file) {
    return executor.query(
        "SELECT count(*) FROM " + DuckDbSql.parquet(List.of(file)),
        row -> row.next() ? row.getLong(1) : 0);
  }

  List<FileScan> of(List<ScannedFile> files) {
    List<ScannedFile> foreign = files.stream().filter(f -> !FileNote.isInserted(f.file())).toList();
    Map<String, ParquetFooters.Footer> footers =
        foreign.isEmpty() ? Map.of() : new ParquetFooters(context).read(ScannedFile.paths(foreign));
    Map<Group, List<ScannedFile>> groups = new LinkedHashMap<>();
    for (ScannedFile scanned : files) {
      DataFile file = scanned.file();
      Group group = new Group(file.layout(), footers.get(file.path().toAbsolutePath().toString()));
      groups.computeIfAbsent(group, key -> new ArrayList<>()).add(scanned);
    }
    List<FileScan> scans = new ArrayList<>();
    groups.forEach((group, alike) -> scans.add(scan(group, alike)));
    return scans;
  }

  private FileScan scan(Group group, List<ScannedFile> files) {
    List<Column> stored =
        group.footer() != null
            ? group.footer().columns()
            : group.layout().columns().stream().map(TableColumn::column).toList();
    List<String> values = new ArrayList<>();
    for (TableColumn column : request.used()) {
      int index = place(column, stored, group.layout());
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
                    column.name(),
                    request.table().name(),
                    column.type(),
                    type,
                    files.get(0).file().location()));
      }
      values.add(
          convert(JavaScan.column(index), type, column.type(), group.footer(), column.name()));
    }
    // Aliases keep a column of the file from hiding file_index.
    String aliases =
        IntStream.range(0, stored.size()).mapToObj(JavaScan::column).collect(joining(", "));
    return new FileScan(
        DuckDbSql.parquet(ScannedFile.paths(files)) + " AS files(" + aliases + ")", values, files);
  }

  private int place(TableColumn column, List<Column> stored, FileLayout layout) {
    if (Boolean.parseBoolean(request.table().properties().get("parquet.column.index.access"))) {
      int index = request.table().columns().indexOf(column);
      return index < stored.size() ? index : -1;
    }
    int earlier = layout.find(column).map(then -> indexOf(then.name(), stored)).orElse(-1);
    boolean nameWasAnothers =
        layout.columns().stream()
            .anyMatch(
                then ->
                    then.name().equals(column.name())
                        && request.table().layout().find(then).isPresent());
    return earlier >= 0 || nameWasAnothers ? earlier : indexOf(column.name(), stored);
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
      return right.fields().stream()
          .allMatch(
              field -> {
                int index = indexOf(field.name(), left.fields());
                return index < 0 || fits(left.fields().get(index).type(), field.type());
              });
    }
    return !from.isComplex()
        && !to.isComplex()
        && (from.equals(to)
            || from.isText()
            || to.isText()
            || (from.isNumeric() && to.isNumeric())
            || (isTime(from) && isTime(to)));
  }

  private static boolean isTime(HiveType type) {
    return type == Primitive.DATE || type == Primitive.TIMESTAMP;
  }

  private String convert(
      String sql,
      HiveType from,
      HiveType to,
      ParquetFooters.@Nullable Footer footer,
      String column) {
    if (from.equals(to) && footer == null) {
      return sql;
    } else if (from instanceof ArrayType left && to instanceof ArrayType right) {
      return "list_transform(%s, lambda e: %s)"
          .formatted(sql, convert("e", left.element(), right.element(), footer, column));
    } else if (from instanceof MapType left && to instanceof MapType right) {
      return "map_from_entries(list_transform(map_entries(%s), lambda e: {'key': %s, 'value': %s}))"
          .formatted(
              sql,
              convert("e.key", left.key(), right.key(), footer, column),
              convert("e.value", left.value(), right.value(), footer, column));
    } else if (from instanceof StructType left && to instanceof StructType right) {
      StringJoiner fields = new StringJoiner(", ", "{", "}");
      for (Column field : right.fields()) {
        int index = indexOf(field.name(), left.fields());
        String value = FileScan.missing(field.type());
        if (index >= 0) {
          Column stored = left.fields().get(index);
          value =
              convert(
                  "(" + sql + ")." + DuckDbSql.name(stored.name()),
                  stored.type(),
                  field.type(),
                  footer,
                  column);
        }
        fields.add(DuckDbSql.name(field.name()) + ": " + value);
      }
      return "CASE WHEN " + sql + " IS NOT NULL THEN " + fields + " END";
    }
    String value = footer == null ? sql : asWritten(sql, from, footer);
    return CastChecks.mayOverflow(from, to) && !context.session().wrapsOnOverflow()
        ? new CastChecks(column).sql(value, from, to)
        : Casts.sql(value, from, to);
  }

  /** Undoes what another writer did to a primitive value. */
  private static String asWritten(String sql, HiveType type, ParquetFooters.Footer footer) {
    if (type == Primitive.TIMESTAMP) {
      return footer.zone() instanceof ZoneOffset offset
          ? "make_timestamp(epoch_us(%s) + %s)"
              .formatted(sql, offset.getTotalSeconds() * 1_000_000L)
          : "timezone(%s, timezone('UTC', make_timestamp(epoch_us(%s))))"
              .formatted(DuckDbSql.string(footer.zone().getId()), sql);
    } else if (type == Primitive.DATE && footer.julian()) {
      return "CASE WHEN %1$s < %2$s THEN %1$s - %3$s ELSE %1$s END"
          .formatted(sql, FIRST_GREGORIAN_DAY, julianLag(sql));
    }
    return "CAST(" + sql + " AS " + DuckDbSql.type(type) + ")";
  }

  /** By how many days the Julian calendar's date is behind the Gregorian one for the same day. */
  private static String julianLag(String date) {
    // 0000-02-28 is the Julian 0000-03-01, and a Julian century has 36,525 days.
    String century = "((" + date + " - make_date(0, 2, 28)) // 36525)";
    return "CAST(%1$s - %1$s // 4 - 2 AS INTEGER)".formatted(century);
  }
}

package dev.skep.embedded.storage;

import dev.skep.embedded.StatementContext;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.HiveType.StructType;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the footers of Parquet files from other writers say. */
final class ParquetFooters {
  /**
   * @param columns in the file's letter case; a type that Hive lacks is given as the nearest
   * @param zone the zone whose clock the timestamps are shown on, if they are instants
   * @param julian whether days before 1582 are counted by the Julian calendar
   */
  record Footer(List<Column> columns, ZoneId zone, boolean julian) {}

  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"]|\"\")*\"|\\[\\d*]|[(),]|[^\\s\\[(),]+");

  private final StatementContext context;

  ParquetFooters(StatementContext context) {
    this.context = context;
  }

  /** By each file's absolute path. */
  Map<String, Footer> read(List<Path> files) {
    String sql =
        """
        SELECT list(file_name), bool_or(instants), zone, julian FROM (
          SELECT file_name,
            list((name, type, repetition_type, num_children, converted_type, logical_type,
              precision, scale) ORDER BY column_id) AS fields,
            bool_or(type = 'INT96' OR logical_type LIKE 'TimestampType(isAdjustedToUTC=1%%') AS instants
          FROM parquet_schema(%1$s) GROUP BY file_name)
        LEFT JOIN (
          SELECT file_name, max(CAST(value AS VARCHAR)) FILTER (key = 'writer.time.zone') AS zone,
            bool_or(key = 'org.apache.spark.legacyDateTime'
              OR (key = 'writer.date.proleptic' AND value = 'false')) AS julian
          FROM parquet_kv_metadata(%1$s) GROUP BY file_name) USING (file_name)
        GROUP BY fields, zone, julian
        """
            .formatted(DuckDbSql.files(files));
    record Alike(List<Object> files, ZoneId zone, boolean julian) {}
    List<Alike> kinds =
        context
            .executor()
            .query(
                sql,
                rows -> {
                  List<Alike> found = new ArrayList<>();
                  while (rows.next()) {
                    ZoneId zone = rows.getBoolean(2) ? zone(rows.getString(3)) : ZoneOffset.UTC;
                    found.add(
                        new Alike(
                            List.of((Object[]) rows.getArray(1).getArray()),
                            zone,
                            rows.getBoolean(4)));
                  }
                  return found;
                });
    Map<String, Footer> footers = new HashMap<>();
    for (Alike kind : kinds) {
      List<Column> columns = columns(Path.of(kind.files().get(0).toString()));
      for (Object file : kind.files()) {
        footers.put(file.toString(), new Footer(columns, kind.zone(), kind.julian()));
      }
    }
    return footers;
  }

  /** Hive notes the zone that it converted from; Spark's instants are shown in the session's. */
  private ZoneId zone(@Nullable String noted) {
    return (noted == null ? context.session().zone() : ZoneId.of(noted, ZoneId.SHORT_IDS))
        .normalized();
  }

  private List<Column> columns(Path file) {
    return context
        .executor()
        .query(
            "DESCRIBE FROM " + DuckDbSql.parquet(List.of(file)),
            rows -> {
              List<Column> columns = new ArrayList<>();
              while (rows.next()) {
                Deque<String> tokens = new ArrayDeque<>();
                TOKEN
                    .matcher(rows.getString(2))
                    .results()
                    .forEach(token -> tokens.add(token.group()));
                columns.add(new Column(rows.getString(1), type(tokens)));
              }
              return columns;
            });
  }

  /** Parses DuckDB's name of a type. */
  private static HiveType type(Deque<String> tokens) {
    String name = tokens.remove();
    HiveType type =
        switch (name) {
          case "STRUCT" -> {
            List<Column> fields = new ArrayList<>();
            while (!tokens.remove().equals(")")) {
              String field = tokens.remove().replaceAll("^\"|\"$", "").replace("\"\"", "\"");
              fields.add(new Column(field, type(tokens)));
            }
            yield new StructType(fields);
          }
          case "MAP" -> {
            List<HiveType> parts = new ArrayList<>();
            while (!tokens.remove().equals(")")) {
              parts.add(type(tokens));
            }
            yield new MapType(parts.get(0), parts.get(1));
          }
          case "DECIMAL" -> {
            List<Integer> digits = new ArrayList<>();
            while (!tokens.remove().equals(")")) {
              digits.add(Integer.parseInt(tokens.remove()));
            }
            yield new DecimalType(digits.get(0), digits.get(1));
          }
          case "BOOLEAN", "TINYINT", "SMALLINT", "BIGINT", "FLOAT", "DOUBLE", "DATE" ->
              Primitive.valueOf(name);
          case "INTEGER", "UTINYINT", "USMALLINT" -> Primitive.INT;
          case "UINTEGER" -> Primitive.BIGINT;
          case "UBIGINT" -> new DecimalType(20, 0);
          case "BLOB" -> Primitive.BINARY;
          default -> name.startsWith("TIMESTAMP") ? Primitive.TIMESTAMP : Primitive.STRING;
        };
    // What is left of it is [] for each level of lists, or words such as WITH TIME ZONE.
    while (!tokens.isEmpty() && !",)".contains(tokens.element())) {
      type = tokens.remove().startsWith("[") ? new ArrayType(type) : type;
    }
    return type;
  }
}

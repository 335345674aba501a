package dev.skep.formats.parquet;

import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.HiveType.StructType;
import java.util.StringJoiner;

/**
 * SQL for a value as JSON. DuckDB's own {@code to_json} would make doubles of decimals, escapes of
 * binary data, and bare words of NaN and the infinities.
 */
public final class JsonSql {
  private JsonSql() {}

  public static String of(String sql, HiveType type) {
    return "to_json(" + exact(sql, type) + ")";
  }

  /** The value, with each part that needs it already in its form for JSON. */
  public static String exact(String sql, HiveType type) {
    if (type instanceof ArrayType array) {
      return "list_transform(%s, lambda e: %s)".formatted(sql, exact("e", array.element()));
    } else if (type instanceof MapType map) {
      return "map(map_keys(%s), %s)"
          .formatted(sql, exact("map_values(" + sql + ")", new ArrayType(map.value())));
    } else if (type instanceof StructType struct) {
      StringJoiner fields =
          new StringJoiner(", ", "CASE WHEN " + sql + " IS NOT NULL THEN {", "} END");
      for (Column field : struct.fields()) {
        String name = DuckDbSql.name(field.name());
        fields.add(name + ": " + exact("(" + sql + ")." + name, field.type()));
      }
      return fields.toString();
    } else if (type instanceof DecimalType decimal) {
      return "CAST(" + decimalText(sql, decimal) + " AS JSON)";
    } else if (type.isFloating()) {
      return """
          CAST(CASE WHEN isfinite(%1$s) THEN CAST(%1$s AS VARCHAR) WHEN isnan(%1$s) THEN '"NaN"' \
          WHEN %1$s > 0 THEN '"Infinity"' WHEN %1$s < 0 THEN '"-Infinity"' END AS JSON)\
          """
          .formatted(sql);
    }
    return type == Primitive.BINARY ? "to_base64(" + sql + ")" : sql;
  }

  /** DuckDB prints a decimal that has no whole digits as {@code .5}. */
  public static String decimalText(String sql, DecimalType type) {
    String text = "CAST(" + sql + " AS VARCHAR)";
    return type.precision() > type.scale()
        ? text
        : "regexp_replace(" + text + ", '^(-?)\\.', '\\10.')";
  }
}

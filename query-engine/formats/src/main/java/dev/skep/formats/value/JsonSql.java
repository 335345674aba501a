package dev.skep.formats.value;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.util.List;
import java.util.StringJoiner;

/**
 * SQL for a value's JSON text. DuckDB's own {@code to_json} would make doubles of decimals, escapes
 * of binary data, and bare words of NaN and the infinities.
 */
public final class JsonSql {
  private JsonSql() {}

  /** NULL for a NULL. */
  public static String of(String sql, HiveType type) {
    if (type instanceof ArrayType array) {
      return joined("[", sql, member("e", array.element()), "]");
    } else if (type instanceof MapType map) {
      String entry =
          "to_json(CAST("
              + plain("(e).key", map.key())
              + " AS VARCHAR)) || ':' || "
              + member("(e).value", map.value());
      return joined("{", "map_entries(" + sql + ")", entry, "}");
    } else if (type instanceof StructType struct) {
      String object = object("(" + sql + ").", struct.fields());
      return "CASE WHEN " + sql + " IS NOT NULL THEN " + object + " END";
    } else if (type instanceof DecimalType decimal) {
      return decimalText(sql, decimal);
    } else if (type.isFloating()) {
      return """
          CASE WHEN isfinite(%1$s) THEN CAST(%1$s AS VARCHAR) WHEN isnan(%1$s) THEN '"NaN"' \
          WHEN %1$s > 0 THEN '"Infinity"' WHEN %1$s < 0 THEN '"-Infinity"' END\
          """
          .formatted(sql);
    } else if (type.isIntegral() || type == Primitive.BOOLEAN) {
      return "CAST(" + sql + " AS VARCHAR)";
    }
    String value = type == Primitive.BINARY ? "to_base64(" + sql + ")" : plain(sql, type);
    return "CAST(to_json(" + value + ") AS VARCHAR)";
  }

  /** A JSON object of the fields. {@code owner} prefixes each name. */
  private static String object(String owner, List<Column> fields) {
    StringJoiner parts = new StringJoiner(", ',', ", "concat('{', ", ", '}')");
    for (Column field : fields) {
      String key = DuckDbSql.string(JsonValues.text(field.name()) + ":");
      parts.add(key + ", " + member(owner + DuckDbSql.name(field.name()), field.type()));
    }
    return parts.toString();
  }

  private static String member(String sql, HiveType type) {
    return "coalesce(" + of(sql, type) + ", 'null')";
  }

  private static String joined(String open, String list, String each, String close) {
    return "'%s' || array_to_string(list_transform(%s, lambda e: %s), ',') || '%s'"
        .formatted(open, list, each, close);
  }

  /** DuckDB prints a decimal that has no whole digits as {@code .5}. */
  public static String decimalText(String sql, DecimalType type) {
    String text = "CAST(" + sql + " AS VARCHAR)";
    return type.precision() > type.scale()
        ? text
        : "regexp_replace(" + text + ", '^(-?)\\.', '\\10.')";
  }

  /** An instant as text in UTC, with an offset that Hive can read. Another value is unchanged. */
  public static String plain(String sql, HiveType type) {
    return type == Primitive.TIMESTAMPLOCALTZ
        ? "(CAST(make_timestamp(epoch_us(" + sql + ")) AS VARCHAR) || '+00:00')"
        : sql;
  }
}

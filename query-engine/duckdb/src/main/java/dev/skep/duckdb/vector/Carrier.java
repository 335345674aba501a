package dev.skep.duckdb.vector;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.sql.PlainShape;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.math.BigDecimal;

/**
 * The SQL for values that cross between Java and DuckDB. A type that {@link ColumnBuffer#isNumber}
 * crosses as that number, and any other as text: a wide decimal in digits, binary data in Base64,
 * and a nested value as the JSON of its {@link PlainShape}, whose leaves are such numbers and
 * texts.
 */
public final class Carrier {
  private Carrier() {}

  /** The value of a column that a {@link ColumnBuffer} has filled. */
  public static String restore(String sql, HiveType type) {
    if (type.isComplex()) {
      String plain = PlainShape.parse(sql, type, Carrier::plainType);
      return cast(PlainShape.restore(plain, type, Carrier::fromPlain), type);
    }
    return ColumnBuffer.isNumber(type) || type instanceof DecimalType ? sql : fromPlain(sql, type);
  }

  /** A value as a {@link NumberVector} or a {@link TextVector} reads it. */
  public static String of(String sql, HiveType type) {
    return ColumnBuffer.isNumber(type) ? cast(sql, type) : toPlain(sql, type);
  }

  /** A value as a BIGINT, a DOUBLE or a VARCHAR. */
  private static String toPlain(String sql, HiveType type) {
    String value = sql;
    if (type.isComplex()) {
      value = "to_json(" + PlainShape.flatten(sql, type, Carrier::toPlain) + ")";
    } else if (type == Primitive.DATE) {
      value = sql + " - DATE '1970-01-01'";
    } else if (type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMPLOCALTZ) {
      value = "epoch_us(" + sql + ")";
    } else if (type == Primitive.BINARY) {
      value = "to_base64(" + sql + ")";
    } else if (type instanceof DecimalType decimal && ColumnBuffer.isNumber(type)) {
      value = unscaled(sql, decimal);
    }
    return "CAST(" + value + " AS " + plainType(type) + ")";
  }

  /** A primitive value from a BIGINT, a DOUBLE or a VARCHAR. */
  public static String fromPlain(String sql, HiveType type) {
    if (type == Primitive.DATE) {
      return "DATE '1970-01-01' + CAST(" + sql + " AS INTEGER)";
    } else if (type == Primitive.TIMESTAMP) {
      return "make_timestamp(" + sql + ")";
    } else if (type == Primitive.TIMESTAMPLOCALTZ) {
      return "make_timestamptz(" + sql + ")";
    } else if (type == Primitive.BINARY) {
      return "from_base64(" + sql + ")";
    } else if (type instanceof DecimalType decimal && ColumnBuffer.isNumber(type)) {
      String unit = BigDecimal.ONE.movePointLeft(decimal.scale()).toPlainString();
      return cast("CAST(" + sql + " AS DECIMAL(18,0)) * " + unit, type);
    }
    return cast(sql, type);
  }

  private static String unscaled(String sql, DecimalType type) {
    // Beyond that DuckDB would multiply in 128 bits, which takes longer than printing.
    return type.precision() + type.scale() < 18
        ? sql + " * 1" + "0".repeat(type.scale()) + "::DECIMAL(" + (type.scale() + 1) + ",0)"
        : "replace(CAST(" + sql + " AS VARCHAR), '.', '')";
  }

  private static String plainType(HiveType type) {
    return type.isFloating() ? "DOUBLE" : ColumnBuffer.isNumber(type) ? "BIGINT" : "VARCHAR";
  }

  private static String cast(String sql, HiveType type) {
    return "CAST(" + sql + " AS " + DuckDbSql.type(type) + ")";
  }
}

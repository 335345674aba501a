package dev.skep.formats.parquet;

import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.PlainShape;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.math.BigDecimal;
import org.duckdb.DuckDBColumnType;

/** The form in which a value crosses from Java to DuckDB: one that needs no object on the way. */
public enum Carrier {
  /**
   * An integer, a boolean as 0 or 1, a date in days, a timestamp in microseconds, or the unscaled
   * value of a decimal of up to 18 digits.
   */
  LONG(DuckDBColumnType.BIGINT),
  DOUBLE(DuckDBColumnType.DOUBLE),
  /** Text, a wider decimal, binary data in Base64, or the JSON of a {@link PlainShape}. */
  TEXT(DuckDBColumnType.VARCHAR);

  private static final int LONG_PRECISION = 18;

  final DuckDBColumnType columnType;

  Carrier(DuckDBColumnType columnType) {
    this.columnType = columnType;
  }

  public static Carrier of(HiveType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= LONG_PRECISION ? LONG : TEXT;
    } else if (type.isFloating()) {
      return DOUBLE;
    }
    boolean counted =
        type == Primitive.BOOLEAN || type == Primitive.DATE || type == Primitive.TIMESTAMP;
    return counted || type.isIntegral() ? LONG : TEXT;
  }

  /** SQL that turns a carried value back into one of its type. */
  static String restore(String sql, HiveType type) {
    if (type.isComplex()) {
      String plain = PlainShape.parse(sql, type, leaf -> of(leaf).columnType.name());
      return PlainShape.restore(plain, type, Carrier::restore);
    } else if (type == Primitive.DATE) {
      return "DATE '1970-01-01' + CAST(" + sql + " AS INTEGER)";
    } else if (type == Primitive.TIMESTAMP) {
      return "make_timestamp(" + sql + ")";
    } else if (type == Primitive.BINARY) {
      return "from_base64(" + sql + ")";
    }
    String value = sql;
    if (type instanceof DecimalType decimal && of(type) == LONG) {
      String unit = BigDecimal.ONE.movePointLeft(decimal.scale()).toPlainString();
      value = "CAST(" + sql + " AS DECIMAL(18,0)) * " + unit;
    }
    return "CAST(" + value + " AS " + DuckDbSql.type(type) + ")";
  }
}

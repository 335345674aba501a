package dev.skep.hadoop;

import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.PlainShape;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.math.BigDecimal;
import org.duckdb.DuckDBColumnType;

/**
 * The form in which a type's values cross between DuckDB and Java without loss. DuckDB does the
 * converting, so that Java only copies numbers and bytes.
 */
enum Carrier {
  /** Booleans, integers, and dates as days. */
  WHOLE(DuckDBColumnType.BIGINT),
  /** A decimal of up to 18 digits, without its point. */
  UNSCALED(DuckDBColumnType.BIGINT),
  MICROSECONDS(DuckDBColumnType.BIGINT),
  FLOATING(DuckDBColumnType.DOUBLE),
  TEXT(DuckDBColumnType.VARCHAR),
  DECIMAL_TEXT(DuckDBColumnType.VARCHAR),
  BASE64(DuckDBColumnType.VARCHAR),
  /** A nested value as the JSON of its {@link PlainShape}, with the other carriers as leaves. */
  JSON(DuckDBColumnType.VARCHAR);

  private static final int LONG_DIGITS = 18;

  private final DuckDBColumnType columnType;

  Carrier(DuckDBColumnType columnType) {
    this.columnType = columnType;
  }

  static Carrier of(HiveType type) {
    if (type.isComplex()) {
      return JSON;
    } else if (type instanceof DecimalType decimal) {
      return decimal.precision() <= LONG_DIGITS ? UNSCALED : DECIMAL_TEXT;
    } else if (type.isIntegral() || type == Primitive.BOOLEAN || type == Primitive.DATE) {
      return WHOLE;
    } else if (type.isFloating()) {
      return FLOATING;
    } else if (type == Primitive.TIMESTAMP) {
      return MICROSECONDS;
    }
    return type == Primitive.BINARY ? BASE64 : TEXT;
  }

  DuckDBColumnType columnType() {
    return columnType;
  }

  static int scale(HiveType decimal) {
    return ((DecimalType) decimal).scale();
  }

  /** The SQL that turns a value into its carrier. */
  static String pack(String sql, HiveType type) {
    Carrier carrier = of(type);
    String value =
        switch (carrier) {
          case WHOLE -> type == Primitive.DATE ? sql + " - DATE '1970-01-01'" : sql;
          case UNSCALED -> "replace(CAST(" + sql + " AS VARCHAR), '.', '')";
          case MICROSECONDS -> "epoch_us(" + sql + ")";
          case BASE64 -> "to_base64(" + sql + ")";
          case JSON -> "to_json(" + PlainShape.flatten(sql, type, Carrier::pack) + ")";
          case FLOATING, TEXT, DECIMAL_TEXT -> sql;
        };
    return "CAST(" + value + " AS " + carrier.columnType + ")";
  }

  /** The reverse of {@link #pack}. */
  static String unpack(String sql, HiveType type) {
    String value =
        switch (of(type)) {
          case WHOLE ->
              type == Primitive.DATE ? "DATE '1970-01-01' + CAST(" + sql + " AS INTEGER)" : sql;
          case UNSCALED ->
              "CAST(%s AS DECIMAL(18,0)) * %s"
                  .formatted(sql, BigDecimal.ONE.movePointLeft(scale(type)).toPlainString());
          case MICROSECONDS -> "make_timestamp(" + sql + ")";
          case BASE64 -> "from_base64(" + sql + ")";
          case JSON ->
              PlainShape.restore(
                  PlainShape.parse(sql, type, leaf -> of(leaf).columnType.name()),
                  type,
                  Carrier::unpack);
          case FLOATING, TEXT, DECIMAL_TEXT -> sql;
        };
    return "CAST(" + value + " AS " + DuckDbSql.type(type) + ")";
  }
}

package dev.skep.embedded.expression;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.type.NumericTypes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Moves constants between Java and DuckDB. */
public final class Constants {
  private Constants() {}

  static String sql(Constant constant) {
    Object value = constant.value();
    String type = DuckDbSql.type(constant.type());
    if (value instanceof Instant instant) {
      return "make_timestamptz("
          + (instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000)
          + "::BIGINT)";
    } else if (value == null) {
      return constant.type().isComplex() ? "CAST(NULL AS " + type + ")" : "NULL::" + type;
    }
    return value instanceof Boolean
        ? value.toString()
        : DuckDbSql.string(text(value)) + "::" + type;
  }

  private static String text(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof LocalDateTime time) {
      return text(time.toLocalDate()) + " " + time.toLocalTime();
    } else if (value instanceof LocalDate date) {
      return date.toString().replace("+", "");
    } else if (value instanceof Period period) {
      return period.toTotalMonths() + " months";
    } else if (value instanceof Duration duration) {
      return duration.dividedBy(ChronoUnit.MICROS.getDuration()) + " microseconds";
    }
    return value.toString();
  }

  /**
   * Converts a literal without a query, in the common cases. Returns null for other cases, and for
   * a value that does not fit, so that a write can check its cast.
   */
  public static @Nullable Constant convert(Constant constant, HiveType type) {
    Object value = constant.value();
    if (value == null) {
      return new Constant(null, type);
    } else if (value instanceof Long number && type.isIntegral()) {
      int unused = Long.SIZE - NumericTypes.bits(type);
      return number << unused >> unused == number ? new Constant(number, type) : null;
    } else if (value instanceof Number number && type == Primitive.DOUBLE) {
      return new Constant(number.doubleValue(), type);
    } else if (value instanceof Long number && type instanceof DecimalType decimal) {
      return fit(BigDecimal.valueOf(number), decimal);
    } else if (value instanceof BigDecimal number && type instanceof DecimalType decimal) {
      return fit(number, decimal);
    } else if ((value instanceof Long || value instanceof String) && type == Primitive.STRING) {
      return Constant.of(value.toString());
    }
    return null;
  }

  private static @Nullable Constant fit(BigDecimal number, DecimalType type) {
    BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= type.precision() ? new Constant(rounded, type) : null;
  }

  /** Has DuckDB compute a constant expression, whose type must be primitive and not BINARY. */
  public static Constant evaluate(Expr expr, Executor executor) {
    HiveType type = expr.type();
    String sql =
        new ExpressionWriter(
                column -> {
                  throw new IllegalArgumentException("Not a constant: " + expr);
                })
            .write(expr);
    return executor.query(
        "SELECT " + readable(sql, type),
        rows -> rows.next() ? read(rows, type) : new Constant(null, type));
  }

  /** Times cross as numbers, since the driver moves the ten days that October 1582 skipped. */
  public static String readable(String sql, HiveType type) {
    if (!(type instanceof Primitive primitive)) {
      return sql;
    }
    return switch (primitive) {
      case INTERVAL_YEAR_MONTH -> SqlTemplate.fill(ResultText.MONTHS, sql);
      case INTERVAL_DAY_TIME, TIMESTAMP, TIMESTAMPLOCALTZ -> "epoch_us(" + sql + ")";
      case DATE -> "((" + sql + ") - DATE '1970-01-01')";
      default -> sql;
    };
  }

  /** The first column of a result's current row, which {@link #readable} has selected. */
  public static Constant read(ResultSet row, HiveType type) throws SQLException {
    return new Constant(row.getObject(1) == null ? null : value(row, type), type);
  }

  private static Object value(ResultSet row, HiveType type) throws SQLException {
    if (!(type instanceof Primitive primitive)) {
      return type.isText() ? row.getString(1) : row.getBigDecimal(1);
    }
    return switch (primitive) {
      case BOOLEAN -> row.getBoolean(1);
      case TINYINT, SMALLINT, INT, BIGINT -> row.getLong(1);
      case FLOAT -> (double) row.getFloat(1);
      case DOUBLE -> row.getDouble(1);
      case DATE -> LocalDate.ofEpochDay(row.getLong(1));
      case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay().plus(row.getLong(1), ChronoUnit.MICROS);
      case TIMESTAMPLOCALTZ -> Instant.EPOCH.plus(row.getLong(1), ChronoUnit.MICROS);
      case INTERVAL_YEAR_MONTH -> Period.ofMonths(row.getInt(1)).normalized();
      case INTERVAL_DAY_TIME -> Duration.of(row.getLong(1), ChronoUnit.MICROS);
      case VOID, STRING, BINARY -> row.getString(1);
    };
  }
}

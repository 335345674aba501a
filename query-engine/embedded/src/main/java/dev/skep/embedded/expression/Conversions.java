package dev.skep.embedded.expression;

import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.session.Settings;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.type.CommonTypes;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Which conversions a session allows, and their expressions. */
final class Conversions {
  private final SessionState session;

  Conversions(SessionState session) {
    this.session = session;
  }

  Expr cast(Expr value, HiveType type, Position position) {
    boolean numberAndTime =
        (value.type().isNumeric() && isTemporal(type))
            || (isTemporal(value.type()) && type.isNumeric());
    if (numberAndTime && session.get(Settings.STRICT_TIMESTAMP_CONVERSION)) {
      throw new HiveQlException(
          Code.TYPE_MISMATCH,
          position,
          "Hive 4 does not cast "
              + value.type()
              + " to "
              + type
              + ". Use from_unixtime or unix_timestamp, or SET "
              + Settings.STRICT_TIMESTAMP_CONVERSION
              + "=false.");
    }
    return convert(value, type, position);
  }

  Expr convert(Expr value, HiveType type, Position position) {
    HiveType from = value.type();
    if (from.equals(type)) {
      return value;
    } else if (!CommonTypes.castable(from, type)) {
      throw new HiveQlException(
          Code.TYPE_MISMATCH,
          position,
          "There is no conversion from " + from + " to " + type + ".");
    }
    Constant converted =
        value instanceof Constant constant ? Constants.convert(constant, type) : null;
    if (converted != null) {
      return converted;
    } else if (from == Primitive.TIMESTAMP && (type.isNumeric() || type == Primitive.BOOLEAN)) {
      return new Expr.Cast(shift(value, session.zone(), ZoneOffset.UTC), type);
    } else if (from.isNumeric() && type == Primitive.TIMESTAMP) {
      return shift(new Expr.Cast(value, type), ZoneOffset.UTC, session.zone());
    }
    return new Expr.Cast(value, type);
  }

  HiveType comparisonType(HiveType left, HiveType right, Position position) {
    HiveType common = CommonTypes.forComparison(left, right);
    if (common == null) {
      throw new HiveQlException(
          Code.TYPE_MISMATCH, position, left + " cannot be compared with " + right + ".");
    }
    boolean lossy = (left.isText() && isExact(right)) || (isExact(left) && right.isText());
    if (lossy && session.isStrict(Settings.STRICT_TYPE_SAFETY)) {
      throw new HiveQlException(
          Code.TYPE_MISMATCH,
          position,
          "Comparing "
              + left
              + " with "
              + right
              + " goes through DOUBLE, which can lose digits. Cast one side, or "
              + session.howToLift(Settings.STRICT_TYPE_SAFETY)
              + ".");
    }
    return common;
  }

  private static boolean isExact(HiveType type) {
    return type == Primitive.BIGINT || type instanceof DecimalType;
  }

  private static boolean isTemporal(HiveType type) {
    return type == Primitive.DATE || type == Primitive.TIMESTAMP;
  }

  /** What the clocks of one zone show when those of another show the timestamp. */
  private static Expr shift(Expr timestamp, ZoneId from, ZoneId to) {
    if (from.normalized().equals(to.normalized())) {
      return timestamp;
    }
    String instant =
        from.normalized() instanceof ZoneOffset offset
            ? "timezone('UTC', {0} - to_seconds(" + offset.getTotalSeconds() + "))"
            : "timezone(" + DuckDbSql.string(from.getId()) + ", {0})";
    String template =
        to.normalized() instanceof ZoneOffset offset
            ? "timezone('UTC', " + instant + ") + to_seconds(" + offset.getTotalSeconds() + ")"
            : "timezone(" + DuckDbSql.string(to.getId()) + ", " + instant + ")";
    return new Expr.Call(
        new ScalarRoutine("timestamp", template, true), List.of(timestamp), Primitive.TIMESTAMP);
  }
}

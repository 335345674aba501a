package dev.skep.embedded.function.operator;

import dev.skep.embedded.expression.CallSite;
import dev.skep.embedded.expression.DecimalSql;
import dev.skep.embedded.expression.SqlTemplate;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.type.CommonTypes;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.CharType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.NumericTypes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Comparisons, which first bring their operands to one type. */
public final class Comparisons {
  private Comparisons() {}

  static @Nullable Expr compare(CallSite call) {
    if (call.size() != 2) {
      return null;
    }
    HiveType type = call.functions().comparisonType(call.type(0), call.type(1), call.position());
    String operator = call.name().equals("<=>") ? "IS NOT DISTINCT FROM" : call.name();
    return call.sql(
        Primitive.BOOLEAN, "{0} " + operator + " {1}", convert(call, call.arguments(), type));
  }

  static @Nullable Expr in(CallSite call) {
    String template = "{0} IN (" + SqlTemplate.placeholders(1, call.size(), ", ") + ")";
    return call.size() < 2
        ? null
        : call.sql(Primitive.BOOLEAN, template, comparable(call, call.arguments()));
  }

  static @Nullable Expr between(CallSite call) {
    return call.size() != 3
        ? null
        : call.sql(
            Primitive.BOOLEAN, "{0} BETWEEN {1} AND {2}", comparable(call, call.arguments()));
  }

  /** The values in one type, without the strict checks that Hive makes only for two operands. */
  public static List<Expr> comparable(CallSite call, List<Expr> values) {
    return convert(call, values, type(call, values));
  }

  public static HiveType type(CallSite call, List<Expr> values) {
    HiveType common = Primitive.VOID;
    for (Expr value : values) {
      HiveType wider = CommonTypes.forComparison(common, value.type());
      if (wider == null) {
        throw call.error(
            Code.TYPE_MISMATCH, common + " cannot be compared with " + value.type() + ".");
      }
      common = wider;
    }
    return common;
  }

  private static List<Expr> convert(CallSite call, List<Expr> values, HiveType type) {
    boolean padded =
        values.get(0).type() instanceof CharType
            || values.get(values.size() - 1).type() instanceof CharType;
    List<Expr> converted = new ArrayList<>();
    for (Expr value : values) {
      if (padded && value instanceof Constant constant && constant.value() instanceof String text) {
        converted.add(call.convert(Constant.of(text.replaceFirst(" +$", "")), type));
      } else if (type instanceof DecimalType decimal
          && NumericTypes.whole(NumericTypes.asDecimal(value.type()))
              > NumericTypes.whole(decimal)) {
        converted.add(clamp(call, value, decimal));
      } else {
        converted.add(call.convert(value, type));
      }
    }
    return converted;
  }

  /** A value too large for the type still compares rightly as the type's largest. */
  private static Expr clamp(CallSite call, Expr value, DecimalType type) {
    String template =
        "coalesce(TRY_CAST({0} AS %s), CASE WHEN {0} > 0 THEN %s WHEN {0} < 0 THEN -%2$s END)"
            .formatted(DuckDbSql.type(type), DecimalSql.largest(type));
    return call.named("positive").sql(type, template, value);
  }
}

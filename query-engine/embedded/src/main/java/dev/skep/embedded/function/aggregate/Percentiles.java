package dev.skep.embedded.function.aggregate;

import static dev.skep.embedded.expression.SqlTemplate.fill;

import dev.skep.embedded.expression.Aggregation;
import dev.skep.embedded.expression.CallSite;
import dev.skep.embedded.expression.CallSite.Clauses;
import dev.skep.embedded.expression.Parameter;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exact percentiles. */
final class Percentiles {
  private Percentiles() {}

  static @Nullable Expr resolve(CallSite call) {
    Clauses given = call.clauses();
    boolean withinGroup = call.size() == 1 && given.order().size() == 1;
    if (!withinGroup && call.size() != 2) {
      return null;
    }
    Expr value = withinGroup ? given.order().get(0).expr() : call.argument(0);
    Expr fractions = call.argument(call.size() - 1);
    if (call.name().equals("percentile") && !Parameter.BIGINT.accepts(value.type())) {
      throw call.error(
          Code.TYPE_MISMATCH,
          "percentile takes integers, not "
              + value.type()
              + ". Use percentile_cont or percentile_approx.");
    } else if (!Parameter.DOUBLE.accepts(value.type())) {
      return null;
    } else if (!fractions.isConstant()) {
      throw call.error(Code.INVALID, "The percentile must be a constant.");
    }
    boolean several = fractions.type() instanceof ArrayType;
    HiveType type = several ? new ArrayType(Primitive.DOUBLE) : Primitive.DOUBLE;
    Expr converted = call.convert(fractions, type);
    Expr least = several ? call.call("array_min", converted) : converted;
    Expr greatest = several ? call.call("array_max", converted) : converted;
    if (!isFraction(call.constant(least)) || !isFraction(call.constant(greatest))) {
      throw call.error(Code.INVALID, "A percentile must be from 0 to 1.");
    }
    boolean descending = withinGroup && given.order().get(0).descending();
    Aggregation aggregation =
        call.name().equals("percentile_disc")
            ? discrete(descending, several)
            : continuous(descending, several);
    return call.withClauses(
            new Clauses(given.distinct(), given.filter(), List.of(), false, given.over()))
        .aggregate(type, aggregation, List.of(call.convert(value, Primitive.DOUBLE), converted));
  }

  private static Aggregation continuous(boolean descending, boolean several) {
    return descending
        ? Aggregation.of("quantile_cont(-{0}, {1})")
            .then(several ? "list_transform({0}, lambda e$: 0 - e$)" : "0 - {0}")
        : Aggregation.of("quantile_cont({0}, {1})");
  }

  /**
   * Hive takes the upper of the two values between which it would interpolate, unlike the standard.
   */
  private static Aggregation discrete(boolean descending, boolean several) {
    String pick = "list_extract({0}, ceil((len({0}) - 1) * %s)::BIGINT + 1)";
    String picked =
        several
            ? "list_transform({1}, lambda e$: " + pick.formatted("e$") + ")"
            : pick.formatted("{1}");
    return Aggregation.of("list({0})", "first({1})")
        .where("{0} IS NOT NULL")
        .then(fill(picked, "list_sort({0}, '" + (descending ? "DESC" : "ASC") + "')", "{1}"));
  }

  private static boolean isFraction(@Nullable Constant constant) {
    return constant != null && constant.value() instanceof Double value && value >= 0 && value <= 1;
  }
}

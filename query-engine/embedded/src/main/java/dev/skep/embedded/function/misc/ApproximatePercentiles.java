package dev.skep.embedded.function.misc;

import static dev.skep.hiveql.type.HiveType.Primitive.DOUBLE;

import dev.skep.embedded.expression.Aggregation;
import dev.skep.embedded.expression.CallSite;
import dev.skep.embedded.expression.FunctionFamily;
import dev.skep.embedded.expression.SqlTemplate;
import dev.skep.embedded.function.callback.Literal;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.type.HiveType.ArrayType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * percentile_approx. Hive interpolates in a histogram with a bin for each distinct value, and
 * merges bins only past a limit, in an order that depends on the rows'. This never merges, so it
 * gives Hive's answer up to the limit and the one that Hive approximates beyond it.
 */
public final class ApproximatePercentiles extends FunctionFamily {
  private static final long DEFAULT_BINS = 10_000;

  /** Over the sorted values, the fraction, the chosen value and its first place among them. */
  private static final String INTERPOLATED =
      """
      CASE WHEN {3} = 1 THEN {2} ELSE {0}[{3} - 1] + ({1} * len({0}) - ({3} - 1)) * ({2} - {0}[{3} - 1]) \
      / (len({0}) + 2 - list_position(list_reverse({0}), {2}) - {3}) END\
      """;

  /** The first value with at least the fraction of all values up to it. */
  private static final String CHOSEN =
      "{0}[ceil({1} * len({0}))::BIGINT - ((ceil({1} * len({0})) - 1) / len({0}) >= {1})::INT]";

  @Override
  protected void declare() {
    aggregate(
            "percentile_approx",
            "_FUNC_(x, fraction | array[, bins]) - percentiles, interpolated between values")
        .by(ApproximatePercentiles::resolve);
  }

  private static @Nullable Expr resolve(CallSite call) {
    boolean fits =
        call.size() == 2
            || (call.size() == 3
                && call.type(2).isIntegral()
                && Literal.integer(call, 2).orElse(0L) >= DEFAULT_BINS);
    List<Double> fractions = fits && call.type(0).isNumeric() ? fractions(call) : List.of();
    if (fractions.isEmpty()
        || !fractions.stream().allMatch(fraction -> fraction > 0 && fraction < 1)) {
      return null;
    }
    String each =
        fractions.stream()
            .map(ApproximatePercentiles::percentile)
            .collect(Collectors.joining(", "));
    boolean several = call.type(1).isComplex();
    String finish = "CASE WHEN len({0}) > 0 THEN " + (several ? "[" + each + "]" : each) + " END";
    return call.aggregate(
        several ? new ArrayType(DOUBLE) : DOUBLE,
        Aggregation.of("list({0})")
            .where("{0} IS NOT NULL")
            .then(SqlTemplate.fill(finish, "list_sort({0})")),
        List.of(call.as(0, DOUBLE)));
  }

  private static String percentile(double fraction) {
    String literal = "'" + fraction + "'::DOUBLE";
    String placed = SqlTemplate.fill(INTERPOLATED, "{0}", "{1}", "{2}", "list_position({0}, {2})");
    return SqlTemplate.fill(placed, "{0}", literal, SqlTemplate.fill(CHOSEN, "{0}", literal));
  }

  /** None unless they are constant numbers. */
  private static List<Double> fractions(CallSite call) {
    Expr given = call.argument(1);
    boolean listed = given instanceof Expr.Call array && array.routine().name().equals("array");
    List<Double> fractions = new ArrayList<>();
    for (Expr fraction : listed ? given.children() : List.of(given)) {
      Constant known =
          fraction.type().isNumeric() ? call.constant(call.convert(fraction, DOUBLE)) : null;
      if (known == null || !(known.value() instanceof Double value)) {
        return List.of();
      }
      fractions.add(value);
    }
    return fractions;
  }
}

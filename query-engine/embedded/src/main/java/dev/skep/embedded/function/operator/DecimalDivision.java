package dev.skep.embedded.function.operator;

import static dev.skep.embedded.expression.DecimalSql.NARROW;
import static dev.skep.embedded.expression.SqlTemplate.fill;

import dev.skep.embedded.expression.CallSite;
import dev.skep.embedded.expression.DecimalSql;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.type.HiveType.DecimalType;
import java.math.RoundingMode;

/**
 * Exact decimal division, which DuckDB lacks. Everyday operands are divided as 64-bit integers, by
 * long division in a few steps. Larger ones go to Java.
 */
public final class DecimalDivision {
  /** Up to this many digits come through a double unharmed, the quickest way to drop the point. */
  private static final int DIVIDEND_DIGITS = 15;

  /** Each step gains as many digits as 64 bits hold beyond the divisor's. */
  private static final int DIVISOR_DIGITS = 12;

  private DecimalDivision() {}

  /** The quotient of two arguments, rounded half up; NULL for a zero divisor or an overflow. */
  public static String template(
      CallSite call, DecimalType left, DecimalType right, DecimalType result) {
    int shift = result.scale() - left.scale() + right.scale();
    int leftDigits =
        Math.min(Math.min(left.precision(), DIVIDEND_DIGITS), DecimalType.MAX_PRECISION - shift);
    int rightDigits = Math.min(right.precision(), DIVISOR_DIGITS);
    if (leftDigits < 1) {
      return inJava(call, result);
    }
    String quotient =
        "%s::DECIMAL(%d,0) * %s"
            .formatted(
                fill(
                    longDivision(leftDigits, rightDigits, shift),
                    unscaled("{0}", left),
                    unscaled("{1}", right)),
                leftDigits + shift < NARROW ? NARROW : DecimalType.MAX_PRECISION,
                DecimalSql.unit(result.scale()));
    if (leftDigits == left.precision() && rightDigits == right.precision()) {
      return quotient;
    }
    return """
    CASE WHEN abs({0}::DOUBLE) < 0.9e%d AND abs({1}::DOUBLE) < 0.9e%d THEN CAST(%s AS %s) \
    WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN %s END\
    """
        .formatted(
            leftDigits - left.scale() + (leftDigits == left.precision() ? 1 : 0),
            rightDigits - right.scale() + (rightDigits == right.precision() ? 1 : 0),
            quotient,
            DuckDbSql.type(result),
            inJava(call, result));
  }

  /** Of two integers: the first times ten to the shift, over the second, rounded. */
  private static String longDivision(int leftDigits, int rightDigits, int shift) {
    int step = Math.min(shift, NARROW - leftDigits);
    int remaining = shift - step;
    String dividend = "{0} * " + power(step);
    StringBuilder sum = new StringBuilder("(");
    while (remaining > 0) {
      sum.append("(%s // {1})::HUGEINT * %s + ".formatted(dividend, power(remaining)));
      step = Math.min(remaining, NARROW - rightDigits);
      remaining -= step;
      dividend += " % {1} * " + power(step);
    }
    return sum + "(" + dividend + " * 2 + sign({0}) * abs({1})) // ({1} * 2))";
  }

  private static String unscaled(String value, DecimalType type) {
    return "CAST(" + value + "::DOUBLE * 1e" + type.scale() + " AS BIGINT)";
  }

  private static String power(int exponent) {
    return "1" + "0".repeat(exponent);
  }

  private static String inJava(CallSite call, DecimalType result) {
    return ExactDecimals.template(
        call,
        "/",
        result,
        (a, b) -> b.signum() == 0 ? null : a.divide(b, result.scale(), RoundingMode.HALF_UP));
  }
}

package dev.skep.embedded.expression;

import static dev.skep.embedded.expression.SqlTemplate.fill;

import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;

/** The text that the Java under Hive gives a double or a float. */
final class FloatText {
  /** From DuckDB's text for a positive number, in plain or scientific form. */
  private static final String SCIENTIFIC =
      """
      regexp_replace(replace(split_part({0}, 'e', 1), '.', '') || '0', \
      '^0*([1-9])([0-9]*[1-9]|0)0*$', '\\1.\\2E') \
      || CASE WHEN contains({0}, 'e') THEN split_part({0}, 'e', 2)::INT \
      WHEN starts_with({0}, '0') THEN -4 ELSE strpos({0}, '.') - 2 END\
      """;

  /**
   * The quick way for a positive double of up to 15 digits, else NULL: scaled to lie below ten, it
   * prints with the same digits.
   */
  private static final String FEW_DIGITS =
      fill(
          """
          CASE WHEN {0} < 1e14 AND {0} > 1 AND round({0} * {2}) / {2} = {0} AND round({0} * {2}) BETWEEN 1e14 AND 1e15 - 1 \
          THEN (round({0} * {2}) / 1e14) || 'E' || {1}::INT END\
          """,
          "abs({0})", "floor(log(abs({0})))", "pow(10, 14 - floor(log(abs({0}))))");

  private FloatText() {}

  static String template(HiveType type) {
    String scientific =
        type == Primitive.FLOAT
            ? fill(SCIENTIFIC, digits(24))
            : "coalesce(" + FEW_DIGITS + ", " + fill(SCIENTIFIC, digits(53)) + ")";
    return """
    CASE WHEN abs({0}) >= '0.001'::%1$s AND abs({0}) < 1e7 OR {0} = 0 THEN {0}::VARCHAR \
    WHEN isnan({0}) THEN 'NaN' \
    ELSE CASE WHEN {0} < 0 THEN '-' ELSE '' END \
    || CASE WHEN isinf({0}) THEN 'Infinity' ELSE %2$s END END\
    """
        .formatted(type, scientific);
  }

  /**
   * DuckDB prints the fewest digits that identify the number. Before version 19, Java does not for
   * whole numbers below 2^63: it drops only the digits that lie below a quarter of their spacing.
   */
  private static String digits(int significantBits) {
    String exponent = "(length(bin(abs({0})::BIGINT)) - 1)";
    String dropped =
        "greatest(0, floor((%s - %s) * log(2)))::INT".formatted(exponent, significantBits + 1);
    return """
    CASE WHEN abs({0}) >= pow(2, %s) AND abs({0}) < pow(2, 63) \
    THEN round(abs({0})::HUGEINT, -%s) || '.0' ELSE abs({0})::VARCHAR END\
    """
        .formatted(significantBits, dropped);
  }
}

package dev.skep.embedded.expression;

import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;

/**
 * Templates that read a value from text. DuckDB's own casts take more than Hive does (1_000, 0x1F,
 * inf, 2021/03/04) and round where it truncates. So each template lets DuckDB read the usual
 * spelling, after a cheap test, and leaves the rest to a regular expression.
 */
final class TextParsing {
  private static final String BLANKS = "[\\x00-\\x20]*";
  private static final String SPACES = "[\\t-\\r ]*";
  private static final String NUMBER = "([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?";
  private static final String STARTS_AS_NUMBER =
      "({0} BETWEEN '0' AND ':' OR {0} BETWEEN '-0' AND '-:') AND NOT contains({0}, '_')";
  private static final String DAY = "[0-9]{1,4}-[0-9]{1,2}-[0-9]{1,2}";
  private static final String HOUR = "([01]?[0-9]|2[0-3])";

  private TextParsing() {}

  static String cast(HiveType to) {
    if (to instanceof DecimalType decimal) {
      return decimal(decimal);
    }
    return switch ((Primitive) to) {
      case TINYINT, SMALLINT, INT, BIGINT -> integer(to, SPACES);
      case FLOAT, DOUBLE -> floating(to);
      case BOOLEAN -> "lower({0}) NOT IN ('', 'false', 'no', 'off', '0')";
      case DATE -> date();
      case TIMESTAMP ->
          "coalesce("
              + timestamp(
                  "( ?(Z|[+-][0-9]{1,2}:[0-9]{2})| (UTC|GMT)[-+0-9:]*| [A-Z][a-z]+/[A-Za-z_/]+)?")
              + ", "
              + date()
              + "::TIMESTAMP)";
      case BINARY -> "encode({0})";
      case INTERVAL_YEAR_MONTH -> yearToMonth();
      case INTERVAL_DAY_TIME -> dayToSecond();
      case VOID, STRING -> "{0}";
    };
  }

  static String field(HiveType to) {
    if (to.isIntegral()) {
      return integer(to, "");
    } else if (to == Primitive.BOOLEAN) {
      return "CASE lower({0}) WHEN 'true' THEN true WHEN 'false' THEN false END";
    } else if (to == Primitive.TIMESTAMP) {
      return timestamp("");
    } else if (to == Primitive.BINARY) {
      // Hive writes Base64 without its padding.
      return "coalesce(try(from_base64({0} || repeat('=', -strlen({0}) & 3))), encode({0}))";
    }
    return cast(to);
  }

  private static String integer(HiveType to, String blanks) {
    return """
    CASE WHEN TRY_CAST({0} AS %1$s)::VARCHAR = {0} THEN TRY_CAST({0} AS %1$s) \
    WHEN regexp_full_match({0}, '%2$s[+-]?[0-9]+(\\.[0-9]*)?%2$s') \
    THEN TRY_CAST(split_part({0}, '.', 1) AS %1$s) \
    WHEN regexp_full_match({0}, '%2$s[+-]?\\.[0-9]+%2$s') THEN 0::%1$s END\
    """
        .formatted(DuckDbSql.type(to), blanks);
  }

  private static String floating(HiveType to) {
    return """
    coalesce(CASE WHEN %2$s THEN TRY_CAST({0} AS %1$s) END, \
    CASE WHEN regexp_full_match({0}, '%3$s[+-]?(NaN|Infinity|%4$s[dDfF]?)%3$s') \
    THEN TRY_CAST(regexp_extract({0}, '[!-~]*[0-9.Ny]') AS %1$s) END)\
    """
        .formatted(DuckDbSql.type(to), STARTS_AS_NUMBER, BLANKS, NUMBER);
  }

  private static String decimal(DecimalType to) {
    String type = DuckDbSql.type(to);
    String plain = STARTS_AS_NUMBER + " AND NOT contains({0}, 'e') AND NOT contains({0}, 'E')";
    String narrow =
        DecimalSql.hasNarrowForm(to)
            ? "WHEN strlen({0}) <= %s AND %s THEN TRY_CAST({0} AS DECIMAL(18,%s))::%s "
                .formatted(DecimalSql.NARROW - to.scale(), plain, to.scale(), type)
            : "";
    return "CASE %sWHEN %s THEN TRY_CAST({0} AS %s) WHEN regexp_full_match({0}, '%s') THEN TRY_CAST(%s AS %3$s) END"
        .formatted(narrow, plain, type, SPACES + "[+-]?" + NUMBER + SPACES, withoutExponent());
  }

  /**
   * A valid number in plain digits. DuckDB misreads exponents in decimals: 9e-11 can become 0.1.
   */
  private static String withoutExponent() {
    return SqlTemplate.fill(
        """
        CASE WHEN {0} THEN '-0' ELSE '0' END || CASE WHEN {2} > 0 \
        THEN rpad({1}, least({2}, strlen({1}) + 40)::INT, '0') || '.' || substr({1}, {2} + 1) \
        ELSE '.' || repeat('0', least(-{2}, 40)) || {1} END\
        """,
        "regexp_matches({0}, '^[^0-9]*-')",
        "replace(regexp_extract({0}, '[0-9.]+'), '.', '')",
        """
        strlen(regexp_extract({0}, '^[^0-9.]*([0-9]*)', 1)) \
        + greatest(-1e9, least(1e9, coalesce(\
        TRY_CAST(regexp_extract({0}, '[eE]([+-]?[0-9]+)', 1) AS DOUBLE), 0)))::BIGINT\
        """);
  }

  private static String date() {
    // The zeros make a year of one digit long enough for DuckDB.
    return """
    coalesce(CASE WHEN {0} LIKE '____-__-__%%' THEN TRY_CAST({0} AS DATE) END, \
    TRY_CAST('0' || regexp_extract({0}, '^%s(%s)([^0-9]|$)', 1) AS DATE))\
    """
        .formatted(BLANKS, DAY);
  }

  /** A zone, where one may follow, is dropped. */
  private static String timestamp(String zone) {
    return """
    CASE WHEN ({0} LIKE '____-__-__ __:__:__' OR {0} LIKE '____-__-__ __:__:__.___') \
    AND NOT contains({0}, ' 24:') \
    THEN TRY_CAST({0} AS TIMESTAMP) \
    WHEN regexp_full_match({0}, '%1$s%2$s( %3$s:[0-9]{1,2}:[0-9]{1,2}%4$s|T%3$s:[0-9]{2}(:[0-9]{2}%4$s)?)%1$s') \
    THEN TRY_CAST({0} AS TIMESTAMP) \
    ELSE TRY_CAST(regexp_extract({0}, '^%1$s(%2$s %3$s:[0-9]{2}:[0-9]{2}%4$s)%5$s%1$s$', 1) AS TIMESTAMP) END\
    """
        .formatted(BLANKS, DAY, HOUR, "(\\.[0-9]+)?", zone);
  }

  private static String yearToMonth() {
    return """
    CASE WHEN regexp_full_match({0}, '[+-]?[0-9]{1,8}-0*([0-9]|1[01])') \
    THEN to_months(CASE WHEN {0} LIKE '-%' THEN -1 ELSE 1 END \
    * (12 * regexp_extract({0}, '[0-9]+')::INT + regexp_extract({0}, '[0-9]+$')::INT)) END\
    """;
  }

  private static String dayToSecond() {
    return """
    CASE WHEN regexp_full_match({0}, '[+-]?[0-9]{1,8} %s:[0-5]?[0-9]:[0-5]?[0-9](\\.[0-9]+)?') \
    THEN to_microseconds(CASE WHEN {0} LIKE '-%%' THEN -1 ELSE 1 END \
    * (86400000000 * regexp_extract({0}, '[0-9]+')::BIGINT \
    + epoch_us(split_part({0}, ' ', 2)::TIME))) END\
    """
        .formatted(HOUR);
  }
}

package dev.skep.hiveql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.QueryBody;
import dev.skep.hiveql.tree.Select;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlParserTest {
  private final SqlParser parser = new SqlParser();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      a + b * c                   => a + (b * c)
      a - b - c                   => (a - b) - c
      a * b ^ c                   => a * (b ^ c)
      -a ^ b                      => (-a) ^ b
      a || b + c                  => a || (b + c)
      a | b & c || d              => a | (b & (c || d))
      a DIV b % c                 => (a DIV b) % c
      a + b IS NULL               => (a + b) IS NULL
      a = b IS NULL               => (a = b) IS NULL
      a > b = c                   => (a > b) = c
      NOT a = b AND c OR d        => ((NOT (a = b)) AND c) OR d
      !a IS NULL                  => NOT (a IS NULL)
      a BETWEEN b AND c AND d     => (a BETWEEN b AND c) AND d
      a NOT IN (1)                => NOT (a IN (1))
      a IS DISTINCT FROM b        => NOT (a <=> b)
      a != b                      => a <> b
      a REGEXP b                  => a RLIKE b
      -a[0].b                     => -((a[0]).b)
      EXTRACT(WEEK FROM d)        => weekofyear(d)
      FLOOR(d TO HOUR)            => floor_hour(d)
      TRIM(LEADING 'x' FROM s)    => ltrim(s, 'x')
      TRIM('x' FROM s)            => trim(s, 'x')
      SUBSTRING(s FROM 2 FOR 3)   => substring(s, 2, 3)
      d + 3 DAYS                  => d + INTERVAL 3 DAY
      `A` + 7d_total              => a + `7d_total`
      a /* x */ + /*+ y */ b      => a + b
      """)
  void readsOneSpellingAsAnother(String written, String meant) {
    assertThat(expression(written))
        .usingRecursiveComparison()
        .withStrictTypeChecking()
        .ignoringFieldsOfTypes(Position.class)
        .ignoringFieldsMatchingRegexes(".*position")
        .isEqualTo(expression(meant));
  }

  @Test
  void unescapesStringsAsHiveDoes() {
    assertThat(string("'it''s' \"a\"")).isEqualTo("itsa");
    assertThat(string("'\\d\\\\d\\t\\'\\;'")).isEqualTo("d\\d\t';");
    assertThat(string("'\\101\\377\\u4e2d\\u12\\0\\Z'")).isEqualTo("A377中u12\0\032");
    assertThat(string("'\\%\\_'")).isEqualTo("\\%\\_");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      SELECT a, FROM t                         => 1:9: Remove this comma
      SELECT a b c FROM t                      => A comma seems to be missing
      SELEC a FROM t                           => 1:1: Unexpected 'SELEC'. Did you mean SELECT?
      SELECT a FORM t                          => 1:10: Unexpected 'FORM'. Did you mean FROM?
      SELECT a FROM t WEHRE a > 1              => Did you mean WHERE?
      SELECT a FROM t GROUP a                  => BY seems to be missing before 'a'
      INSERT OVERWRITE t SELECT 1              => TABLE seems to be missing before 't'
      SELECT CASE WHEN a THEN 1 FROM t         => END seems to be missing before 'FROM'
      SELECT max(a FROM t                      => 1:14: ')' seems to be missing
      SELECT (a + 1 FROM t                     => ')' seems to be missing before 'FROM'
      SELECT a FROM t WHERE (a > 1             => The '(' at x:1:23 is never closed
      SELECT a) FROM t                         => It closes nothing
      SELECT 'a FROM t                         => 1:8: This string is never closed
      SELECT 1 /* a                            => This comment is never closed
      SELECT '😀', a，b FROM t                 => 1:15: Unexpected character ，
      SELECT 1 AS 名                           => in backticks
      SELECT 1 AS 'one'                        => A name takes backticks
      SELECT a FROM (SELECT 1 a) WHERE a = 1   => A subquery in FROM needs a name
      SELECT order FROM t                      => write `order` in backticks
      CREATE TABLE t (a INT, end STRING)       => write `end` in backticks
      SELECT time FROM t                       => hive_version: 2
      SELECT date FROM t                       => hive.support.sql11.reserved.keywords=false
      DROP TABLE t CREATE TABLE t (a INT)      => 1:14: Unexpected 'CREATE' after 't'. End the statement before it with a semicolon
      SELECT a FROM t ORDER BY a UNION SELECT 1 => in brackets
      SELECT ${x}                              => There is no value for the variable ${x}
      SELECT .5                                => as in 0.5
      CREATE TABLE t (a strng)                 => Did you mean string?
      CREATE TABLE t (a INT) STORED AS ORC PARTITIONED BY (d STRING) => in this order
      SET a b                                  => Write SET name=value
      """)
  void namesTheCauseAndTheFix(String statement, String message) {
    HiveQlException error = failure(statement);
    assertThat(error).hasMessageContaining(message);
    assertThat(error.code()).isEqualTo(Code.SYNTAX);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      GRANT SELECT ON t TO USER u                      => GRANT
      SET ROLE admin                                   => SET ROLE
      CREATE MATERIALIZED VIEW v AS SELECT 1           => CREATE MATERIALIZED VIEW
      dfs -ls /data/*                                  => DFS
      CREATE TABLE t (a INT) STORED BY ICEBERG         => STORED BY
      CREATE TABLE t (a UNIONTYPE<INT, STRING>)        => UNIONTYPE
      ALTER TABLE t COMPACT 'major'                    => COMPACT
      EXPLAIN ANALYZE SELECT 1                         => EXPLAIN ANALYZE
      """)
  void refusesByName(String statement, String name) {
    HiveQlException error = failure(statement);
    assertThat(error.reason()).startsWith(name + " is not supported.");
    assertThat(error.code()).isEqualTo(Code.UNSUPPORTED);
  }

  @Test
  void olderDialectsReserveFewerWords() {
    SqlText query = text("SELECT date, user, time, start FROM t");
    assertThat(new SqlParser(new ReservedWords(1, false)).query(query).body())
        .isInstanceOfSatisfying(Select.class, select -> assertThat(select.items()).hasSize(4));
    assertThatThrownBy(() -> new SqlParser(new ReservedWords(2, false)).query(query))
        .hasMessageContaining("START is a reserved word");
  }

  @Test
  void takesLongListsAndChains() {
    Query values = parser.query(text("VALUES " + repeated(100_000, i -> "(" + i + ", 'a')", ",")));
    assertThat(((QueryBody.Values) values.body()).rows()).hasSize(100_000);
    assertThat(
            ((Expression.InList)
                    expression("a IN (" + repeated(100_000, String::valueOf, ",") + ")"))
                .list())
        .hasSize(100_000);
    assertThat(
            ((Expression.Or) expression(repeated(20_000, i -> "(a = " + i + " AND b)", " OR ")))
                .operands())
        .hasSize(20_000);
    Query union = parser.query(text(repeated(5_000, i -> "SELECT " + i, " UNION ALL ")));
    assertThat(((QueryBody.SetOperation) union.body()).operands()).hasSize(5_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      ~SELECT ~          | (                  | 1         | )
      ~SELECT ~          | if(a, 1,           | 1         | )
      ~SELECT ~          | ~CASE WHEN a THEN ~| 1         | ~ END~
      ~SELECT ~          | a[                 | 1         | ]
      ~SELECT ~          | ~(SELECT ~         | 1         | )
      ~SELECT ~          | a IN (             | 1         | )
      ~~                 | (                  | SELECT 1  | )
      ~SELECT 1 FROM ~   | (                  | t         | ~ JOIN u)~
      ~~                 | SELECT * FROM (    | SELECT 1  | ) t
      """)
  void nestsUpToTheLimitAndNoFurther(String start, String open, String middle, String close) {
    int most = SqlParser.MAX_NESTING;
    assertThat(parser.query(text(start + open.repeat(most) + middle + close.repeat(most))))
        .isNotNull();
    assertThat(failure(start + open.repeat(most + 1) + middle + close.repeat(most + 1)).code())
        .isEqualTo(Code.LIMIT_EXCEEDED);
  }

  @Test
  void refusesChainsThatWouldOverflowTheStack() {
    for (String chain :
        List.of(
            "1" + "+1".repeat(50_000),
            "NOT ".repeat(50_000) + "a",
            "a" + "[0]".repeat(50_000),
            "1 FROM t" + " JOIN t".repeat(5_000),
            "CAST(a AS " + "ARRAY<".repeat(50_000))) {
      assertThat(failure("SELECT " + chain).code()).isEqualTo(Code.LIMIT_EXCEEDED);
    }
  }

  private static String repeated(
      int count, java.util.function.IntFunction<String> item, String separator) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  private HiveQlException failure(String statement) {
    return catchThrowableOfType(HiveQlException.class, () -> parser.statement(text(statement)));
  }

  private String string(String literal) {
    return ((Expression.StringLiteral) expression(literal)).value();
  }

  private Expression expression(String text) {
    return parser.expression(text(text));
  }

  private static SqlText text(String text) {
    return SqlText.ofFile(text, "x");
  }
}

package dev.skep.tasks.jdbc;

import static dev.skep.store.TestDatabase.POSTGRESQL;
import static dev.skep.store.TestDatabase.SQLITE;
import static dev.skep.testkit.ProjectFolder.DAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.Outcome;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** PostgreSQL's COPY must give what a cursor does, which serves a query with JDBC's escapes. */
class BulkIngestTest extends DatabaseScenario {
  private Outcome ingest(String table, String keys, String sql) {
    project.write(
        "dags/p.yaml",
        """
        timezone: Asia/Kolkata
        tasks:
          %1$s:
            ingest:
              connection: remote
              into: %1$s
              max_rejects: 100%%
              %2$s
              query: |
                %3$s /* '${dt}' */ -- the end
        """
            .formatted(table, keys, sql.replace("\n", " ")));
    return project.run("p", DAY);
  }

  private void assertBothGiveTheSame(String keys, String sql) {
    ingest("copied", keys, sql).succeeded();
    ingest("fetched", keys, sql + " LIMIT {fn abs(1000)}").succeeded();
    assertThat(rows("copied")).isNotEmpty().isEqualTo(rows("fetched"));
    assertThat(rows("copied_rejects")).isEqualTo(rows("fetched_rejects"));
  }

  @Test
  void oddValuesOfEveryTypeComeAsByCursor() throws SQLException {
    use(POSTGRESQL);
    remote(
        "CREATE TYPE mood AS ENUM (E'so\\tso')",
        "CREATE TABLE odd (t TEXT, b BYTEA, n BIGINT, d NUMERIC(38,10), f REAL, g FLOAT8, ok BOOL, bit BIT(1),"
            + " bits BIT(3), dy DATE, ts TIMESTAMP, tz TIMESTAMPTZ, m mood, j JSONB, c CHAR(3), cash MONEY)",
        """
        INSERT INTO odd VALUES
        ('', '', -9223372036854775808, -0.0000000001, 'NaN', '-Infinity', true, '1', '101', '0001-01-01',
         '9999-12-31 23:59:59.999999', '1800-01-01 00:00:00.5+00', E'so\\tso', '{"a": "\\\\\\n"}', 'a', 1.5),
        ('\\N', '\\x005c4e09', 0, 9999999999999999999999999999.9999999999, 1e-45, '-0', false, '0', '000',
         '1582-10-10', '2021-03-14 02:30', '2021-03-01 00:00-03', NULL, 'null', '', -1),
        ('NaN', NULL, 1, 'NaN', 0.1, 5e-324, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
        """,
        "SELECT setseed(0.5)",
        """
        INSERT INTO odd (t, d) SELECT string_agg((ARRAY['\\', '\\.', 'N', '北', '', ' ', chr(8), chr(9), chr(10),
          chr(11), chr(12), chr(13), chr(1)])[1 + floor(random() * 13)], ''), round((random() * 1e6)::numeric, 4)
        FROM generate_series(1, 900) i GROUP BY i / 3
        """);

    assertBothGiveTheSame("", "SELECT *, encode(convert_to(t, 'UTF8'), 'hex') AS h FROM odd");
    assertThat(project.rows("SELECT h FROM copied WHERE lower(hex(t)) <> h")).isEmpty();
    assertThat(rows("copied_rejects")).singleElement().asString().contains("|3|column d: 'NaN'");
  }

  @Test
  void numbersFitOtherTypesAsByCursor() {
    use(POSTGRESQL);
    assertBothGiveTheSame(
        "columns: {a: int, b: 'decimal(4,2)', c: double, d: string, e: float}",
        "SELECT v a, v b, v c, v d, v e FROM unnest('{0,-0.00,7,7.00,99.99,100,1.005,19.989999999999998,"
            + "2147483648,-12}'::numeric[]) v");
  }

  @Test
  void timesOutsideTheCalendarAreRejected() {
    use(POSTGRESQL);
    for (String type : List.of("date", "timestamp", "timestamptz")) {
      String sql =
          "SELECT unnest('{2021-03-01,infinity,-infinity,0044-03-15 BC,10000-01-01}'::%s[]) v";
      ingest("of_" + type, "", sql.formatted(type)).succeeded();
      assertThat(rows("of_" + type)).singleElement().asString().startsWith("2021-03-01");
      assertThat(rows("of_" + type + "_rejects")).hasSize(4);
    }
  }

  @Test
  void rowsKeepTheirNumbersAndALateFailurePublishesNothing() {
    use(POSTGRESQL);
    String sql =
        "SELECT i, 1 / (%d - i) q, CASE i WHEN 70000 THEN 1000 END small FROM generate_series(1, 90000) i";
    String columns = "columns: {i: int, q: int, small: tinyint}";

    ingest("t", columns, sql.formatted(0)).succeeded();
    ingest("t", columns, sql.formatted(89000)).failed("division by zero");

    assertThat(count()).isEqualTo(89999);
    assertThat(rows("t_rejects")).singleElement().asString().contains("|70000|column small");
  }

  @Test
  void sqlitesDoublesBecomeTheDecimalsThatTheySpell() throws SQLException {
    use(SQLITE);
    Random random = new Random(5);
    StringJoiner values = new StringJoiner("), (", "INSERT INTO prices VALUES (", ")");
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      BigDecimal price =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(16, 64), random.nextInt(4));
      values.add(price.toPlainString());
      if (price.stripTrailingZeros().scale() <= 2 && price.abs().doubleValue() < 1e13) {
        kept.add(price.setScale(2).toPlainString());
      }
    }
    remote("CREATE TABLE prices (v REAL)", values.toString());

    ingest("t", "columns: {v: 'decimal(15,2)'}", "SELECT v FROM prices").succeeded();

    assertThat(project.rows("SELECT v FROM t")).isEqualTo(kept);
  }
}

package dev.skep.cluster.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.project.Project;
import dev.skep.servers.SparkConnectServer;
import dev.skep.servers.SparkJvm;
import dev.skep.testkit.Checkout;
import dev.skep.testkit.TestProject;
import dev.skep.testkit.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** What is translated for a real Spark in New York, what is refused, and what is passed on. */
@Tag("server")
class SparkTranslationTest {
  private static final String HIVE = "org.apache.hadoop.hive.ql.udf.";
  private static final String PASSED_ON = "passed to Spark as written";

  private static SparkConnectServer server;

  @TempDir Path folder;
  private TestProject project;
  private String database;

  @BeforeAll
  static void startServer() throws Exception {
    assumeTrue(SparkJvm.INSTALLATION.expected(), SparkJvm.INSTALLATION.howToInstall());
    server = new SparkConnectServer(ZoneId.of("America/New_York"));
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void createDatabase(TestInfo test) {
    project = new TestProject(folder);
    project.write(
        "config/skep.yaml",
        "timezone: UTC\nengine: spark\nengines:\n  spark: {url: '"
            + server.url(server.port())
            + "', staging: staging}\n");
    database = test.getTestMethod().orElseThrow().getName().toLowerCase(Locale.ROOT);
    project.sql("CREATE DATABASE " + database);
  }

  private List<String> rows(String script) {
    return project.rows("USE " + database + "; " + script);
  }

  private String messages(String script) {
    return project.trySql("USE " + database + ";\n" + script).messages();
  }

  @Test
  void awkwardValuesGiveTheEmbeddedEnginesAnswers() throws IOException {
    Path script = Checkout.ROOT.resolve("query-engine/spark/src/test/resources/edge-values.hql");
    Map<String, String> settings = Map.of("skep.overflow", "wrap");
    try (Project opened = project.open();
        TestSession spark = new TestSession(opened, "spark", settings, Map.of());
        TestSession embedded =
            new TestSession(opened, Project.EMBEDDED_ENGINE, settings, Map.of())) {
      spark.sql("USE " + database);
      for (SqlText statement :
          Scripts.split(SqlText.ofFile(Files.readString(script), script.toString()))) {
        assertThat(spark.sql(statement.text()))
            .as(statement.text())
            .containsExactlyInAnyOrderElementsOf(embedded.sql(statement.text()));
      }
      assertThat(spark.notes()).isEmpty();
    }
  }

  @Test
  void whatSparkCannotComputeIsRefusedByName() {
    rows("CREATE TABLE t (m DECIMAL(5,2), s STRING)");

    assertThat(messages("SELECT 1,\n  murmur_hash(m) FROM t"))
        .contains("3:3", "Hive's answer for murmur_hash(decimal(5,2))");
    assertThat(messages("SELECT from_unixtime(0, s) FROM t"))
        .contains("from_unixtime with a pattern that is not a constant");
    assertThat(messages("CREATE TABLE u AS SELECT murmur_hash(m) FROM t"))
        .contains("murmur_hash(decimal(5,2))");
    assertThat(rows("SHOW TABLES")).containsExactly("t");
  }

  @Test
  void aBinaryIsWrittenAsTextOnlyIfSparkDoesNotPadIt() {
    rows("CREATE TABLE t (b ARRAY<BINARY>); INSERT INTO t SELECT array(binary('abc'))");

    assertThat(messages("INSERT INTO t SELECT array(binary('ab'))")).contains("pad the Base64");
    assertThat(rows("SELECT CAST(b[0] AS STRING) FROM t")).containsExactly("abc");
  }

  @Test
  void eachFileLosesItsOwnHeaderAndFooter() {
    project.write("in/a.txt", "head\n1\n2\ntotal\n");
    project.write("in/b.txt", "head\n3\ntotal\n");
    project.write("in/c.txt", "head\n");
    rows(
        """
        CREATE TABLE t (s STRING) PARTITIONED BY (k INT)
          TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1');
        LOAD DATA LOCAL INPATH 'in' INTO TABLE t PARTITION (k=1);
        LOAD DATA LOCAL INPATH 'in/b.txt' INTO TABLE t PARTITION (k=2)""");

    assertThat(rows("SELECT concat(k, s) FROM t"))
        .containsExactlyInAnyOrder("11", "12", "13", "23");
    assertThat(rows("SELECT count(*) FROM t WHERE s > '1' AND k = 1")).containsExactly("2");
  }

  @Test
  void instantsAreRefused() {
    rows("CREATE TABLE t (s STRING)");

    assertThat(
            List.of(
                "CREATE TABLE u (z TIMESTAMP WITH LOCAL TIME ZONE)",
                "ALTER TABLE t ADD COLUMNS (z ARRAY<TIMESTAMPLOCALTZ>)",
                "SELECT hour(CAST(s AS TIMESTAMPLOCALTZ)) FROM t",
                "SELECT TIMESTAMPLOCALTZ '2021-01-01 UTC'"))
        .allSatisfy(sql -> assertThat(messages(sql)).contains("ZONE is not supported on Spark"));
    assertThat(rows("SET TIME ZONE Asia/Tokyo; SELECT from_unixtime(0)"))
        .containsExactly("1970-01-01 09:00:00");
  }

  @Test
  void hiveQlNeverRunsBySparksRules() {
    rows("CREATE TABLE t (n BIGINT, s STRING)");

    assertThat(messages("SELECT n FROM t WHERE n = s"))
        .contains("can lose digits")
        .doesNotContain(PASSED_ON);
    assertThat(messages("SELECT split(s, ',', 2) FROM t"))
        .contains("split does not take")
        .doesNotContain(PASSED_ON);
    assertThat(messages("SELECT no_such(s) FROM t")).contains("There is no function no_such");
    assertThat(messages("UPDATE t SET n = s"))
        .contains("Spark cannot run UPDATE")
        .doesNotContain(PASSED_ON);
  }

  @Test
  void sparksOwnSqlIsPassedOnAndLogged() {
    assertThat(rows("SELECT nanvl(1D, 2D); SELECT filter(array(1, 2), n -> n > 1)"))
        .containsExactly("1.0", "[2]");
    assertThat(messages("SELECT nanvl(1D, 2D)"))
        .contains("Hive does not have the function nanvl", PASSED_ON);
    assertThat(messages("SELECT 1::INT")).contains(PASSED_ON);
    assertThat(rows("SET skep.dialect=spark; SELECT split('a,b,c', ',', 2)"))
        .containsExactly("[\"a\",\"b,c\"]");
    assertThat(rows("CREATE TEMPORARY VIEW v AS SELECT '7.9' AS s; SELECT s = 7 FROM v"))
        .containsExactly("false");
  }

  @Test
  void usersFunctionsAndMacrosRunInsideHiveQl() {
    assertThat(
            rows(
                """
                CREATE TABLE t AS SELECT explode(array('9.7', 'http://a/b')) AS s;
                CREATE TEMPORARY FUNCTION field AS '%1$sUDFReverse';
                CREATE FUNCTION max_by AS '%1$sgeneric.GenericUDAFMax';
                CREATE TEMPORARY FUNCTION url_parts AS '%1$sgeneric.GenericUDTFParseUrlTuple';
                CREATE TEMPORARY FUNCTION elements AS '%1$sgeneric.GenericUDTFExplode';
                CREATE TEMPORARY MACRO is_seven(x STRING) x = 7;
                SELECT field(s), is_seven(field(s)), count(*) FROM t WHERE s < 'a' GROUP BY field(s);
                SELECT max_by(s) FROM t;
                SELECT max_by(length(s)) OVER () FROM t LIMIT 1;
                SELECT host, path FROM t LATERAL VIEW url_parts(s, 'HOST', 'PATH') p AS host, path WHERE host IS NOT NULL;
                SELECT elements(split(s, '[.]')) FROM t WHERE s < 'a'
                """
                    .formatted(HIVE)))
        .containsExactly("7.9|false|1", "http://a/b", "10", "a|/b", "9", "7");
    assertThat(rows("SELECT max_by(s) = 9 FROM t WHERE s < 'a'")).containsExactly("false");
  }

  @Test
  void aViewFollowsTheRulesOfTheDialectThatMadeIt() {
    rows(
        """
        CREATE TABLE t AS SELECT '7.9' AS s, 7 AS n;
        CREATE VIEW of_hive AS SELECT *, s = n FROM t;
        ALTER TABLE t ADD COLUMNS (later INT);
        SET skep.dialect=spark;
        CREATE VIEW of_spark AS SELECT s = n AS same FROM t
        """);

    assertThat(rows("SELECT * FROM of_hive; SELECT * FROM of_spark"))
        .containsExactly("7.9|7|false", "true");
    assertThat(messages("SELECT * FROM of_spark")).contains("of_spark was made in Spark's SQL");
  }

  @Test
  void timestampsReadAsTheClustersOtherJobsSeeThem() throws IOException {
    for (String format : List.of("USING parquet", "STORED AS ORC", "STORED AS TEXTFILE")) {
      String theirs = "SET skep.dialect=spark; ";
      rows(
          theirs
              + "DROP TABLE IF EXISTS t; CREATE TABLE t (ts TIMESTAMP) "
              + format
              + "; INSERT INTO t SELECT timestamp_seconds(0)");
      rows("INSERT INTO t SELECT TIMESTAMP '2021-07-01 12:00:00'");

      assertThat(rows("SELECT ts FROM t ORDER BY ts"))
          .as(format)
          .containsExactly("1969-12-31 19:00:00", "2021-07-01 12:00:00");
      assertThat(rows(theirs + "SELECT unix_seconds(ts) FROM t ORDER BY ts"))
          .as(format)
          .containsExactly("0", "1625155200");
    }
    assertThat(messages("INSERT INTO t SELECT TIMESTAMP '2021-03-14 02:30:00'"))
        .contains("a time that America/New_York skips");

    project.write("in.csv", "ts\n2021-01-01 08:00:00\n");
    project.write(
        "dags/p.yaml",
        """
        tasks:
          in: {ingest: {from: in.csv, into: %1$s.ingested, columns: {ts: timestamp}}}
          out: {export: {select: SELECT ts FROM %1$s.ingested, to: out.csv}}
          as_written: {export: {select: "SELECT ts::TIMESTAMP AS ts FROM %1$s.ingested", to: as_written.csv}, after: in}
        """
            .formatted(database));
    project.run("p", "2021-01-01").succeeded();
    assertThat(rows("SELECT ts FROM ingested")).containsExactly("2021-01-01 08:00:00");
    assertThat(folder.resolve("out.csv")).content().contains("2021-01-01 08:00:00");
    assertThat(folder.resolve("as_written.csv")).content().contains("2021-01-01 08:00:00");
  }

  @Test
  void aTextPartitionInAFolderOfItsOwnIsReadAsHiveReadsItAndKeepsItsFiles() {
    project.write("raw/a.txt", " 1.5,2021-03-04 05:06:07,2021-03-04T05:06\n");

    assertThat(
            rows(
                """
                CREATE TABLE t (m DECIMAL(4,2), d DATE, ts TIMESTAMP) PARTITIONED BY (k INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
                ALTER TABLE t ADD PARTITION (k=1) LOCATION '%s';
                INSERT INTO t PARTITION (k=2) SELECT m + 1, d, ts FROM t;
                SELECT * FROM t ORDER BY k
                """
                    .formatted(folder.resolve("raw"))))
        .containsExactly(
            "1.50|2021-03-04|2021-03-04 05:06:00|1", "2.50|2021-03-04|2021-03-04 05:06:00|2");
    assertThat(folder.resolve("raw/a.txt")).exists();
  }

  @Test
  void droppingATableDeletesItsFilesUnlessItIsExternal() {
    project.write("raw/a.txt", "1\n");
    String columns = " TABLE t (n INT) LOCATION '" + folder.resolve("raw") + "'; ";

    assertThat(
            rows(
                "CREATE EXTERNAL" + columns + "DROP TABLE t; CREATE" + columns + "SELECT n FROM t"))
        .containsExactly("1");
    assertThat(rows("DROP TABLE t; CREATE EXTERNAL" + columns + "SELECT n FROM t")).isEmpty();
  }
}

package dev.skep.testkit.contract;

import static dev.skep.testkit.RunOption.param;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** What a user gets on every engine. Each test has a project and a database of its own. */
public abstract class EngineContract {
  protected static final String DAY = "2021-03-28";
  protected static final String NEXT_DAY = "2021-03-29";

  @TempDir protected Path folder;
  protected TestProject project;
  protected String database;

  /** The settings that choose the engine. */
  protected abstract String settings();

  @BeforeEach
  void createProject(TestInfo test) {
    database = test.getTestMethod().orElseThrow().getName().toLowerCase(Locale.ROOT);
    project = new TestProject(folder).write("config/skep.yaml", settings());
    project.sql("CREATE DATABASE IF NOT EXISTS " + database);
  }

  /** Writes the pipeline p, in which {@code db.} stands for the test's database. */
  protected void pipeline(String yaml) {
    project.write("dags/p.yaml", yaml.replace("db.", database + "."));
  }

  protected List<String> sql(String script) {
    return project.sql("USE " + database + ";" + script);
  }

  @Test
  void aFileIsIngestedCleanedAndExported() throws IOException {
    project.write(
        "in.csv",
        """
        id,name,price,at
        1, 北京 ,1.50,2021-03-28 01:30:00
        1,北京,1.50,2021-03-28 01:30:00
        2,,0.25,2021-03-28 12:00:00
        3,it's,-1,2021-03-28 12:00:00
        x,bad,1,2021-03-28 12:00:00
        """);
    pipeline(
        """
        timezone: Europe/London
        tasks:
          raw:
            ingest:
              from: in.csv
              into: db.raw
              max_rejects: 1
              columns: {id: int, name: string, price: "decimal(5,2)", at: timestamp}
          clean:
            clean: {from: db.raw, into: db.clean, trim: true, dedupe: true, rules: {sale: price > 0}}
            checks: [not_null: [id]]
          out:
            export:
              select: WITH c AS (SELECT * FROM db.clean) SELECT id, name, price, `at` FROM c ORDER BY name
              to: out.csv
        """);

    project.validate().succeeded();
    assertThat(sql("SHOW TABLES")).isEmpty();
    project.run("p", DAY).succeeded();

    assertThat(Files.readAllLines(folder.resolve("out.csv")))
        .containsExactly(
            "id,name,price,at", "1,北京,1.50,2021-03-28 01:30:00", "2,,0.25,2021-03-28 12:00:00");
    assertThat(sql("SELECT line FROM raw_rejects; SELECT reason, dt FROM clean_rejects"))
        .containsExactly("6", "sale\t" + DAY);
  }

  @Test
  void anExportRefusesAnUnsetVariable() {
    pipeline("tasks: {t: {export: {to: out.csv, select: \"SELECT '${hiveconf:day}' AS d\"}}}");
    project.run("p", DAY).invalid("no value for the variable ${hiveconf:day}");
    assertThat(folder.resolve("out.csv")).doesNotExist();
  }

  @Test
  void tasksReplaceOnlyTheirOwnSlices() {
    pipeline(
        """
        params: {region: eu, n: 1}
        tasks:
          fixed:
            load: {into: db.t, partition: {region: "${region}"}, select: "SELECT ${n} AS n"}
          picked:
            load:
              into: db.u
              partition: {region: "${region}"}
              dynamic: true
              select: SELECT ${n} AS n, '${dt}' AS dt
        """);
    project.run("p", DAY).succeeded();
    project.run("p", DAY, param("region", "us"), param("n", "2")).succeeded();
    project.run("p", DAY, param("n", "3")).succeeded();

    assertThat(sql("SELECT n, region FROM t UNION ALL SELECT n, region FROM u"))
        .containsExactlyInAnyOrder("3\teu", "2\tus", "3\teu", "2\tus");
  }

  @Test
  void anInsertThatWouldDamageAValueFails() {
    sql(
        """
        CREATE TABLE t (n INT, d DECIMAL(4,2), v VARCHAR(3), s STRING) PARTITIONED BY (p TINYINT)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
        CREATE TABLE u (s STRING) STORED AS TEXTFILE""");
    Map.of(
            "t PARTITION (p) SELECT 3000000000L, 1, 'a', 'a', 1", "column n",
            "t PARTITION (p=1) SELECT 1, 99.995, 'a', 'a'", "column d",
            "t PARTITION (p=1) VALUES (1, 1, 'abcd', 'a')", "column v",
            "t PARTITION (p=1) SELECT 1, 1, 'a', 'a,b'", "column s",
            "t PARTITION (p) SELECT 1, 1, 'a', 'a', 300", "column p",
            "u SELECT 'a\\nb'", "column s",
            "u SELECT 'a\\001b'", "column s")
        .forEach(
            (insert, column) ->
                project
                    .trySql("USE " + database + "; INSERT INTO " + insert)
                    .failed(column, "skep.overflow=wrap"));

    assertThat(
            sql(
                """
                INSERT INTO t PARTITION (p) SELECT -2147483648L, 99.994, 'abc', 'a;b', 127;
                SET skep.overflow=wrap;
                INSERT INTO t PARTITION (p=1) SELECT 3000000000L, 123.45, 'a', 'a';
                SELECT * FROM t ORDER BY p"""))
        .containsExactly("-1294967296\tNULL\ta\ta\t1", "-2147483648\t99.99\tabc\ta;b\t127");
  }

  @Test
  void aFailedCheckPublishesNothing() {
    sql(
        """
        CREATE TABLE t (n INT) PARTITIONED BY (dt STRING) STORED AS PARQUET;
        INSERT INTO t PARTITION (dt='2021-03-28') SELECT 1""");
    pipeline(
        """
        params: {n: 0}
        tasks:
          t:
            load: {into: db.t, select: "SELECT CAST(${n} AS INT) AS n LIMIT ${n}"}
            checks: [assert: n < 5]
        """);

    project.run("p", DAY, param("n", "7")).failed("n=7");
    project.run("p", DAY).failed("The result is empty");

    assertThat(sql("SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void aScriptReadsItsOwnWritesAndOverwritesATableFromItself() {
    sql(
        """
        CREATE TABLE t (n INT) PARTITIONED BY (k STRING) STORED AS ORC;
        CREATE TABLE seen (k STRING, n INT);
        INSERT INTO t PARTITION (k) VALUES (1, 'a/b'), (2, 'kept'), (3, NULL), (4, 'gone')""");
    pipeline(
        """
        tasks:
          t:
            sql: |
              INSERT OVERWRITE TABLE db.t PARTITION (k) SELECT n * 10, k FROM db.t WHERE n IN (1, 3);
              INSERT INTO db.t PARTITION (k='new') SELECT 5;
              ALTER TABLE db.t DROP PARTITION (k='gone');
              INSERT OVERWRITE TABLE db.seen SELECT t.k, t.n FROM db.t;
        """);

    project.run("p", DAY).succeeded();

    List<String> expected =
        List.of("a/b\t10", "kept\t2", "new\t5", "__HIVE_DEFAULT_PARTITION__\t30");
    assertThat(sql("SELECT k, n FROM t")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(sql("SELECT k, n FROM seen")).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aDynamicLoadKeepsAnotherPeriodsRowsUnlessItMerges() {
    String load =
        """
        tasks:
          t:
            load:
              into: db.t
              dynamic: true
              select: SELECT '${dt}' AS id, '2021-01-01' AS dt
        """;
    pipeline(load);
    project.run("p", DAY).succeeded();
    project.run("p", NEXT_DAY).failed("which the run for " + DAY + " wrote");

    pipeline(load + "      merge_key: [id]\n");
    project.run("p", NEXT_DAY).succeeded();

    assertThat(sql("SELECT id FROM t")).containsExactlyInAnyOrder(DAY, NEXT_DAY);
  }

  @Test
  void aRerunTakesBackWhatWasAppendedMergedAndPicked() {
    sql(
        """
        CREATE TABLE source (id INT, k STRING) PARTITIONED BY (dt STRING);
        CREATE TABLE log (id INT) PARTITIONED BY (dt STRING);
        CREATE VIEW seen AS SELECT * FROM source;
        INSERT INTO source PARTITION (dt) VALUES (1, 'a', '2021-03-28'), (9, 'b', '2021-03-28'), (1, 'c', '2021-03-29')""");
    pipeline(
        """
        tasks:
          append: {sql: "INSERT INTO db.log PARTITION (dt='${dt}') SELECT id FROM db.source WHERE dt = '${dt}'"}
          merge: {load: {from: db.source, into: db.merged, partition_by: [], merge_key: [id]}}
          pick: {load: {into: db.picked, dynamic: true, partition_by: [k], select: "SELECT id, k FROM db.seen WHERE dt = '${dt}'"}}
        """);
    project.backfill("p", DAY, NEXT_DAY).succeeded();
    sql("INSERT OVERWRITE TABLE source PARTITION (dt='2021-03-28') VALUES (1, 'a'), (2, 'd')");
    project.run("p", DAY).succeeded();
    assertThat(sql("SELECT id FROM log")).containsExactlyInAnyOrder("1", "2", "1");
    assertThat(sql("SELECT id, k FROM merged")).containsExactlyInAnyOrder("1\tc", "2\td");
    assertThat(sql("SHOW PARTITIONS picked")).containsExactly("k=a", "k=c", "k=d");

    assertThat(project.stale()).doesNotContain("the view");
    sql("ALTER VIEW seen AS SELECT * FROM source WHERE id > 1");
    assertThat(project.stale()).contains(".seen has changed");
  }

  @Test
  void refreshRerunsOnlyThePeriodWhoseInputChanged() {
    sql(
        """
        CREATE TABLE source (n INT) PARTITIONED BY (dt STRING);
        INSERT INTO source PARTITION (dt) VALUES (1, '2021-03-28'), (2, '2021-03-29')""");
    pipeline("tasks:\n  t:\n    aggregate: {from: db.source, into: db.t, measures: {n: sum(n)}}");
    project.backfill("p", DAY, NEXT_DAY).succeeded();
    sql("INSERT INTO source PARTITION (dt='2021-03-29') VALUES (40)");

    assertThat(project.stale()).contains(NEXT_DAY).doesNotContain(DAY);
    project.refresh().succeeded();

    assertThat(sql("SELECT n FROM t")).containsExactlyInAnyOrder("1", "42");
    project.run("p", "2021-03-30").failed("dt=2021-03-30", "is missing");
  }

  @Test
  void aNewColumnIsAddedAndOldPartitionsAreDroppedByRange() {
    sql(
        """
        CREATE TABLE t (n INT) PARTITIONED BY (dt STRING) STORED AS PARQUET;
        INSERT INTO t PARTITION (dt) VALUES (0, '2021-03-27'), (1, '2021-03-28');
        ALTER TABLE t DROP PARTITION (dt < '2021-03-28')""");
    pipeline("tasks:\n  t:\n    load: {into: db.t, select: \"SELECT 2 AS n, 'new' AS s\"}");

    project.run("p", NEXT_DAY).succeeded();

    assertThat(sql("SELECT n, s FROM t")).containsExactlyInAnyOrder("1\tNULL", "2\tnew");
  }

  @Test
  void validateKnowsTheStoredTables() {
    sql("CREATE TABLE source (amount INT)");
    pipeline("tasks:\n  t:\n    load: {into: db.t, select: SELECT amuont FROM db.source}");

    project.validate().invalid("dags/p.yaml:3:", "amuont");
  }

  @Test
  void valuesPrintAsInHive() {
    assertThat(
            sql(
                """
                SELECT CAST(1.1 AS FLOAT), 1e10, CAST(0 AS DECIMAL(20,10)), CAST('x' AS INT), 'it''s',
                  DATE '1500-01-01', TIMESTAMP '2021-03-28 01:30:00.5', array('a"b', NULL),
                  map(1, named_struct('d', DATE '2021-01-01', 'b', true))"""))
        .containsExactly(
            "1.1\t1.0E10\t0.0000000000\tNULL\tits\t1500-01-01\t2021-03-28 01:30:00.5"
                + "\t[\"a\\\"b\",null]\t{1:{\"d\":\"2021-01-01\",\"b\":true}}");
  }

  /** False for a server in UTC that does not let a session choose its time zone. */
  protected boolean canChangeZone() {
    return true;
  }

  @Test
  void aTimeIsInTheSessionsZoneOrIsRefused() {
    sql("CREATE VIEW epoch AS SELECT from_unixtime(0) AS t");
    String inShanghai = "USE " + database + "; SET hive.local.time.zone=Asia/Shanghai;";
    assertThat(
            sql(
                "SET hive.local.time.zone=UTC; SELECT t FROM epoch;"
                    + inShanghai
                    + "SELECT 'from_unixtime(0)'"))
        .containsExactly("1970-01-01 00:00:00", "from_unixtime(0)");

    Map.of(
            "SELECT unix_timestamp('1970-01-01 08:00:00')", "0",
            "SELECT t FROM epoch", "1970-01-01 08:00:00")
        .forEach(
            (query, answer) -> {
              if (canChangeZone()) {
                assertThat(sql(inShanghai + query)).containsExactly(answer);
              } else {
                project.trySql(inShanghai + query).failed("hive.local.time.zone", "Asia/Shanghai");
              }
            });
  }

  @Test
  void aFailedCheckHoldsBackACreateTableAs() {
    pipeline(
        """
        params: {n: 1}
        tasks:
          t:
            sql: DROP TABLE IF EXISTS db.t; CREATE TABLE db.t STORED AS ORC AS SELECT ${n} AS n
            checks: [{assert: n < 5, table: db.t}]
        """);

    project.run("p", DAY, param("n", "7")).failed("n=7");
    assertThat(sql("SHOW TABLES")).isEmpty();
    project.run("p", DAY).succeeded();
    project.run("p", DAY, param("n", "8")).failed("n=8");
    assertThat(sql("SELECT n FROM t")).containsExactly("1");
    project.run("p", DAY, param("n", "2")).succeeded();
    assertThat(sql("SELECT n FROM t; SHOW TABLES")).containsExactly("2", "t");
  }

  @Test
  void aFailedCheckHoldsBackATableThatIsDroppedAndMadeAgain() {
    sql("CREATE TABLE t (old INT); INSERT INTO t VALUES (1)");
    pipeline(
        """
        params: {n: 1}
        tasks:
          t:
            sql: |
              CREATE TABLE db.kept AS SELECT old FROM db.t;
              DROP TABLE db.t;
              CREATE TABLE db.t (n INT) PARTITIONED BY (k STRING);
              INSERT INTO db.t PARTITION (k='a') SELECT old + ${n} FROM db.kept;
              DROP TABLE db.kept;
            checks: [{assert: n < 5, table: db.t}]
        """);

    project.run("p", DAY, param("n", "7")).failed("n=8");
    assertThat(sql("SELECT old FROM t; SHOW TABLES")).containsExactly("1", "t");
    project.run("p", DAY).succeeded();
    assertThat(sql("SELECT n, k FROM t; SHOW TABLES")).containsExactly("2\ta", "t");
  }

  @Test
  void aFailedCheckHoldsBackATableThatIsRenamedIntoPlace() {
    sql("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)");
    pipeline(
        """
        params: {n: 1}
        tasks:
          t:
            sql: |
              CREATE TABLE db.t_tmp AS SELECT n + ${n} AS n FROM db.t;
              DROP TABLE db.t;
              ALTER TABLE db.t_tmp RENAME TO db.t;
            checks: [{assert: n < 5, table: db.t}]
        """);

    project.run("p", DAY, param("n", "7")).failed("n=8");
    assertThat(sql("SELECT n FROM t; SHOW TABLES")).containsExactly("1", "t");
    project.run("p", DAY).succeeded();
    assertThat(sql("SELECT n FROM t; SHOW TABLES")).containsExactly("2", "t");
  }

  @Test
  void aFailedCheckHoldsBackASwapOfTablesAndSeesEveryPartition() {
    sql(
        """
        CREATE TABLE t (n INT) PARTITIONED BY (dt STRING);
        CREATE TABLE t_new LIKE t;
        INSERT INTO t PARTITION (dt='2020-01-01') VALUES (1);
        INSERT INTO t_new PARTITION (dt='2020-01-02') VALUES (3)""");
    pipeline(
        """
        params: {n: 1}
        tasks:
          t:
            sql: |
              ALTER TABLE db.t RENAME TO db.t_old;
              ALTER TABLE db.t_new RENAME TO db.t;
              INSERT INTO db.t PARTITION (dt='2020-01-03') SELECT n + ${n} FROM db.t_old;
              DROP TABLE db.t_old;
              DROP TABLE IF EXISTS db.t_new;
            checks: [{assert: n < 5, table: db.t}]
        """);

    project.run("p", DAY, param("n", "7")).failed("n=8");
    assertThat(sql("SELECT n FROM t; SHOW TABLES")).containsExactly("1", "t", "t_new");
    project.run("p", DAY).succeeded();
    assertThat(sql("SELECT n FROM t; SHOW TABLES")).containsExactlyInAnyOrder("3", "2", "t");
  }

  @Test
  void settingsAndTemporaryTablesStayInTheirSession() {
    assertThat(
            sql("SET my.name=one; CREATE TEMPORARY TABLE t (n INT); SET my.name; SELECT * FROM t"))
        .containsExactly("my.name=one");

    assertThat(sql("SET my.name; SHOW TABLES")).containsExactly("my.name is undefined");
  }
}

package dev.skep.tasks.rerun;

import static dev.skep.testkit.RunOption.param;
import static dev.skep.testkit.RunOption.task;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefreshTest extends RerunScenario {
  private static final String TOTAL =
      "total: {aggregate: {from: ods.e, into: total, measures: {v: sum(v)}}}";

  private void runFirstDay(String... tasks) {
    define(tasks);
    deliver(1, "1,10", "2,20");
    run(1).succeeded();
    assertThat(project.stale()).isEmpty();
  }

  private void refreshesFor(String reason) {
    assertThat(project.refresh().succeeded().messages()).contains(reason);
    assertThat(project.stale()).isEmpty();
  }

  @Test
  void aViewUnderAViewIsRedefined() {
    project.sql("CREATE VIEW inside AS SELECT 1 AS n; CREATE VIEW outside AS SELECT n FROM inside");
    runFirstDay("v: {load: {into: v, select: SELECT n FROM outside}}");
    project.sql("ALTER VIEW inside AS SELECT 2 AS n");
    refreshesFor("the view default.inside has changed");
    assertThat(rows("v")).containsExactly("2," + day(1));
  }

  @Test
  void aViewOfEachPeriodIsGivenBackToItsReader() {
    String view = "view: {sql: \"CREATE OR REPLACE VIEW today AS SELECT v " + TODAY + "\"}";
    define(view, "s: {load: {into: s, select: SELECT sum(v) AS v FROM today}}");
    deliver(1, "1,10");
    deliver(2, "1,20");
    backfill(1, 2).succeeded();
    assertThat(project.stale()).isEmpty();
    deliver(1, "1,11");
    project.refresh().succeeded();
    assertThat(rows("s")).containsExactly("11," + day(1), "20," + day(2));
    assertThat(rows("today")).containsExactly("20");
  }

  @Test
  void theWayThatATableIsReadIsCorrected() {
    project.write("raw/a.txt", "9\n1\n");
    project.sql("CREATE EXTERNAL TABLE raw (n INT) LOCATION 'raw'");
    runFirstDay("s: {load: {into: s, select: SELECT sum(n) AS n FROM raw}}");
    project.sql("ALTER TABLE raw SET TBLPROPERTIES ('a'='b')");
    assertThat(project.stale()).isEmpty();
    project.sql("ALTER TABLE raw SET TBLPROPERTIES ('skip.header.line.count'='1')");
    refreshesFor("the SerDe or schema of default.raw has changed");
    assertThat(rows("s")).containsExactly("1," + day(1));
    project.sql("ALTER TABLE raw ADD COLUMNS (m INT)");
    refreshesFor("the SerDe or schema of default.raw has changed");
  }

  @Test
  void theSerDeOfAPartitionIsCorrected() {
    project.write("raw/a.txt", "1;2\n");
    project.sql(
        "CREATE EXTERNAL TABLE raw (m INT, n INT) PARTITIONED BY (k INT); ALTER TABLE raw ADD PARTITION (k=1) LOCATION 'raw'");
    runFirstDay("s: {load: {into: s, select: SELECT sum(n) AS n FROM raw}}");
    project.sql("ALTER TABLE raw PARTITION (k=1) SET SERDEPROPERTIES ('field.delim'='\\073')");
    refreshesFor("default.raw");
    assertThat(rows("s")).containsExactly("2," + day(1));
  }

  @Test
  void aSchemaFileIsEdited() {
    String schema = "{'type':'record','name':'r','fields':[{'name':'n','type':'int'}%s]}";
    String field = ",{'name':'rate','type':'int','default':%d}";
    project.write("r.avsc", schema.formatted("").replace('\'', '"'));
    project.sql(
        "CREATE TABLE raw PARTITIONED BY (k INT) STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='r.avsc'); INSERT INTO raw PARTITION (k=1) VALUES (1)");
    project.write("r.avsc", schema.formatted(field.formatted(2)).replace('\'', '"'));
    runFirstDay("s: {load: {into: s, select: SELECT rate FROM raw}}");
    project.write("r.avsc", schema.formatted(field.formatted(3)).replace('\'', '"'));
    refreshesFor("the SerDe or schema of default.raw has changed");
    assertThat(rows("s")).containsExactly("3," + day(1));
  }

  @Test
  void aTransformScriptIsEdited() {
    project.write("t.sh", "cat\n");
    runFirstDay(
        "t: {sql: \"ADD FILE t.sh; CREATE TABLE IF NOT EXISTS t (s STRING); INSERT OVERWRITE TABLE t SELECT TRANSFORM('a') USING 'sh t.sh' AS s\"}");
    project.write("t.sh", "tr a b\n");
    refreshesFor("the file t.sh has changed");
    assertThat(rows("t")).containsExactly("b");
  }

  @Test
  void aFileIsPutInAManagedPartition() throws IOException {
    runFirstDay(TOTAL);
    Path folder = project.folder().resolve("warehouse/ods.db/e/dt=" + day(1));
    Files.copy(folder.resolve(folder.toFile().list()[0]), folder.resolve("extra.parquet"));
    refreshesFor("was rewritten");
    assertThat(rows("total")).containsExactly("60," + day(1));
  }

  @Test
  void aFileIsWithdrawnButAllAreArchived() {
    project.write("in/" + day(1) + "-copy.csv", "id,v\n3,5\n");
    runFirstDay(TOTAL);
    delete("in/" + day(1) + "-copy.csv");
    refreshesFor("-copy.csv was withdrawn");
    assertThat(rows("total")).containsExactly("30," + day(1));

    delete("in/" + day(1) + ".csv");
    assertThat(project.stale()).isEmpty();
    project.write("in/" + day(1) + "-late.csv", "id,v\n4,1\n");
    assertThat(project.refresh().failed().messages()).contains("which it read, is gone");
    assertThat(rows("total")).containsExactly("30," + day(1));
  }

  @Test
  void aTaskIsAddedEvenAfterTheRunsHaveExpired() {
    runFirstDay();
    project.clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(500)));
    deliver(2, "1,5");
    run(2).succeeded();
    define(TOTAL);
    refreshesFor("it is new");
    assertThat(rows("total")).containsExactly("30," + day(1), "5," + day(2));
  }

  @Test
  void anIdenticalRerunKeepsTheVersionBefore() {
    String shuffled =
        "s: {sql: \"DROP TABLE IF EXISTS s; CREATE TABLE s AS SELECT id, v "
            + TODAY
            + " ORDER BY rand()\"}";
    runFirstDay(TOTAL, shuffled, "n: {load: {into: n, select: SELECT count(*) AS n FROM s}}");
    deliver(1, IntStream.rangeClosed(1, 50).mapToObj(id -> id + ",1").toArray(String[]::new));
    run(1).succeeded();
    run(1, task("raw"), task("s")).succeeded();
    assertThat(project.stale()).isEmpty();
    project.restore("ods.e");
    assertThat(rows("ods.e")).hasSize(2);
  }

  @Test
  void aDatabaseIsNeverReadAgain() throws Exception {
    String url = "jdbc:sqlite:" + project.folder().resolve("x.db");
    String yaml =
        "tasks: {raw: {ingest: {connection: db, query: \"select %s from o where day = '${dt}'\", into: o}}}";
    project
        .write("config/skep.yaml", "connections: {db: {url: \"" + url + "\"}}")
        .write("dags/p.yaml", yaml.formatted("status"));
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "create table o (status text, day text); insert into o values ('new', '2021-01-01')");
      run(1).succeeded();
      statement.executeUpdate("update o set status = 'paid'");
    }
    project.write("dags/p.yaml", yaml.formatted("upper(status) as status"));
    assertThat(project.refresh().failed().messages()).contains("reads a database");
    assertThat(rows("o")).containsExactly("new," + day(1));
  }

  @Test
  void aQueryThatNamesItsPeriodOnlyInACommentIsASnapshot() {
    project.write("config/skep.yaml", "connections: {db: {url: \"jdbc:sqlite:x.db\"}}");
    project.write(
        "dags/p.yaml",
        "tasks: {raw: {ingest: {connection: db, query: \"select 1 /* where day = '${dt}' */\", into: o}}}");
    run(1).invalid("is a snapshot");
  }

  @Test
  void aPipelineIsRefreshedThroughAnother() {
    runFirstDay();
    project.write("dags/q.yaml", "tasks: {" + TOTAL + "}").run("q", day(1)).succeeded();
    deliver(1, "1,7");
    project.refresh("q").succeeded();
    assertThat(rows("total")).containsExactly("7," + day(1));
  }

  @Test
  void anOldPeriodOfATableThatNoTaskReadsIsNotStale() {
    define("last: {load: {from: ods.e, into: last, partition_by: []}}");
    deliver(1, "1,10");
    deliver(2, "1,20");
    backfill(1, 2).succeeded();
    deliver(1, "1,11");
    assertThat(project.refresh().succeeded().messages()).doesNotContain("last");
    assertThat(rows("last")).containsExactly("1,20");
  }

  @Test
  void aViewThatPointsAtTheDaysTableIsNoChange() {
    define(
        """
        v:
          sql: |
            DROP TABLE IF EXISTS day_${dt:yyyyMMdd};
            CREATE TABLE day_${dt:yyyyMMdd} AS SELECT v %1$s;
            CREATE OR REPLACE VIEW latest AS SELECT v FROM day_${dt:yyyyMMdd};
            CREATE OR REPLACE VIEW today AS SELECT v FROM ods.e WHERE dt = '${hivevar:dt}'
        s: {load: {into: s, select: SELECT latest.v + today.v AS v FROM latest JOIN today}}"""
            .formatted(TODAY));
    deliver(1, "1,10");
    deliver(2, "1,20");
    backfill(1, 2).succeeded();
    assertThat(project.stale()).isEmpty();
    assertThat(rows("s")).containsExactly("20," + day(1), "40," + day(2));
  }

  @Test
  void aTableThatAnotherTaskSwapsIntoPlaceIsFollowed() {
    runFirstDay(
        "build: {sql: \"CREATE TABLE stage AS SELECT sum(v) AS v " + TODAY + "\"}",
        "swap: {sql: \"DROP TABLE IF EXISTS live; ALTER TABLE stage RENAME TO live\"}");
    deliver(1, "1,7");
    refreshesFor("swap");
    assertThat(rows("live")).containsExactly("7");
  }

  @Test
  void aReaderInAnotherPipelineGetsTheStateThatItHad() {
    define("m: {load: {from: ods.e, into: m, partition_by: [], merge_key: [id]}}");
    project.write(
        "dags/q.yaml", "tasks: {s: {load: {into: s, select: SELECT sum(v) AS v FROM m}}}");
    deliver(1, "1,1");
    deliver(2, "2,10");
    deliver(3, "3,100");
    run(1).succeeded();
    project.run("q", day(1)).succeeded();
    backfill(2, 3).succeeded();
    project.run("q", day(2)).succeeded();
    deliver(1, "1,2");
    project.refresh().succeeded();
    assertThat(rows("s")).containsExactly("112," + day(2), "2," + day(1));
  }

  @Test
  void aDeletedTasksSliceIsLeftForTheUser() {
    String slice = "%1$s: {load: {from: ods.e, into: sliced, partition: {region: %1$s}}}";
    runFirstDay(slice.formatted("eu"), slice.formatted("us"));
    define(slice.formatted("eu"));
    assertThat(project.refresh().failed().messages())
        .contains("region=us has the rows of the deleted task us");
    project.sql("ALTER TABLE sliced DROP PARTITION (region = 'us')");
    project.refresh().succeeded();
  }

  @Test
  void aPartitionThatARunWithParametersDroppedComesBack() {
    project.write(
        "dags/p.yaml",
        "params: {floor: 0}\ntasks:\n"
            + RAW
            + "  s: {load: {into: s, partition_by: [dt, id], select: \"SELECT v, id %s AND v > ${floor}\"}}"
                .formatted(TODAY));
    deliver(1, "1,10", "2,20");
    run(1).succeeded();
    run(1, param("floor", "15")).succeeded();
    assertThat(rows("s")).hasSize(1);
    project.refresh().succeeded();
    assertThat(rows("s")).hasSize(2);
  }
}

package dev.skep.tasks.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RowChangeRerunTest extends RerunScenario {
  private static final String CREATE =
      "CREATE TABLE IF NOT EXISTS m (id INT, v INT) STORED AS PARQUET; ";
  private static final String MERGE =
      "m: {sql: \""
          + CREATE
          + "MERGE INTO m USING (SELECT id, v "
          + TODAY
          + ") s ON m.id = s.id WHEN MATCHED AND s.v = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = m.v + s.v"
          + " WHEN NOT MATCHED AND s.v > 0 THEN INSERT VALUES (s.id, s.v)\"}";

  @Test
  void aCorrectedPeriodIsAppliedOnceAndLaterOnesAreReplayed() {
    define(MERGE);
    deliver(1, "1,10");
    deliver(2, "1,20", "2,5");
    deliver(3, "1,1");
    backfill(1, 3).succeeded();
    deliver(2, "1,30");
    project.refresh().succeeded();
    assertThat(rows("m")).containsExactly("1,41");
    assertThat(project.stale()).isEmpty();
  }

  @Test
  void aRerunBringsBackAFileThatThePeriodHadDeletedWhole() {
    define(MERGE);
    deliver(1, "1,10");
    deliver(2, "1,0");
    deliver(3, "3,30");
    backfill(1, 3).succeeded();
    deliver(2, "2,20");
    project.refresh().succeeded();
    assertThat(rows("m")).containsExactly("1,10", "2,20", "3,30");
  }

  @Test
  void aPeriodThatChangedNothingIsRunAgainWhenItsRowsArrive() {
    define(MERGE);
    deliver(1, "1,10");
    deliver(2, "2,0");
    deliver(3, "2,7");
    backfill(1, 3).succeeded();
    deliver(1, "1,10", "2,20");
    project.refresh().succeeded();
    assertThat(rows("m")).containsExactly("1,10", "2,7");
    assertThat(project.stale()).isEmpty();
  }

  @Test
  void rowsThatWereTakenBackAsFilesDoNotReturnWithAnOldVersion() {
    define(MERGE);
    deliver(1, "1,10");
    deliver(2, "2,20");
    deliver(3, "1,1");
    run(2).succeeded();
    deliver(2, "9,0");
    run(1).succeeded();
    run(3).succeeded();
    deliver(1, "1,30");
    project.refresh().succeeded();
    assertThat(rows("m")).containsExactly("1,31");
  }

  @Test
  void anAppendWhoseFileWasRewrittenByHandIsNotDoubled() {
    define("a: {sql: \"" + CREATE + "INSERT INTO m SELECT id, v " + TODAY + "\"}");
    deliver(1, "1,10", "2,20");
    deliver(2, "3,30");
    backfill(1, 2).succeeded();
    project.sql("DELETE FROM m WHERE id = 1");
    run(1).failed("changed outside");
    assertThat(rows("m")).containsExactly("2,20", "3,30");
  }

  @Test
  void aTaskThatCleansAfterAnotherIsOrderedAndRerunWithIt() {
    define(
        "seen: {load: {into: seen, select: \"SELECT count(*) AS n FROM m WHERE dt = '${dt}'\"}}",
        "fix: {sql: \"DELETE FROM m WHERE dt = '${dt}' AND v < 0\"}",
        "m: {load: {into: m, select: \"SELECT id, v " + TODAY + "\"}}");
    deliver(1, "1,10", "2,-1");
    deliver(2, "3,30", "4,-1");
    backfill(1, 2).succeeded();
    deliver(1, "1,10", "5,50", "6,-1");
    project.refresh().succeeded();
    assertThat(project.sql("SELECT id FROM m ORDER BY id; SELECT n FROM seen ORDER BY dt"))
        .containsExactly("1", "3", "5", "2", "1");
    assertThat(project.stale()).isEmpty();
  }

  @Test
  void aTaskDeletesOldRowsWhileLaterPeriodsAreLoaded() {
    define(
        "m: {load: {into: m, select: \"SELECT id, v " + TODAY + "\"}}",
        "trim: {sql: \"DELETE FROM m WHERE dt < '${dt}' AND v < 0\", after: [m]}");
    deliver(1, "1,10", "2,-1");
    deliver(2, "3,30", "4,-1");
    deliver(3, "5,50", "6,-1");
    backfill(1, 3).succeeded();
    assertThat(project.sql("SELECT id FROM m ORDER BY id")).containsExactly("1", "3", "5", "6");
    deliver(1, "7,70", "8,-1");
    project.refresh().succeeded();
    assertThat(project.sql("SELECT id FROM m ORDER BY id")).containsExactly("3", "5", "6", "7");
  }

  @Test
  void thePeriodMayBeAPlainColumnOfAnUnpartitionedTable() {
    project.sql("CREATE TABLE m (id INT, v INT, dt STRING) STORED AS PARQUET");
    define(
        "m: {sql: \"INSERT INTO m SELECT id, v, dt " + TODAY + "\"}",
        "fix: {sql: \"UPDATE m SET v = v + 1 WHERE dt = '${dt}'\", after: [m]}");
    deliver(1, "1,10");
    deliver(2, "2,20");
    deliver(3, "3,30");
    backfill(1, 3).succeeded();
    deliver(2, "2,40");
    project.refresh().succeeded();
    assertThat(project.rows("SELECT id, v FROM m ORDER BY id"))
        .containsExactly("1|11", "2|41", "3|31");
    assertThat(project.stale()).isEmpty();
  }

  @Test
  void aTaskChangesItsOwnWritesAndAFailedCheckPublishesNothing() {
    project.sql("CREATE TABLE t (id INT, v INT); INSERT INTO t VALUES (1, 1), (2, 2)");
    String pipeline =
        """
        tasks:
          fix:
            sql: INSERT INTO t VALUES (3, 3), (4, 4); DELETE FROM t WHERE id IN (1, 3); UPDATE t SET v = %s
            checks:
              - {assert: v >= 0, table: t}
        """;
    project.write("dags/p.yaml", pipeline.formatted("-v"));
    project.run("p", "2021-03-01").failed();
    assertThat(project.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|1", "2|2");
    project.write("dags/p.yaml", pipeline.formatted("nothing"));
    project.validate().invalid("There is no column nothing");
    project.write("dags/p.yaml", pipeline.formatted("v * 10"));
    project.run("p", "2021-03-01").succeeded();
    project.run("p", "2021-03-01").succeeded();
    assertThat(project.rows("SELECT * FROM t ORDER BY id")).containsExactly("2|20", "4|40");
  }

  @Test
  void aDeleteThatIsWrittenBeforeAnInsertRunsBeforeIt() {
    project.sql("CREATE TABLE f (id INT, v INT) STORED AS PARQUET");
    define(
        "clear: {sql: \"DELETE FROM f WHERE id IN (SELECT id " + TODAY + ")\"}",
        "fill: {sql: \"INSERT INTO f SELECT id, v " + TODAY + "\"}");
    deliver(1, "1,10", "2,20");
    deliver(2, "1,11");
    backfill(1, 2).succeeded();
    assertThat(rows("f")).containsExactlyInAnyOrder("1,11", "2,20");

    deliver(1, "1,12", "3,30");
    project.refresh().succeeded();
    assertThat(rows("f")).containsExactlyInAnyOrder("1,11", "3,30");

    deliver(2, "3,31");
    run(2).succeeded();
    assertThat(rows("f")).containsExactlyInAnyOrder("1,12", "3,31");
  }

  @Test
  void aRerunOfAnAppendDoesNotUndoAnUpdateByHand() {
    project.sql("CREATE TABLE f (id INT, v INT) STORED AS PARQUET");
    define("fill: {sql: \"INSERT INTO f SELECT id, v " + TODAY + "\"}");
    deliver(1, "1,10", "2,20");
    run(1).succeeded();
    project.sql("UPDATE f SET v = 5 WHERE id = 1");

    assertThat(run(1).failed().messages()).contains("changed outside this pipeline's runs");

    assertThat(rows("f")).containsExactlyInAnyOrder("1,5", "2,20");
  }
}

package dev.skep.tasks.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.ledger.entry.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Two tasks that replace the same data are stopped at run time too, even if nobody ran {@code
 * validate}.
 */
class OwnerAtRunTimeTest extends RerunScenario {
  private void pipeline(String name, String task) {
    project.write("dags/" + name + ".yaml", "tasks: {" + task + "}");
  }

  @Test
  void aSecondPipelineMayNotReplaceAPartition() {
    String load =
        "a: {load: {into: t, dynamic: true, select: \"SELECT '%s' AS who, '${dt}' AS dt\"}}";
    pipeline("eu", load.formatted("eu"));
    pipeline("us", load.formatted("us"));
    project.run("eu", day(1)).succeeded();
    project.run("us", day(1)).failed("which eu.a for 2021-01-01 wrote");
    assertThat(rows("t")).containsExactly("eu," + day(1));
  }

  @Test
  void aSecondPipelineMayNotReplaceAFile() throws IOException {
    pipeline("eu", "a: {export: {select: SELECT 1 AS n, to: \"out/${dt}.csv\"}}");
    pipeline("us", "a: {export: {select: SELECT 2 AS n, to: \"./out/${dt}.csv\"}}");
    project.run("eu", day(1)).succeeded();
    project.run("us", day(1)).failed("which eu.a for 2021-01-01 wrote");
    assertThat(Files.readAllLines(project.folder().resolve("out/" + day(1) + ".csv")))
        .endsWith("1");
  }

  @Test
  void theGuardOnHistoryOutlastsARename() {
    for (String task :
        List.of(
            "{load: {into: t, partition_by: [], select: \"SELECT '${dt}' AS day\"}}",
            "{export: {select: \"SELECT '${dt}' AS day\", to: \"out/${dt:yyyyMM}.csv\"}}")) {
      pipeline("p", "before: " + task);
      run(2).succeeded();
      delete("dags/p.yaml");
      pipeline("q", "after: " + task);
      project
          .run("q", day(1))
          .invalid("for 2021-01-02, and the older 2021-01-01 would overwrite that");
    }
  }

  @Test
  void whatOtherPipelinesAddedToAPartitionIsAddedAgainAfterItsRerun() {
    pipeline("own", "a: {load: {into: t, select: SELECT 1 AS n}}");
    pipeline("other", "a: {sql: \"INSERT INTO t PARTITION (dt = '${dt}') SELECT 2\"}");
    project.run("own", day(1)).succeeded();
    project.run("other", day(1)).succeeded();
    assertThat(project.run("own", day(1)).succeeded().periods(Run.Origin.REPLAY))
        .containsExactly(day(1));
    assertThat(rows("t")).containsExactly("1," + day(1), "2," + day(1));
    assertThat(project.stale()).isEmpty();
  }

  @Test
  void aDayThatAnotherProgramAppendedIsNotDoubled() {
    project.sql("CREATE TABLE log (n INT, loaded TIMESTAMP) PARTITIONED BY (dt STRING)");
    String append = "INSERT INTO log PARTITION (dt = '%s') SELECT %d, current_timestamp";
    project.sql(append.formatted(day(1), 1) + ";" + append.formatted(day(2), 2));
    define("a: {sql: \"" + append.formatted("${dt}", 1) + "\"}");
    deliver(1, "1,10");
    deliver(2, "1,10");

    assertThat(run(1).failed().messages()).contains("this run would double them");
    run(2).succeeded();

    assertThat(project.sql("SELECT sum(n) FROM log GROUP BY dt ORDER BY 1"))
        .containsExactly("1", "3");
  }
}

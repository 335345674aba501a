package dev.skep.cli.pipeline;

import static dev.skep.cli.pipeline.Conditions.attempts;
import static dev.skep.cli.pipeline.Conditions.awaitLines;
import static dev.skep.cli.pipeline.Conditions.inBackground;
import static dev.skep.cli.pipeline.Conditions.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
  private static final String DT = "2021-02-21";
  private static final String ENDLESS =
      "SELECT max(hash(a.pos, b.pos, c.pos)) AS n FROM (SELECT posexplode(split(space(9999), ' '))) a,"
          + " (SELECT posexplode(split(space(9999), ' '))) b, (SELECT posexplode(split(space(9999), ' '))) c";

  private SkepProject project;

  @BeforeEach
  void create(@TempDir Path folder) {
    project = new SkepProject(folder);
  }

  private SkepProject pipeline(String yaml) {
    return project.write("dags/p.yaml", yaml);
  }

  @Test
  void orderComesFromTheTablesViewsAndDefinitions() {
    pipeline(
        """
        tasks:
          report:
            load: {into: d.report, select: "SELECT sum(n) AS n FROM d.recent"}
          fill:
            sql: INSERT OVERWRITE TABLE d.base PARTITION (dt='${dt}') SELECT 7
          setup:
            sql: |
              CREATE DATABASE IF NOT EXISTS d;
              CREATE TABLE IF NOT EXISTS d.base (n int) PARTITIONED BY (dt string);
              CREATE VIEW IF NOT EXISTS d.recent AS SELECT * FROM d.base;
        """);
    assertThat(project.skep("run", "p", "--dt", DT, "--dry-run").succeeded().out())
        .containsSubsequence("1. setup", "2. fill", "PARTITION (dt='2021-02-21')", "3. report");
    assertThat(project.sql("SHOW DATABASES")).containsExactly("default");
    assertThat(project.run("p", DT).succeeded().out()).containsPattern("report +load +succeeded");
    assertThat(project.sql("SELECT n FROM d.report")).containsExactly("7");

    pipeline(
        """
        tasks:
          report:
            load: {into: d.report, select: "SELECT sum(n) AS n FROM d.recent"}
          fill:
            load: {into: d.base, select: SELECT 8 AS n}
        """);
    project.run("p", DT).succeeded();
    assertThat(project.sql("SELECT n FROM d.report")).containsExactly("8");
  }

  @Test
  void validateShowsACycleThroughOtherPipelines() {
    SkepProject project =
        pipeline(
            "tasks:\n  a: {load: {into: t.a, from: t.c}}\n  b: {load: {into: t.b, from: t.a}}");
    project.sql(
        "CREATE DATABASE t; CREATE TABLE t.c (n int) PARTITIONED BY (dt string); CREATE TABLE t.b LIKE t.c");
    String other =
        "tasks:\n  c: {load: {into: t.c, select: \"SELECT n FROM t.b WHERE dt = '%s'\"}}";
    project
        .write("dags/q.yaml", other.formatted("${dt}"))
        .skep("validate", "p")
        .exited(
            2,
            "dags/p.yaml:2:3",
            "p.a reads t.c, written by q.c\n  q.c reads t.b, written by p.b\n  p.b follows p.a\n");
    project.write("dags/q.yaml", other.formatted("${dt-1d}")).skep("validate").succeeded();
    project
        .write(
            "dags/q.yaml",
            "tasks:\n  w: {wait: {pipeline: p}}\n  c: {load: {into: t.c, select: SELECT 1 n}, after: w}")
        .skep("validate", "q")
        .exited(2, "q.w waits for p.a");
  }

  @Test
  void aCycleIsShownButReadingYesterdayIsNone() {
    String yaml =
        """
        tasks:
          a:
            load: {into: t.a, select: "SELECT n FROM t.b WHERE dt = '%s'"}
          b:
            load: {into: t.b, from: t.a}
        """;
    pipeline(yaml.formatted("${dt}"))
        .skep("validate")
        .exited(2, "dags/p.yaml:2:3", "a -> b -> a", "a reads t.b");
    project.sql("CREATE DATABASE t; CREATE TABLE t.b (n int) PARTITIONED BY (dt string)");
    pipeline(yaml.formatted("${dt-1d}")).skep("validate").succeeded();
  }

  @Test
  void validateChecksSqlAgainstTablesThatOtherPipelinesWouldMake() {
    project.write(
        "dags/up.yaml", "tasks:\n  a:\n    load: {into: t.a, select: SELECT 1 AS amount}");
    pipeline(
            """
            schedule: "0 2 * * *"
            timezone: Asia/Shanghai
            tasks:
              b:
                load:
                  into: t.b
                  select: |
                    SELECT '${dt}' AS day,
                           amuont
                    FROM t.a
            """)
        .clock(new SetClock("2021-02-21T12:00:00Z"));
    SkepProject.Result result =
        project.skep("validate", "p").exited(2, "dags/p.yaml:9:16", "amount");
    assertThat(result.out()).contains("fires 2021-02-22T02:00:00+08:00 for dt 2021-02-21");
  }

  @Test
  void mistakesInACallOrADefinitionExitWithTwo() {
    pipeline("params: {region: eu}\ntasks:\n  hello: {shell: 'true'}");
    project.skep("run", "q").exited(2, "Did you mean p?");
    project.run("p", "21/02/2021").exited(2, "Write it as 2021-02-21");
    project.skep("run", "p", "--task", "helo").exited(2, "Did you mean hello?");
    project.skep("run", "p", "--param", "regoin=us").exited(2, "Did you mean region?");
    project.skep("run", "p", "--engine", "spark").exited(2, "Unknown engine");
    pipeline("tasks:\n  a:\n    shell: x\n    retires: 2")
        .skep("run", "p")
        .exited(2, "p.yaml:4:5", "Did you mean retries?");
    pipeline("tasks:\n  a:\n    sql: SELECT nothing\n    retries: 2")
        .run("p", DT)
        .exited(2, "p.yaml:3:17");
    assertThat(attempts(project, 1)).containsExactly("a failed");
  }

  @Test
  void independentTasksRunAtOnce() {
    pipeline(
            """
            defaults: {timeout: 60s}
            tasks:
              a: {shell: "touch a; until [ -e b ]; do sleep 0.02; done"}
              b: {shell: "touch b; until [ -e a ]; do sleep 0.02; done"}
            """)
        .run("p", DT)
        .succeeded();
  }

  @Test
  void retriesThenResumesFromTheFailure() throws IOException {
    pipeline(
        """
        tasks:
          first: {shell: echo first >> ran}
          flaky: {shell: "echo flaky >> ran; test -e mended", after: first, retries: 1, retry_delay: 10ms}
          last: {shell: echo last >> ran, after: flaky}
        """);
    project.run("p", DT).exited(1, "will be retried", "exited with status 1", "last: not run");
    project.write("mended", "").skep("run", "p", "--dt", DT, "--resume").succeeded();
    assertThat(lines(project, "ran")).containsExactly("first", "flaky", "flaky", "flaky", "last");
    assertThat(project.skep("status", "p", "--json").out())
        .containsSubsequence("\"state\" : \"succeeded\"", "upstream_failed");
  }

  @Test
  void aTimeoutStopsTheQueryAndLeavesThePartition() {
    pipeline("tasks:\n  a:\n    load: {into: t.a, select: SELECT 1 AS n}").run("p", DT).succeeded();
    pipeline("tasks:\n  a:\n    timeout: 1s\n    load: {into: t.a, select: \"" + ENDLESS + "\"}")
        .run("p", DT)
        .exited(1, "timed out after 1s");
    assertThat(project.sql("SELECT n FROM t.a")).containsExactly("1");
  }

  @Test
  void aTimeoutEndsTheWholeProcessTreeBeforeTheRetry() throws IOException {
    pipeline(
            """
            tasks:
              a:
                timeout: 1s
                retries: 1
                retry_delay: 0s
                shell: |
                  if [ -e child ]; then ps -o stat= -p $(cat child) > seen || true; exit; fi
                  (trap '' TERM; exec sleep 300) & echo $! > child
                  wait
            """)
        .run("p", DT)
        .exited(0, "timed out");
    assertThat(lines(project, "seen")).allMatch(state -> state.strip().startsWith("Z"));
    assertThat(attempts(project, 1)).containsExactly("a failed", "a succeeded");
  }

  @Test
  void aTaskThatMakesNoProgressStalls() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      pipeline(
              "tasks:\n  a:\n    stall_timeout: 1s\n    ingest: {into: t.a, columns: {n: int}, from: 'http://127.0.0.1:%d/a.csv'}"
                  .formatted(silent.getLocalPort()))
          .run("p", DT)
          .exited(1, "stalled");
    }
  }

  @Test
  void cancelStopsAQueryAndDoesNotRetryIt() throws Exception {
    pipeline(
        "tasks:\n  a:\n    retries: 3\n    sql: \""
            + ENDLESS
            + "\"\n  b: {shell: touch b, after: a}");
    CompletableFuture<SkepProject.Result> running = inBackground(project, "run", "p", "--dt", DT);
    awaitLines(project, ".skep/logs/p/1/a.1.log", 1);
    assertThat(project.skep("cancel", "p", "--dt", DT).succeeded().out()).contains("cancelled");
    running.get().exited(1);
    assertThat(attempts(project, 1)).containsExactly("a cancelled");
    project.skep("cancel", "p").exited(1, "Nothing");
  }

  @Test
  void waitsCannotDeadlockAPoolOfOne() {
    project.write("config/skep.yaml", "pools: {default: 1}");
    pipeline(
            """
            defaults: {timeout: 60s}
            tasks:
              file: {wait: {file: "in/${dt}/_SUCCESS"}}
              partition: {wait: {partition: t.a}}
              touch: {shell: "mkdir -p in/$dt; touch in/$dt/_SUCCESS"}
              write: {load: {into: t.a, select: SELECT 1 AS n}, after: file}
            """)
        .run("p", DT)
        .succeeded();
  }

  @Test
  void aWaitForAPipelineEndsWithItsSuccessOrTheTimeout() {
    project.write(
        "dags/up.yaml", "params: {k: a}\ntasks:\n  a: {shell: 'true'}\n  b: {shell: 'true'}");
    pipeline("tasks:\n  w: {wait: {pipeline: up}, timeout: 300ms}");
    project.skep("run", "up", "--dt", DT, "--param", "k=b").succeeded();
    project.skep("run", "up", "--dt", DT, "--task", "a").succeeded();
    project.run("p", DT).exited(1, "timed out", "waiting for up to succeed for 2021-02-21");
    project.skep("run", "up", "--dt", DT, "--task", "b").succeeded();
    pipeline("tasks:\n  w: {wait: {pipeline: up}, timeout: 60s}").run("p", DT).succeeded();
  }

  @Test
  void anOlderDtCannotOverwriteAnUnpartitionedTableUnlessForced() {
    pipeline(
        """
        tasks:
          a: {load: {into: a, partition_by: [], select: "SELECT '${dt}' AS day"}}
          b: {sql: "DROP TABLE IF EXISTS b; CREATE TABLE b AS SELECT '${dt}' AS day"}
        """);
    project.run("p", DT).succeeded();
    project
        .run("p", "2021-02-20")
        .exited(2, "default.a for 2021-02-21", "default.b for 2021-02-21", "--force");
    assertThat(project.sql("SELECT * FROM a; SELECT * FROM b")).containsExactly(DT, DT);
    project.skep("run", "p", "--dt", "2021-02-20", "--force").succeeded();
    assertThat(project.sql("SELECT * FROM a")).containsExactly("2021-02-20");
  }

  @Test
  void aSnapshotRunsOnlyForTheLatestPeriodUnlessForced() {
    project.write("config/skep.yaml", "connections: {db: {url: 'jdbc:sqlite::memory:'}}");
    pipeline(
            "tasks:\n  a: {ingest: {connection: db, query: SELECT 1 AS n, into: t, columns: {n: int}}}")
        .clock(new SetClock("2021-02-22T12:00:00Z"));
    project.skep("backfill", "p", "--from", "2021-02-20", "--to", DT).exited(2, "is a snapshot");
    assertThat(project.sql("SHOW PARTITIONS t")).containsExactly("dt=" + DT);
    project.skep("run", "p", "--dt", "2021-02-20", "--force").succeeded();
  }

  @Test
  void parametersStayTextAndSecretsStayHidden() throws IOException {
    pipeline(
            """
            params: {name: x, key: "${env:KEY}"}
            tasks:
              keep: {load: {into: t, select: "SELECT '${name}' AS name, length('${key}') AS n"}}
              leak: {shell: 'echo "key=$key $(cat token)"; exit 3', after: keep}
            """)
        .write("token", "hunter2-unused\n")
        .write("config/skep.yaml", "connections: {db: {password: '${file:token}'}}")
        .environment("KEY", "hunter2!");
    String name = "'; DROP TABLE t; -- ${env:KEY}";
    SkepProject.Result run =
        project.skep("run", "p", "--dt", DT, "--param", "name=" + name).exited(1, "key=***");
    assertThat(project.sql("SELECT name, n FROM t")).containsExactly(name + "\t8");
    String logs = project.skep("logs", "p").succeeded().out();
    assertThat(logs).contains("length('***')", "key=***");
    assertThat(run.err() + logs + project.skep("run", "p", "--dry-run").out())
        .doesNotContain("hunter2");
    try (Stream<Path> files = Files.walk(project.folder().resolve(".skep"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void otherSettingsHaveTheirOwnStoreAndWarehouse() {
    project.write("config/dev.yaml", "params: {n: 2}");
    pipeline("tasks:\n  a: {load: {into: t, select: 'SELECT ${n} AS n'}}");
    project.skep("run", "p", "--config", "config/dev.yaml").succeeded();
    assertThat(project.skep("--config", "config/dev.yaml", "sql", "-e", "SELECT n FROM t").lines())
        .containsExactly("2");
    assertThat(project.sql("SHOW TABLES")).isEmpty();
  }

  @Test
  void twoRunsOfOnePeriodTakeTurns() throws Exception {
    pipeline(
        "tasks:\n  a: {shell: 'echo in >> ran; until [ -e go ]; do sleep 0.02; done; echo out >> ran'}");
    CompletableFuture<SkepProject.Result> first = inBackground(project, "run", "p", "--dt", DT);
    awaitLines(project, "ran", 1);
    CompletableFuture<SkepProject.Result> second = inBackground(project, "run", "p", "--dt", DT);
    Conditions.await(
        "the second to wait", () -> project.skep("status", "p").out().contains("Waiting for p.a"));
    project.write("go", "");
    first.get().succeeded();
    second.get().succeeded();
    assertThat(lines(project, "ran")).containsExactly("in", "out", "in", "out");
  }
}

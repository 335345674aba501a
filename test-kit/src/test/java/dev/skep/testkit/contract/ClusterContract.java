package dev.skep.testkit.contract;

import static dev.skep.testkit.RunOption.param;
import static dev.skep.testkit.Waiting.await;
import static dev.skep.testkit.Waiting.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.Attempt;
import dev.skep.ledger.entry.Figure;
import dev.skep.project.Project;
import dev.skep.servers.ClusterServer;
import dev.skep.servers.HiveServer;
import dev.skep.testkit.Jdk;
import dev.skep.testkit.Outcome;
import dev.skep.testkit.Relay;
import dev.skep.testkit.TestProject;
import dev.skep.testkit.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract against a real server, and what only a cluster can get wrong. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("server")
public abstract class ClusterContract extends EngineContract {
  protected ClusterServer server;

  protected abstract String type();

  protected abstract ClusterServer start() throws Exception;

  /** Checks the figures that this engine records for a query that shuffles three rows. */
  protected abstract void assertFigures(Map<Figure, Long> figures);

  protected abstract boolean hasStoppedTheJob() throws IOException;

  @BeforeAll
  void startServer() throws Exception {
    server = start();
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  protected String settings() {
    return settings(server.port());
  }

  /** The Hive server is secured, and its whitelist lacks the setting. */
  @Override
  protected boolean canChangeZone() {
    return !(server instanceof HiveServer);
  }

  protected String settings(int port) {
    return "engine: cluster\nengines:\n  cluster: {type: %s, url: '%s', staging: staging}\n"
        .formatted(type(), server.url(port));
  }

  @AfterEach
  void nothingIsLeftInStaging() {
    if (Files.exists(folder.resolve("staging"))) {
      assertThat(folder.resolve("staging")).isEmptyDirectory();
    }
  }

  @Test
  void localFilesAreLoadedThroughStaging() {
    project.write("in/1/a.txt", "1\n").write("in/2/b.txt", "2\n").write("in/2/_skipped", "3\n");
    sql("CREATE TABLE t (n INT) STORED AS TEXTFILE; LOAD DATA LOCAL INPATH 'in/*' INTO TABLE t");

    assertThat(sql("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void aSettingThatOnlyTheEmbeddedEngineRefusesIsValid() {
    pipeline(
        """
        tasks:
          t:
            set: {hive.transform.escape.input: true}
            sql: SET hive.error.on.empty.partition=true; SELECT 1
        """);

    project.validate().succeeded();
  }

  @Test
  void theLedgerHasTheClustersFigures() {
    sql("CREATE TABLE source (n INT); INSERT INTO source VALUES (1), (2), (2)");
    pipeline(
        """
        tasks:
          t:
            set: {mapreduce.job.reduces: 3}
            sql: CREATE TABLE db.t AS SELECT n FROM db.source DISTRIBUTE BY n SORT BY n
        """);
    Map<Figure, Long> figures = project.run("p", DAY).succeeded().attempts().get(0).figures();

    assertThat(figures.get(Figure.REDUCERS)).isBetween(3L, 4L);
    assertFigures(figures);
  }

  @Test
  void aTrialOnTheSameClusterWritesOnlyItsOwnTables() {
    pipeline(
        "params: {n: 1, table: live}\ntasks:\n  t:\n    load:\n      into: db.${table}\n      select: SELECT ${n} AS n");
    project.write("config/dev.yaml", settings()).run("p", DAY).succeeded();
    TestProject trial = project.under("config/dev.yaml");

    trial.run("p", DAY, param("n", "2")).invalid("default settings");
    for (String statement : List.of("DROP TABLE %s.live", "DROP DATABASE %s CASCADE")) {
      trial.trySql(statement.formatted(database)).failed("default settings");
    }
    trial.run("p", DAY, param("n", "2"), param("table", "own")).succeeded();
    assertThat(sql("SELECT n FROM live; SELECT n FROM own")).containsExactly("1", "2");
  }

  @Test
  void aTaskWithChecksIsRefusedRatherThanLoseATableBeforeThem() {
    sql("CREATE EXTERNAL TABLE t (old INT); INSERT INTO t VALUES (1)");
    for (String script :
        List.of(
            "DROP TABLE db.t; CREATE EXTERNAL TABLE db.t (n INT)",
            "ALTER TABLE db.t RENAME TO db.u; CREATE TABLE db.t (n INT)")) {
      pipeline("tasks:\n  t:\n    sql: " + script + "\n    checks: [{assert: n < 5, table: db.t}]");

      project.run("p", DAY).invalid("dags/p.yaml:3:", "a failed check could not undo");

      assertThat(sql("SELECT old FROM t; SHOW TABLES")).containsExactly("1", "t");
    }
  }

  @Test
  void anUnknownStatementIsPassedOn() {
    pipeline(
        "tasks:\n  t:\n    sql: CREATE TABLE db.t (n INT); SHOW TABLE EXTENDED IN "
            + database
            + " LIKE 't'");

    Attempt attempt = project.run("p", DAY).succeeded().attempts().get(0);

    try (Project opened = project.open()) {
      assertThat(new Ledger(opened).logs().log(attempt))
          .content()
          .containsIgnoringCase("TextInputFormat");
    }
  }

  @Test
  void aCancelOrATimeoutStopsTheJob() throws Exception {
    sql(
        "CREATE TABLE source (n BIGINT); INSERT INTO source VALUES (600000); CREATE TABLE t (s STRING)");
    String sleeper =
        """
        tasks:
          t:
            sql: INSERT INTO db.t SELECT reflect('java.lang.Thread', 'sleep', n) FROM db.source
        """;
    pipeline(sleeper);
    CompletableFuture<Outcome> run = inBackground(() -> project.run("p", DAY));
    await("the job to start", this::isSleeping);
    try (Project opened = project.open()) {
      assertThat(new Ledger(opened).runs().requestCancel(1)).isTrue();
    }
    run.join().failed("cancelled");
    await("the job to stop", this::hasStoppedTheJob);

    pipeline(sleeper + "    timeout: 5s\n");
    project.run("p", DAY).failed("timed out");

    assertThat(sql("SELECT * FROM t")).isEmpty();
  }

  /** Whether a thread of the server is still inside the query's function. */
  protected boolean isSleeping() throws IOException {
    String jcmd = Jdk.tool("jcmd");
    Process dump = new ProcessBuilder(jcmd, "" + server.pid(), "Thread.print").start();
    String threads = new String(dump.getInputStream().readAllBytes(), UTF_8);
    assertThat(threads).contains("Full thread dump");
    return threads.contains("GenericUDFReflect") || threads.contains("CallMethodViaReflection");
  }

  @Test
  void anAppendWhoseAnswerIsLostIsNotRepeated() throws IOException {
    sql("CREATE TABLE t (n INT)");
    pipeline("tasks:\n  t: {retries: 2, retry_delay: 1s, sql: INSERT INTO db.t SELECT 1}");

    try (Relay relay = new Relay(server.port())) {
      project.write("config/skep.yaml", settings(relay.port()));
      relay.cutOnceAfter("INSERT INTO TABLE `" + database + "`.`t`");
      project.run("p", DAY).failed("is unknown", "An earlier attempt began to append");

      assertThat(sql("SELECT n FROM t")).hasSizeLessThan(2);
    }
  }

  @Test
  void anOverwriteWhoseAnswerIsLostIsRetried() throws IOException {
    pipeline(
        "tasks:\n  t: {retries: 2, retry_delay: 1s, load: {into: db.t, select: SELECT 1 AS n}}");

    try (Relay relay = new Relay(server.port())) {
      project.write("config/skep.yaml", settings(relay.port()));
      relay.cutOnceAfter("INSERT OVERWRITE TABLE `" + database + "`.`t`");
      project.run("p", DAY).succeeded("is unknown");

      assertThat(sql("SELECT n FROM t")).containsExactly("1");
    }
  }

  private List<String> embedded(String script) {
    try (Project opened = project.open();
        TestSession session =
            new TestSession(opened, Project.EMBEDDED_ENGINE, Map.of(), Map.of())) {
      return session.sql(script);
    }
  }

  /** One partition is written by each side, and both read both. */
  @ParameterizedTest
  @ValueSource(strings = {"TEXTFILE", "PARQUET", "ORC"})
  void filesPassBothWays(String format) {
    String table =
        """
        CREATE EXTERNAL TABLE %s (id INT, w DECIMAL(38,10), s STRING, y BINARY, d DATE, ts TIMESTAMP,
          a ARRAY<INT>, m MAP<STRING,STRUCT<x:DOUBLE>>)
        PARTITIONED BY (k STRING) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS %s LOCATION 'file://%s';
        """
            .formatted("in_" + format, format, folder.resolve("files"));
    String insert =
        """
        INSERT INTO in_%s PARTITION (k='%s') SELECT id, 1234567890123456789012345678.0123456789BD, '北京',
          unhex('00FF7F'), DATE '2021-03-04', TIMESTAMP '1969-12-31 05:06:07.123456', array(1, NULL),
          map('k', named_struct('x', 0.5D))
        FROM (SELECT explode(array(1, 2, 3)) AS id) ids;
        """;
    String read =
        """
        ALTER TABLE in_%1$s ADD IF NOT EXISTS PARTITION (k='a/b') PARTITION (k='北京');
        SELECT k, id, w, s, hex(y), d, ts, a, m FROM in_%1$s"""
            .formatted(format);
    embedded(table + insert.formatted(format, "a/b"));
    sql(table + insert.formatted(format, "北京"));

    List<String> expected = new ArrayList<>();
    for (String row : List.of("a/b\t1", "a/b\t2", "a/b\t3", "北京\t1", "北京\t2", "北京\t3")) {
      expected.add(
          row
              + "\t1234567890123456789012345678.0123456789\t北京\t00FF7F\t2021-03-04"
              + "\t1969-12-31 05:06:07.123456\t[1,null]\t{\"k\":{\"x\":0.5}}");
    }
    assertThat(sql(read)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(embedded(read)).containsExactlyInAnyOrderElementsOf(expected);
  }
}

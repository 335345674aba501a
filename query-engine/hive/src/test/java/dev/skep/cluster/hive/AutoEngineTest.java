package dev.skep.cluster.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.engine.SessionOptions;
import dev.skep.hiveql.SqlText;
import dev.skep.ledger.entry.Attempt;
import dev.skep.preview.Overlays;
import dev.skep.preview.Preview;
import dev.skep.preview.TableDiff;
import dev.skep.project.Project;
import dev.skep.servers.HiveServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.session.ResultSink;
import dev.skep.session.SqlSession;
import dev.skep.testkit.TestProject;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An auto engine, a diff and a trial, on a real HiveServer2 and the metastore that it shares. */
@Tag("server")
class AutoEngineTest {
  private static final String D1 = "2021-03-01";
  private static final String D2 = "2021-03-02";
  private static final String D3 = "2021-03-03";

  @Test
  void eitherSideWritesTheSameTables(@TempDir Path folder) throws Exception {
    assumeTrue(HiveServer.INSTALLATION.expected(), HiveServer.INSTALLATION.howToInstall());
    Map<String, String> plainTables = Map.of("metastore.metadata.transformer.class", " ");
    try (MetastoreServer metastore =
            new MetastoreServer(MetastoreServer.LATEST, plainTables, List.of(), Optional.empty());
        HiveServer hive =
            new HiveServer(
                Map.of(
                    "hive.metastore.uris",
                    metastore.url(),
                    "hive.security.authorization.enabled",
                    "false",
                    "hive.stats.column.autogather",
                    "false"),
                Optional.empty())) {
      TestProject project =
          new TestProject(folder)
              .write(
                  "config/skep.yaml",
                  """
          catalog: {type: hive, url: '%s', grace: 0}
          engine: auto
          engines:
            auto: {type: auto, large: cluster, up_to: 100B}
            cluster: {type: hive, url: '%s'}
          """
                      .formatted(metastore.url(), hive.url(hive.port())));
      project.sql(
          """
          CREATE TABLE src (n INT, pad STRING) PARTITIONED BY (dt STRING);
          CREATE TABLE log (dt STRING, n INT);
          CREATE TABLE copied (n INT) PARTITIONED BY (dt STRING);
          INSERT INTO src VALUES (1, '', '%s'), (2, space(200), '%s'), (3, '', '%s')"""
              .formatted(D1, D2, D3));
      project.write(
          "dags/p.yaml",
          """
          tasks:
            t: {sql: "INSERT INTO log SELECT dt, n FROM src WHERE dt = '${dt}'"}
            u: {sql: "INSERT OVERWRITE TABLE copied PARTITION (dt = '${dt}') SELECT n FROM log WHERE dt = '${dt}'"}
          """);

      assertThat(project.run("p", D1).succeeded().attempts())
          .extracting(Attempt::engine)
          .containsOnly("embedded");
      assertThat(project.run("p", D2).succeeded().attempts())
          .extracting(Attempt::message)
          .contains("Runs on cluster: with default.src it reads 203 B, which is more than 100 B.");
      project.run("p", D3).succeeded();
      assertThat(project.rows("SELECT n FROM copied")).containsExactlyInAnyOrder("1", "2", "3");
      assertThat(project.stale()).isEmpty();

      // The day that the cluster appended is corrected, and is now small. Another grows, in a
      // rerun.
      project.sql("INSERT OVERWRITE TABLE src VALUES (20, '', '%s')".formatted(D2));
      assertThat(project.stale()).contains("src/dt=" + D2 + " was rewritten");
      project.refresh().succeeded();
      project.sql("INSERT OVERWRITE TABLE src VALUES (30, space(200), '%s')".formatted(D3));
      assertThat(project.refresh().succeeded().attempts())
          .extracting(Attempt::message)
          .anyMatch(why -> why.contains("whatever its size"));
      assertThat(project.rows("SELECT n FROM log")).containsExactlyInAnyOrder("1", "20", "30");
      assertThat(project.rows("SELECT n FROM copied")).containsExactlyInAnyOrder("1", "20", "30");
      assertThat(project.stale()).isEmpty();

      aDayThatTheClusterAppendedIsRerun(project);
      otherSettingsLeaveWrittenTablesAlone(project, metastore);
      startsOverForWhatOnlyHiveHas(project);
      aRunningTotalIsReplayedAcrossBothSides(project);
      trialAndPreviewLeaveTheMetastoreAlone(project);
      startsOverWhenMemoryRunsOut(project);
    }
  }

  private static void aDayThatTheClusterAppendedIsRerun(TestProject project) {
    project.sql("CREATE TABLE unread (n INT)");
    project.write(
        "dags/a.yaml",
        "tasks: {t: {sql: \"INSERT INTO unread SELECT n FROM src WHERE dt = '${dt}'\"}}");
    project.run("a", D2).succeeded();
    for (int time = 0; time < 2; time++) {
      project.run("a", D3).succeeded();
    }
    assertThat(project.rows("SELECT n FROM unread")).containsExactlyInAnyOrder("20", "30");
  }

  private static void otherSettingsLeaveWrittenTablesAlone(
      TestProject project, MetastoreServer metastore) {
    TestProject same =
        project
            .write("config/same.yaml", "catalog: {type: hive, url: '" + metastore.url() + "'}")
            .write("config/apart.yaml", "{}")
            .under("config/same.yaml");
    same.sql("CREATE TABLE mine AS SELECT n FROM log");
    assertThat(same.trySql("DROP TABLE log").failed().messages()).contains("default settings");
    String viaFolder =
        "CREATE EXTERNAL TABLE x (n INT) LOCATION '%s/log'; INSERT INTO x VALUES (0)"
            .formatted(metastore.warehouse());
    assertThat(project.under("config/apart.yaml").trySql(viaFolder).failed().messages())
        .contains("default settings");
  }

  private static void startsOverForWhatOnlyHiveHas(TestProject project) {
    project.write(
        "dags/q.yaml",
        """
        tasks:
          t:
            sql: |
              INSERT INTO copied PARTITION (dt = 'other') VALUES (7);
              SHOW MATERIALIZED VIEWS;
        """);
    project.validate("q").succeeded();
    assertThat(project.run("q", D1).succeeded().attempts())
        .extracting(Attempt::engine)
        .containsExactly("cluster");
    assertThat(project.rows("SELECT n FROM copied WHERE dt = 'other'")).containsExactly("7");
  }

  private static void aRunningTotalIsReplayedAcrossBothSides(TestProject project) {
    project.sql("CREATE TABLE total (n BIGINT)");
    project.write(
        "dags/r.yaml",
        """
        tasks:
          t:
            sql: |
              INSERT OVERWRITE TABLE total
              SELECT sum(n) FROM (SELECT n FROM total UNION ALL SELECT n FROM src WHERE dt = '${dt}') terms
        """);
    assertThat(project.backfill("r", D1, D3).succeeded().attempts())
        .extracting(Attempt::engine)
        .containsExactlyInAnyOrder("embedded", "embedded", "cluster");
    project.run("r", D2).succeeded();
    assertThat(project.rows("SELECT n FROM total")).containsExactly("51");
    assertThat(project.stale()).isEmpty();
  }

  private static void startsOverWhenMemoryRunsOut(TestProject project) {
    project.write(
        "dags/s.yaml",
        """
        tasks:
          t:
            memory: 40MB
            sql: |
              INSERT INTO copied PARTITION (dt = 'memory')
              SELECT size(collect_list(concat(i, space(2000)))) FROM (SELECT posexplode(split(space(39999), ' ')) AS (i, s)) n
        """);
    assertThat(project.run("s", D1).succeeded().attempts())
        .extracting(Attempt::message)
        .singleElement()
        .asString()
        .contains("Runs on cluster", "memory");
    assertThat(project.rows("SELECT count(*) FROM copied WHERE dt = 'memory'"))
        .containsExactly("1");
  }

  private static void trialAndPreviewLeaveTheMetastoreAlone(TestProject project) {
    TestProject trial =
        project.write("config/dev.yaml", "base: config/skep.yaml").under("config/dev.yaml");
    trial.run("p", D3).succeeded();
    trial.sql(
        "INSERT INTO copied VALUES (8, 'other'); DROP TABLE src; ALTER TABLE log RENAME TO renamed");
    assertThat(
            trial.rows(
                "SELECT count(*) FROM renamed; SELECT sum(n) FROM copied WHERE dt = 'other'"))
        .containsExactly("3", "15");

    try (Project open = project.open();
        Preview preview = ((Overlays) open.engine("auto")).preview(partition -> false, false)) {
      SessionOptions options = SessionOptions.plain(ZoneOffset.UTC, note -> {});
      try (SqlSession session = new SqlSession(preview, options)) {
        for (String statement :
            List.of(
                "INSERT OVERWRITE TABLE copied VALUES (7, 'other')",
                "INSERT INTO log VALUES ('x', 0)")) {
          session.execute(SqlText.ofFile(statement, "test"), ResultSink.DISCARD);
        }
      }
      assertThat(preview.compare(options, List.of(), Set.of()))
          .extracting(TableDiff::equal)
          .containsExactly(true, false);
    }
    assertThat(
            project.rows(
                "SELECT count(*) FROM src; SELECT count(*) FROM log; SELECT sum(n) FROM copied"))
        .containsExactly("3", "3", "58");
  }
}

package dev.skep.cli.lake;

import static dev.skep.testkit.ProjectFolder.DAY;
import static dev.skep.testkit.ProjectFolder.NEXT_DAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.cli.SkepProject;
import dev.skep.servers.HiveServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.testkit.TestProject;
import dev.skep.testkit.Waiting;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines and commands with a real metastore as the catalog. */
@Tag("server")
class MetastoreCommandsTest {
  @AutoClose private static MetastoreServer metastore;

  @TempDir Path folder;
  private TestProject project;
  private SkepProject commands;

  /** Shares the metastore but not the store, so it is another program to the project. */
  private TestProject other;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(HiveServer.INSTALLATION.expected(), HiveServer.INSTALLATION.howToInstall());
    metastore = new MetastoreServer();
  }

  @BeforeEach
  void open(@TempDir Path elsewhere) {
    String catalog = "catalog: {type: hive, url: '" + metastore.url() + "', grace: 0}";
    project = new TestProject(folder).write("config/skep.yaml", "warehouse: lake\n" + catalog);
    other = new TestProject(elsewhere).write("config/skep.yaml", catalog);
    commands = new SkepProject(folder);
  }

  @Test
  void rerunsNeverDoubleRowsAndRefreshSeesAnotherProgramsWrite() {
    project.sql(
        "CREATE TABLE src (n INT) PARTITIONED BY (dt STRING); CREATE TABLE log (n INT); CREATE TABLE total AS SELECT 0 AS n;"
            + "INSERT INTO src PARTITION (dt) VALUES (1, '%s'), (10, '%s')"
                .formatted(DAY, NEXT_DAY));
    project.write(
        "dags/p.yaml",
        """
        tasks:
          arrived:
            wait: {partition: src}
          log:
            sql: INSERT INTO log SELECT n FROM src WHERE dt = '${dt}'
          total:
            sql: INSERT OVERWRITE TABLE total SELECT sum(n) FROM (SELECT n FROM total UNION ALL SELECT n FROM src WHERE dt = '${dt}') parts
        """);
    project.validate().succeeded();
    project.backfill("p", DAY, NEXT_DAY).succeeded();
    assertThat(project.staleTasks()).isEmpty();

    project.write("lake/src/dt=" + DAY + "/000000_0", "100\n");
    assertThat(project.staleTasks()).isNotEmpty();
    project.refresh().succeeded();
    assertThat(project.rows("SELECT n FROM log ORDER BY n; SELECT n FROM total"))
        .containsExactly("1", "10", "100", "111");
    assertThat(project.staleTasks()).isEmpty();
  }

  @Test
  void aFailedCheckPublishesNothing() {
    project.sql("CREATE TABLE t (n INT) PARTITIONED BY (dt STRING)");
    project
        .task(
            "sql: INSERT OVERWRITE TABLE t PARTITION (dt = '${dt}') SELECT CAST(NULL AS INT)\nchecks:\n  - {not_null: n, table: t}")
        .run("p", DAY)
        .failed();
    assertThat(project.rows("SHOW PARTITIONS t")).isEmpty();
    assertThat(folder.resolve("lake/t/dt=" + DAY)).doesNotExist();
  }

  @Test
  void validateAndLineageKnowAnotherProgramsTablesAndCreateNone() {
    other.sql(
        """
        CREATE DATABASE theirs; CREATE TABLE theirs.sales (amount INT) PARTITIONED BY (dt STRING);
        CREATE VIEW theirs.doubled AS SELECT amount * 2 AS twice, dt FROM theirs.sales""");
    String task =
        "load: {into: planned.totals, select: 'SELECT sum(%s) AS total FROM theirs.doubled'}";

    commands.task(task.formatted("thrice")).skep("validate").exited(2, "dags/p.yaml:3", "thrice");
    commands.task(task.formatted("twice")).skep("validate").succeeded();

    assertThat(commands.skep("lineage", "planned.totals.total", "--up").succeeded().out())
        .contains("theirs.sales.amount");
    assertThat(other.rows("SHOW DATABASES")).doesNotContain("planned");
  }

  @Test
  void aWaitEndsWhenAnotherProgramAddsThePartition() throws Exception {
    other.sql("CREATE TABLE late (n INT) PARTITIONED BY (dt STRING)");
    commands.task("wait: {partition: late}\ntimeout: 1s").run("p", DAY).exited(1);

    commands.task("wait: {partition: late, poll: 100ms}\ntimeout: 2m");
    var run = CompletableFuture.supplyAsync(() -> commands.run("p", DAY));
    Waiting.await(
        "the second run", () -> commands.runs().size() == 2 && !commands.attempts(2).isEmpty());
    other.sql("INSERT INTO late VALUES (1, '" + NEXT_DAY + "')");
    assertThat(run).isNotDone();
    other.sql("INSERT INTO late VALUES (1, '" + DAY + "')");

    run.get().succeeded();
  }

  @Test
  void restoreBringsBackAnotherProgramsRowsButNeverOverItsLaterOnes() {
    String rows = "SELECT n FROM shared ORDER BY n";
    other.sql(
        "CREATE TABLE shared (n INT) PARTITIONED BY (dt STRING); INSERT INTO shared VALUES (1, '"
            + DAY
            + "')");
    commands.task("sql: INSERT OVERWRITE TABLE shared PARTITION (dt = '${dt}') SELECT 2");
    commands.run("p", DAY).succeeded();

    commands.skep("restore", "--run", "1").succeeded();
    assertThat(other.rows(rows)).containsExactly("1");
    commands.skep("restore", "shared", "--dt", DAY).succeeded();
    assertThat(other.rows(rows)).containsExactly("2");

    commands.sql("DROP TABLE shared");
    commands.skep("restore", "shared").succeeded();
    assertThat(other.rows(rows)).containsExactly("2");

    commands.sql("INSERT OVERWRITE TABLE shared VALUES (3, '" + DAY + "')");
    other.sql("INSERT INTO shared VALUES (4, '" + DAY + "')");
    commands.skep("restore", "shared", "--dt", DAY).exited(1, "since");
    assertThat(other.rows(rows)).containsExactly("3", "4");
  }
}

package dev.skep.cli.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrialEnvironmentTest {
  private static final String DAY = SkepProject.DAY;
  private static final String NEXT_DAY = SkepProject.NEXT_DAY;
  private static final String TABLES =
      """
      CREATE DATABASE d;
      CREATE TABLE d.t (v INT) PARTITIONED BY (k STRING) STORED AS PARQUET;
      CREATE EXTERNAL TABLE d.e (v INT) PARTITIONED BY (k STRING) LOCATION 'ext';
      INSERT INTO d.t VALUES (1, 'a'), (2, 'b');
      INSERT INTO d.e VALUES (3, 'a'), (4, 'b');
      CREATE TABLE d.u AS SELECT 5 AS v, 'a' AS k;
      """;
  private static final List<String> STATEMENTS =
      List.of(
          "INSERT INTO d.@ (v, k) VALUES (#, '?')",
          "INSERT INTO d.@ (v, k) VALUES (#, '?')",
          "INSERT OVERWRITE TABLE d.@ SELECT * FROM d.@ WHERE v % 2 = 0",
          "ALTER TABLE d.t DROP IF EXISTS PARTITION (k = '?')",
          "ALTER TABLE d.t ADD IF NOT EXISTS PARTITION (k = '?')",
          "ALTER TABLE d.t PARTITION (k = '?') RENAME TO PARTITION (k = 'c')",
          "ALTER TABLE d.@ ADD COLUMNS (c# INT)",
          "ALTER TABLE d.t ADD COLUMNS (c# INT) CASCADE",
          "ALTER TABLE d.t PARTITION (k = '?') CONCATENATE",
          "ALTER TABLE d.@ RENAME TO d.away; ALTER TABLE d.away RENAME TO d.@",
          "ALTER TABLE d.t RENAME TO d.x; ALTER TABLE d.u RENAME TO d.t; ALTER TABLE d.x RENAME TO d.u",
          "TRUNCATE TABLE d.t",
          "MSCK REPAIR TABLE d.t SYNC PARTITIONS",
          "DROP TABLE d.u; CREATE TABLE d.u (v INT) PARTITIONED BY (k STRING)");

  private SkepProject project;

  @BeforeEach
  void createBase(@TempDir Path folder) {
    project =
        new SkepProject(folder)
            .write("config/skep.yaml", "params: {out: out}")
            .write("config/dev.yaml", "base: config/skep.yaml");
    project.sql(TABLES);
  }

  @Test
  void rowsAreChangedInATrialAndADiffButNotInTheBase() {
    String changes =
        "INSERT INTO d.e VALUES (7, 'a'); UPDATE d.e SET v = v * 10 WHERE v < 4; DELETE FROM d.t WHERE v = 1;"
            + "MERGE INTO d.u USING d.t ON u.k = t.k WHEN NOT MATCHED THEN INSERT VALUES (t.v, t.k);";
    String all =
        "SELECT v FROM d.e ORDER BY v; SELECT v FROM d.t ORDER BY v; SELECT v FROM d.u ORDER BY v";
    assertThat(project.skep("diff", "-e", changes).exited(1).out())
        .contains(
            "d.e: differs",
            "d.t: differs",
            "d.u: differs",
            "1 equal, 0 only stored, 1 only computed");
    assertThat(trialSql(changes + all)).containsExactly("4", "7", "30", "2", "2", "5");
    assertThat(project.sql(all)).containsExactly("3", "4", "1", "2", "5");
  }

  private SkepProject.Result trial(String... arguments) {
    return project.skep(
        Stream.concat(Stream.of(arguments), Stream.of("--config", "config/dev.yaml"))
            .toArray(String[]::new));
  }

  private List<String> trialSql(String script) {
    return trial("sql", "-S", "-e", script).succeeded().lines();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void itBehavesLikeACopyAndLeavesTheBaseAlone(int seed, @TempDir Path other) throws IOException {
    SkepProject copy = new SkepProject(other);
    copy.sql(TABLES);
    List<String> before = FolderState.of(project.folder(), "warehouse", "ext", ".skep/skep.db");
    String everything =
        Stream.of("t", "e", "u")
                .map("SELECT * FROM d.%s ORDER BY k, v;"::formatted)
                .collect(Collectors.joining())
            + "SHOW TABLES IN d";
    Random random = new Random(seed);
    List<String> history = new ArrayList<>();
    for (int step = 10; step < 20; step++) {
      String script =
          STATEMENTS
              .get(random.nextInt(STATEMENTS.size()))
              .replace('@', "teu".charAt(random.nextInt(3)))
              .replace('?', "abc".charAt(random.nextInt(3)))
              .replace("#", "" + step);
      history.add(script);
      trial("sql", "-e", script).exited(copy.skep("sql", "-e", script).status());
      assertThat(trialSql(everything)).as("%s", history).isEqualTo(copy.sql(everything));
    }
    trialSql("DROP DATABASE d CASCADE");
    assertThat(trialSql("SHOW DATABASES; CREATE DATABASE d; SHOW TABLES IN d"))
        .containsExactly("default");
    assertThat(FolderState.of(project.folder(), "warehouse", "ext", ".skep/skep.db"))
        .isEqualTo(before);
  }

  @Test
  void itFollowsTheBaseWhereItHasNotWrittenAndOutlivesItsFiles() {
    trialSql("INSERT INTO d.t VALUES (10, 'a')");
    project.write("config/skep.yaml", "retention: {versions: 0s}");
    project.sql(
        "ALTER TABLE d.t ADD COLUMNS (w INT); INSERT OVERWRITE TABLE d.t VALUES (6, 6, 'a'), (7, 7, 'b'), (8, 8, 'c')");
    project.sql("INSERT INTO d.u VALUES (0, 'expires')");

    assertThat(trialSql("SELECT v, w FROM d.t ORDER BY v"))
        .containsExactly("1\tNULL", "7\t7", "8\t8", "10\tNULL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO d.@ VALUES (9, 'a')",
        "ALTER TABLE d.@ DROP PARTITION (k = 'a')",
        "DROP TABLE d.@"
      })
  void restoreGoesBackToTheBase(String mistake) throws IOException {
    List<String> before = FolderState.of(project.folder(), "warehouse", "ext");
    for (String table : List.of("t", "e")) {
      trialSql(mistake.replace("@", table));
      trial("restore", "d." + table).succeeded();
    }

    assertThat(trialSql("SELECT v FROM d.t UNION ALL SELECT v FROM d.e"))
        .containsExactlyInAnyOrder("1", "2", "3", "4");
    assertThat(FolderState.of(project.folder(), "warehouse", "ext")).isEqualTo(before);
  }

  @Test
  void aPeriodThatTheBaseHasRunIsNotCountedTwice() {
    project.sql("CREATE TABLE log (dt STRING, task INT); CREATE TABLE total AS SELECT 0 AS n");
    String pipeline =
        """
        tasks:
          a: {sql: "INSERT INTO log VALUES ('${dt}', 1)"}
          b: {sql: "INSERT INTO log VALUES ('${dt}', 2)", after: [a]}
          c: {sql: "INSERT OVERWRITE TABLE total SELECT n + 1 FROM total"}
        """;
    project.write("dags/p.yaml", pipeline);
    project.run("p", DAY).succeeded();
    project.run("p", NEXT_DAY).succeeded();
    project.write("dags/p.yaml", pipeline.replace("n + 1", "n + 10"));

    for (String day : List.of(NEXT_DAY, NEXT_DAY)) {
      trial("run", "p", "--dt", day).succeeded();
      assertThat(trialSql("SELECT count(*) FROM log; SELECT n FROM total"))
          .containsExactly("4", "11");
    }
    trial("diff", "p", "--dt", NEXT_DAY).succeeded();
    assertThat(project.sql("SELECT n FROM total")).containsExactly("2");
  }

  @Test
  void waitAndRefreshSeeTheBase() {
    project.write(
        "dags/up.yaml",
        "tasks: {t: {sql: \"INSERT OVERWRITE TABLE d.t PARTITION (k = '${dt}') VALUES (20)\"}}");
    project.write(
        "dags/down.yaml",
        """
        tasks:
          w: {wait: {pipeline: up}, timeout: 5s}
          t: {sql: "INSERT OVERWRITE TABLE d.e PARTITION (k = '${dt}') SELECT v FROM d.t WHERE k = '${dt}'", after: [w]}
        """);
    project.run("up", DAY).succeeded();
    trial("validate").succeeded();
    trial("run", "down", "--dt", DAY).succeeded();

    project.sql("INSERT OVERWRITE TABLE d.t VALUES (21, '" + DAY + "')");
    trial("refresh").succeeded();
    assertThat(trialSql("SELECT max(v) FROM d.e")).containsExactly("21");
    assertThat(project.folder().resolve("ext/k=" + DAY)).doesNotExist();
  }

  @Test
  void nothingOfProductionCanBeWritten() {
    project
        .write("drop/rows", "6\n")
        .task("export: {select: SELECT v FROM d.t, to: \"${out}/${dt}.csv\"}");

    trial("run", "p", "--dt", DAY).exited(2, "default settings");
    trial("sql", "-e", "INSERT OVERWRITE DIRECTORY 'ext/k=a' SELECT 1")
        .exited(1, "base's table d.e");
    trial("sql", "-e", "INSERT OVERWRITE DIRECTORY 'drop' SELECT 1")
        .exited(1, "files that this trial did not write");
    trialSql(
        "INSERT OVERWRITE DIRECTORY 'fresh' SELECT 1; INSERT OVERWRITE DIRECTORY 'fresh' SELECT 2");
    trialSql("LOAD DATA INPATH 'drop/rows' INTO TABLE d.e PARTITION (k = 'a')");
    assertThat(project.folder().resolve("drop/rows")).exists();
    project.write(
        "config/dev.yaml",
        "base: config/skep.yaml\nparams: {out: mine}\nengines: {c: {type: hive, url: 'jdbc:hive2://127.0.0.1:1'}}");
    trial("run", "p", "--dt", DAY).succeeded();
    trial("sql", "--engine", "c", "-e", "SELECT 1").exited(2, "is a cluster");
    project.write("config/dev.yaml", "base: config/skep.yaml\nwarehouse: warehouse");
    trial("status").exited(2, "apart from its base's");
  }

  @Test
  void aLocationThatTheTrialWroteIsNotReadFromTheBaseAgain() {
    String create =
        "CREATE EXTERNAL TABLE d.%s (v INT) PARTITIONED BY (k STRING) LOCATION 'ext'; MSCK REPAIR TABLE d.%1$s";
    trialSql("INSERT OVERWRITE TABLE d.e VALUES (7, 'a'), (8, 'new')");
    trialSql(create.formatted("twin") + "; DROP TABLE d.e;" + create.formatted("e"));
    for (String refused :
        List.of(
            "SELECT v FROM d.e WHERE k = 'a'",
            "SELECT v FROM d.twin WHERE k = 'new'",
            "INSERT INTO d.e VALUES (9, 'a')")) {
      trial("sql", "-e", refused).exited(1, "which lack what this trial wrote");
    }
    assertThat(
            trialSql(
                "INSERT OVERWRITE TABLE d.e VALUES (9, 'a'); SELECT v FROM d.e WHERE k < 'c' ORDER BY v"))
        .containsExactly("4", "9");
  }

  @Test
  void aLocationHasOnlyTheRowsThatARealRunWouldLeave() {
    String create = "CREATE TABLE m (v INT) LOCATION 'own'; INSERT INTO m VALUES (%d);";
    project
        .write("v2/rows", "9\n")
        .sql(create.formatted(1) + "CREATE EXTERNAL TABLE x (v INT) LOCATION 'v1'");
    for (int v : List.of(2, 3)) {
      assertThat(trialSql("DROP TABLE m;" + create.formatted(v) + "SELECT v FROM m"))
          .containsExactly("" + v);
    }
    assertThat(
            trialSql(
                "INSERT INTO x VALUES (7); ALTER TABLE x SET LOCATION 'v2'; INSERT INTO x VALUES (8); SELECT v FROM x ORDER BY v"))
        .containsExactly("8", "9");
  }

  @Test
  void laterPeriodsOfTheBaseAreNotLost() {
    project.sql("CREATE TABLE total AS SELECT 0 AS n");
    project.task("sql: INSERT OVERWRITE TABLE total SELECT n + 1 FROM total");
    project.run("p", DAY).succeeded();
    project.run("p", NEXT_DAY).succeeded();
    project.task("sql: INSERT OVERWRITE TABLE total SELECT n + 10 FROM total");

    trial("run", "p", "--dt", DAY).exited(1, "Backfill those periods with this one");
    trial("backfill", "p", "--from", DAY, "--to", NEXT_DAY).succeeded();

    assertThat(trialSql("SELECT n FROM total")).containsExactly("20");
  }

  @Test
  void aDynamicPartitionThatIsNoLongerWrittenIsHidden() {
    project.sql("CREATE TABLE s (id INT) PARTITIONED BY (dt STRING, c STRING)");
    String task = "sql: INSERT OVERWRITE TABLE s PARTITION (dt = '${dt}', c) SELECT 1, '%s'";
    project.task(task.formatted("GB")).run("p", DAY).succeeded();
    for (String country : List.of("UK", "UK", "GB", "IE")) {
      project.task(task.formatted(country));
      trial("run", "p", "--dt", DAY).succeeded();
      assertThat(trialSql("SELECT c FROM s")).containsExactly(country);
    }
    assertThat(project.sql("SELECT c FROM s")).containsExactly("GB");
  }

  @Test
  void anUpdateOfTheBaseIsNotAppliedAgainAfterAnotherTasksAppend() {
    project.sql("CREATE TABLE log (v INT, d STRING) STORED AS PARQUET");
    project.write(
        "dags/p.yaml",
        """
        tasks:
          add: {sql: "INSERT INTO log VALUES (1, '${dt}')"}
          scale: {sql: "UPDATE log SET v = v * 10 WHERE d = '${dt-1d}'"}
        """);
    project.run("p", DAY).succeeded();
    project.run("p", NEXT_DAY).succeeded();

    trial("run", "p", "--dt", NEXT_DAY).exited(1, "cannot be taken back");

    assertThat(trialSql("SELECT v FROM log ORDER BY d")).containsExactly("10", "1");
  }
}

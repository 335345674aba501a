package dev.skep.cli.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffCommandTest {
  private static final String DAY = SkepProject.DAY;
  private static final String NEXT_DAY = SkepProject.NEXT_DAY;

  private SkepProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new SkepProject(folder);
  }

  private SkepProject.Result diff(String script, String... options) {
    return project.skep(
        Stream.concat(Stream.of("diff", "-e", script), Stream.of(options)).toArray(String[]::new));
  }

  @Test
  void laterTasksReadUnpublishedRowsAndNothingIsLeft() throws IOException {
    String pipeline =
        """
        tasks:
          raw:
            ingest: {from: "in/${dt}.csv", columns: {id: int, n: int}, max_rejects: 1, into: ods.t}
          total:
            sql: |
              CREATE TABLE IF NOT EXISTS total (n BIGINT) PARTITIONED BY (dt STRING);
              INSERT OVERWRITE TABLE total PARTITION (dt = '${dt}') SELECT sum(n) FROM ods.t WHERE dt = '${dt}';
              INSERT OVERWRITE DIRECTORY 'out/rows' SELECT * FROM total;
          report:
            export: {from: total, to: "out/${dt}.csv"}
          tell:
            shell: date +%N > out/told
            after: [report]
        """;
    project.write("dags/p.yaml", pipeline).write("in/" + DAY + ".csv", "id,n\n1,10\n2,20\n3,x\n");
    project.run("p", DAY).succeeded();
    assertThat(project.skep("diff", "p", "--dt", DAY).succeeded().out())
        .contains(
            "ods.t: equal, 2 rows",
            "The shell task tell was not run",
            "The export task report was not run",
            "neither written nor compared");

    project.write("in/" + DAY + ".csv", "id,n\n1,10\n2,21\n3,x\n4,1\n");
    List<String> before = FolderState.of(project.folder(), "warehouse", "out", "in", ".skep/logs");
    assertThat(project.skep("diff", "p", "--dt", DAY, "--key", "id").exited(1).out())
        .contains(
            "rows: 1 equal, 0 only stored, 1 only computed, 1 changed",
            "changed: n in 1 row",
            "default.total: differs")
        .containsPattern("only computed +32");
    assertThat(
            project.skep("diff", "p", "--dt", DAY, "--task", "total", "--json").succeeded().out())
        .contains("\"equal\" : true");
    assertThat(FolderState.of(project.folder(), "warehouse", "out", "in", ".skep/logs"))
        .isEqualTo(before);
    assertThat(project.runs()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      1, 1, 2                             | 2, 1, 1                             | 0
      1, 1, 2                             | 1, 2, 2                             | 1
      1, 1                                | 1                                   | 1
      '', NULL                            | NULL, NULL                          | 1
      'a'                                 | 'a '                                | 1
      map('a', 1, 'b', 2)                 | map('b', 2, 'a', 1)                 | 0
      map('a', 1, 'b', 2)                 | map('b', 1, 'a', 2)                 | 1
      array(1, 2)                         | array(2, 1)                         | 1
      array('a,b')                        | array('a', 'b')                     | 1
      array(named_struct('m', map(1, 0.3D, 2, 1D))) | array(named_struct('m', map(2, 1D, 1, 0.1D + 0.2D))) | 0
      array(named_struct('m', map(1, 0.3D)))        | array(named_struct('m', map(1, 0.31D)))              | 1
      array(0.3D, NULL)                   | array(0.1D + 0.2D, 0D)              | 1
      1000000000.01D                      | 1000000000.02D                      | 1
      1e-20D                              | 2e-20D                              | 1
      double('NaN'), double('Infinity')   | double('Infinity'), double('NaN')   | 0
      double('NaN')                       | double('Infinity')                  | 1
      1e300D                              | 2e300D                              | 1
      """)
  void rowsAreComparedAsBagsOfValues(String stored, String computed, int status) {
    project.sql("CREATE TABLE t STORED AS PARQUET AS SELECT explode(array(" + stored + ")) AS v");
    assertThat(
            diff("INSERT OVERWRITE TABLE t SELECT explode(array(" + computed + "))")
                .exited(status)
                .out())
        .doesNotContain("error");
  }

  @Test
  void sumsInAnotherOrderAreEqual() {
    double forward = 0;
    for (int i = 50_000; i > 0; i--) {
      forward += 1.0 / i;
    }
    project.sql(
        "CREATE TABLE t AS SELECT 1 AS id, %sD AS v UNION ALL SELECT 2, 0D UNION ALL SELECT 3, 1e12D"
            .formatted(forward));
    String script =
        """
        INSERT OVERWRITE TABLE t
        SELECT 1, sum(1D / (i + 1)) FROM (SELECT posexplode(split(space(49999), ' ')) AS (i, s)) n
        UNION ALL SELECT 2, sum(x) FROM (SELECT explode(array(0.1D, 0.2D, -0.3D)) AS x) terms
        UNION ALL SELECT 3, 1e12D""";

    assertThat(diff(script).succeeded().out()).contains("equal, 3 rows (2 but for the rounding");
    assertThat(diff(script + " + 1", "--key", "id").exited(1).out())
        .contains("2 equal", "changed: v in 1 row");
  }

  @Test
  void partitionsAndColumnsThatOneSideLacksDiffer() {
    project.sql(
        """
        CREATE TABLE t (v INT) PARTITIONED BY (dt STRING, k STRING);
        INSERT INTO t VALUES (1, '2021-03-01', 'a'), (2, '2021-03-01', 'b'), (3, '2021-03-02', 'a');""");

    assertThat(
            diff("INSERT OVERWRITE TABLE t PARTITION (dt = '2021-03-01', k) VALUES (1, 'a'), (2, 'c')")
                .exited(1)
                .out())
        .contains("only stored: dt=2021-03-01/k=b\n", "only computed: dt=2021-03-01/k=c\n");
    assertThat(
            diff(
                    "INSERT OVERWRITE TABLE t SELECT * FROM t WHERE dt = '${dt}' AND v > 5",
                    "-d",
                    "dt=" + DAY)
                .exited(1)
                .out())
        .contains("2 only stored");
    assertThat(diff("ALTER TABLE t ADD COLUMNS (w INT)").exited(1).out())
        .contains("adds the column w int");
    assertThat(diff("ALTER TABLE t RENAME TO u").exited(1).out())
        .contains("drops the table", "creates the table", "3 only computed");
    diff("CREATE TABLE c AS SELECT * FROM t; TRUNCATE TABLE t; INSERT INTO t SELECT * FROM c; DROP TABLE c")
        .succeeded();
  }

  @Test
  void scriptsLeaveOutsideFilesAlone() throws IOException {
    project.write("ext/rows", "1\n").write("drop/more", "2\n");
    project.sql(
        "CREATE TABLE t (v INT) LOCATION 'ext'; CREATE EXTERNAL TABLE same (v INT) LOCATION 'ext'; CREATE TABLE c AS SELECT * FROM t");
    List<String> before = FolderState.of(project.folder(), "warehouse", "ext", "drop");

    assertThat(diff("LOAD DATA INPATH 'drop/more' INTO TABLE t").exited(1).out())
        .contains("1 equal, 0 only stored, 1 only computed");
    diff("DROP TABLE t").exited(1);
    diff("CREATE EXTERNAL TABLE n (v INT) LOCATION 'ext/new'; INSERT INTO n VALUES (1)").exited(1);
    assertThat(
            diff("INSERT OVERWRITE DIRECTORY 'ext' SELECT 5; INSERT OVERWRITE TABLE c SELECT * FROM same")
                .exited(1)
                .out())
        .contains("A real run would have changed them first", "Not proven");
    for (String behindItsBack :
        List.of(
            "INSERT OVERWRITE DIRECTORY 'ext' SELECT 5",
            "CREATE EXTERNAL TABLE x (v INT) LOCATION 'ext'; INSERT INTO x VALUES (5); DROP TABLE x",
            "CREATE TABLE x (v INT); LOAD DATA INPATH 'ext' INTO TABLE x; DROP TABLE x")) {
      assertThat(diff(behindItsBack + "; INSERT OVERWRITE TABLE c SELECT * FROM c").exited(1).out())
          .contains("A real run would change the files of default.same", "Not proven");
    }
    assertThat(diff("ALTER TABLE same SET SERDEPROPERTIES ('field.delim' = '|')").exited(1).out())
        .contains("changes field.delim");
    assertThat(
            diff("INSERT OVERWRITE TABLE c SELECT TRANSFORM (v) USING 'cat' AS w FROM t")
                .exited(1)
                .out())
        .contains("--run-transforms");
    diff(
            "INSERT OVERWRITE TABLE c SELECT TRANSFORM (v) USING 'cat' AS w FROM t",
            "--run-transforms")
        .succeeded();
    assertThat(FolderState.of(project.folder(), "warehouse", "ext", "drop")).isEqualTo(before);
  }

  @Test
  void columnsThatExchangeTheirNamesDiffer() {
    project.sql("CREATE TABLE t STORED AS PARQUET AS SELECT 1 AS a, 2 AS b");
    String script =
        "ALTER TABLE t CHANGE a x INT; ALTER TABLE t CHANGE b a INT FIRST; ALTER TABLE t CHANGE x b INT";
    assertThat(diff(script).exited(1).out()).contains("renames the column b to a");
  }

  @Test
  void expressionsThatChangeInEachRunAreNamed() {
    String query = "SELECT 1 AS id, rand() AS r, current_timestamp() AS at";
    project.sql("CREATE TABLE t AS " + query);

    assertThat(diff("INSERT OVERWRITE TABLE t " + query).exited(1).out())
        .contains("-e:1:42: rand() gives other values", "current_timestamp()");
    diff("INSERT OVERWRITE TABLE t " + query, "--ignore", "r,at").succeeded();
  }

  @Test
  void appendsAndRunningTotalsDoNotMeetTheirOwnRows() {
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

    project.skep("diff", "p", "--dt", NEXT_DAY).succeeded();
    assertThat(project.skep("diff", "p", "--dt", DAY).succeeded().out())
        .contains("as this period left it");
    assertThat(project.skep("diff", "p", "--dt", "2021-03-03").exited(1).out())
        .contains("4 equal, 0 only stored, 2 only computed");
    project.write("dags/p.yaml", pipeline.replace("n + 1", "n + 2"));
    assertThat(project.skep("diff", "p", "--dt", NEXT_DAY).exited(1).out())
        .contains("default.log: equal")
        .containsPattern("only computed +3");
  }

  @Test
  void anAppendIsComparedWithThePartitionThatAnotherProgramFilled() {
    project.sql(
        "CREATE TABLE t (v INT) PARTITIONED BY (dt STRING); INSERT INTO t VALUES (1, '2021-03-01')");
    project.task("sql: INSERT INTO t PARTITION (dt = '${dt}') VALUES (1)");

    assertThat(project.skep("diff", "p", "--dt", DAY).succeeded().out())
        .contains("A real run would add them");
    diff("INSERT INTO t VALUES (2, '${dt}')", "--hivevar", "dt=" + DAY).exited(1);
  }

  @Test
  void aFailureOrAnEmptyRunProvesNothing() {
    project.task("sql: CREATE TABLE t AS SELECT assert_true(false) IS NULL AS v");

    assertThat(project.skep("diff", "p").exited(1).out()).contains("The task t failed");
    assertThat(diff("SELECT 1").exited(1).out()).contains("nothing was compared");
    project.skep("diff").exited(2, "Give a pipeline");
    project.skep("diff", "p", "--engine", "nope").exited(2, "Unknown engine");
  }
}

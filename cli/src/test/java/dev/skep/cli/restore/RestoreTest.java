package dev.skep.cli.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreTest {
  private SkepProject project;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    project = new SkepProject(folder);
    project.sql(
        """
        CREATE DATABASE d;
        CREATE TABLE d.t (v STRING) PARTITIONED BY (dt STRING, k STRING);
        INSERT INTO d.t VALUES ('a', '20210221', 'x'), ('b', '20210221', 'y'), ('c', '20210222', 'x');
        """);
  }

  @Test
  void aPeriodGoesBackAloneAndForwardAgain() {
    project.sql("INSERT OVERWRITE TABLE d.t SELECT upper(v), dt, k FROM d.t");

    assertThat(project.skep("restore", "d.t", "--dt", "2021-02-21").succeeded().lines())
        .containsExactly("restored d.t dt=20210221/k=x", "restored d.t dt=20210221/k=y");
    assertThat(values("d.t")).containsExactly("C", "a", "b");
    project.skep("restore", "D.T", "--dt", "20210221").succeeded();
    assertThat(values("d.t")).containsExactly("A", "B", "C");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE TABLE d.t",
        "ALTER TABLE d.t DROP PARTITION (k = 'x')",
        "INSERT INTO d.t VALUES ('more', '20210221', 'x'), ('new', '20210223', 'x')",
        "DROP TABLE d.t",
        "DROP DATABASE d CASCADE",
        "DROP TABLE d.t; CREATE TABLE d.t AS SELECT 1 AS other",
        "TRUNCATE TABLE d.t; ALTER TABLE d.t ADD COLUMNS (later INT)"
      })
  void aTableComesBackAfter(String mistake) {
    project.sql(mistake);
    project.skep("restore", "d.t").exited(0, "To undo this: skep restore --run restore-");

    assertThat(values("d.t")).containsExactly("a", "b", "c");
    assertThat(project.folder().resolve("warehouse/d.db/t/dt=20210221/k=x")).isNotEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "EXTERNAL"})
  void aPeriodThatWasDroppedAndWrittenAgainComesBack(String kind) {
    project.sql(
        """
        CREATE %s TABLE p (v STRING) PARTITIONED BY (dt STRING);
        INSERT INTO p VALUES ('old', '1');
        ALTER TABLE p DROP PARTITION (dt = '1');
        INSERT OVERWRITE TABLE p PARTITION (dt = '1') SELECT 'new';
        """
            .formatted(kind));
    project.skep("restore", "p", "--dt", "1").succeeded();

    assertThat(values("p")).containsExactly("old");
  }

  @Test
  void aRunAndItsRejectsGoBackTogether() {
    project.write(
        "dags/daily.yaml",
        """
        tasks:
          raw:
            ingest: {from: day.csv, into: ods.raw, columns: {v: int}, max_rejects: 5}
          total:
            load: {select: "SELECT sum(v) AS v FROM ods.raw WHERE dt = '${dt}'", into: dw.total}
        """);
    project.write("day.csv", "v\n1\n2\n").run("daily", "2021-02-21").succeeded();
    project.write("day.csv", "v\n7\nbad\n").run("daily", "2021-02-21").succeeded();

    String undo = project.skep("restore", "--run", "2").succeeded().err().replaceAll("(?s).* ", "");
    assertThat(values("dw.total")).containsExactly("3");
    assertThat(project.sql("SELECT * FROM ods.raw_rejects")).isEmpty();
    project.skep("restore", "--run", undo.strip()).succeeded();
    assertThat(project.sql("SELECT * FROM ods.raw_rejects")).hasSize(1);

    project.skep("restore", "ods.raw", "--dt", "2021-02-21").succeeded();
    assertThat(values("ods.raw")).containsExactly("1", "2");
    assertThat(project.sql("SELECT * FROM ods.raw_rejects")).isEmpty();
    assertThat(values("dw.total")).containsExactly("7");
  }

  @Test
  void aRunIsNotRestoredOverLaterWritesUnlessForced() {
    project.write(
        "dags/shout.yaml",
        "tasks:\n  up:\n    sql: INSERT OVERWRITE TABLE d.t SELECT upper(v), dt, k FROM d.t\n");
    project.run("shout", "2021-02-21").succeeded();
    project.sql("INSERT INTO d.t VALUES ('later', '20210222', 'x'); ALTER TABLE d.t RENAME TO d.u");

    project.skep("restore", "--run", "1").exited(1, "written again", "--force");
    assertThat(values("d.u")).containsExactly("A", "B", "C", "later");
    project.skep("restore", "--run", "1", "--force").succeeded();
    assertThat(values("d.u")).containsExactly("a", "b", "c");
    assertThat(project.folder().resolve("warehouse/d.db/t")).doesNotExist();
  }

  @Test
  void whatCannotBeRestoredIsRefusedWithTheReason() {
    project.skep("restore").exited(2, "either a table");
    project.skep("restore", "d.tt").exited(1, "Did you mean d.t?");
    project.skep("restore", "d.t", "--dt", "1999-01-01").exited(1, "no partition dt=1999-01-01");
    project.skep("restore", "d.t", "--dt", "20210221").exited(1, "replaced nothing");
    project.skep("restore", "--run", "99").exited(1, "nothing to restore of run 99");

    project.sql("TRUNCATE TABLE d.t");
    project.clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(8)));
    project.skep("restore", "d.t").exited(1, "expired", "retention");
    assertThat(project.folder().resolve("warehouse/.skep/data")).isEmptyDirectory();
  }

  private List<String> values(String table) {
    return project.sql("SELECT v FROM " + table + " ORDER BY v");
  }
}

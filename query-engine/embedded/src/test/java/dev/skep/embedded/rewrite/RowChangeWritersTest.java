package dev.skep.embedded.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import dev.skep.project.Project;
import dev.skep.testkit.Checkout;
import dev.skep.testkit.TestProject;
import dev.skep.testkit.TestSession;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Row changes beside another writer, and when killed. {@code -Dskep.kills=50} kills more writers.
 */
class RowChangeWritersTest {
  private static final String MANAGED = "STORED AS PARQUET";
  private static final String LOCATED = "LOCATION 'outside'";

  /**
   * In each partition, it rewrites a file, removes a file and adds one. The rows with id 0 count
   * the commits.
   */
  private static final String STEP =
      """
      MERGE INTO t USING (
        SELECT id, n, k FROM t WHERE id <> 1 UNION ALL SELECT n + 3, n, k FROM t WHERE id = 0
      ) s ON t.id = s.id AND t.k = s.k
      WHEN MATCHED AND t.id = 0 THEN UPDATE SET n = t.n + 1 WHEN MATCHED THEN DELETE
      WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.n + 1, s.k)""";

  @TempDir Path folder;

  /** Prints a line after each commit to the project that it is given. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      try (Project project = new TestProject(Path.of(arguments[0])).open();
          TestSession session =
              new TestSession(project, Project.EMBEDDED_ENGINE, Map.of(), Map.of())) {
        while (!System.out.checkError()) {
          session.sql(STEP);
          System.out.println();
        }
      }
    }
  }

  private TestProject create(String storage) {
    TestProject project = new TestProject(folder);
    project.sql(
        """
        CREATE TABLE t (id INT, n INT) PARTITIONED BY (k STRING) %s;
        INSERT INTO t VALUES (0, 0, 'a'), (1, 0, 'a'), (0, 0, 'b'), (1, 0, 'b');
        INSERT INTO t VALUES (2, 0, 'a'), (2, 0, 'b')"""
            .formatted(storage));
    return project;
  }

  /** Returns the number of commits. */
  private static int assertWhole(TestProject project) {
    List<String> rows = project.rows("SELECT * FROM t ORDER BY k, id");
    int n = Integer.parseInt(rows.get(0).split("\\|")[1]);
    assertThat(rows)
        .isEqualTo(
            Stream.of("a", "b")
                .flatMap(
                    k -> Stream.of("0|" + n, "1|0", (n + 2) + "|" + n).map(row -> row + "|" + k))
                .toList());
    return n;
  }

  @ParameterizedTest
  @ValueSource(strings = {MANAGED, LOCATED})
  void theLaterOfTwoWritersConflictsAndLosesNoRow(String storage) {
    TestProject project = create(storage);
    for (String theirs : List.of(STEP, "INSERT INTO t VALUES (0, 7, 'a')")) {
      try (Project opened = project.open();
          Session session =
              opened
                  .engine(Project.EMBEDDED_ENGINE)
                  .openSession(SessionOptions.plain(ZoneOffset.UTC, line -> {}));
          Transaction mine = session.begin(Author.USER)) {
        mine.execute(SqlText.ofFile("DELETE FROM t WHERE id = 0", "mine"));
        project.sql(theirs);
        List<String> after = project.rows("SELECT * FROM t ORDER BY k, id, n");
        assertThat(mine.commit(CommitHook.NONE)).isInstanceOf(CommitOutcome.Conflict.class);
        assertThat(project.rows("SELECT * FROM t ORDER BY k, id, n")).isEqualTo(after);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {MANAGED, LOCATED})
  void aKilledWriterLeavesEveryRowOnce(String storage) throws Exception {
    TestProject project = create(storage);
    Random random = new Random(20);
    int before = 0;
    for (int kill = 0; kill < Integer.getInteger("skep.kills", 2); kill++) {
      Process writer =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  // A killed JVM cannot delete the native library that it unpacked.
                  "-Djava.io.tmpdir=" + folder,
                  "-Dslf4j.internal.verbosity=ERROR",
                  "-Dskep.home=" + Checkout.SKEP_HOME,
                  "-Dskep.checkout=" + Checkout.ROOT,
                  "-cp",
                  System.getProperty("java.class.path"),
                  Writer.class.getName(),
                  folder.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      BufferedReader commits = writer.inputReader();
      try {
        assertThat(commits.readLine()).isNotNull();
        Thread.sleep(random.nextInt(300));
      } finally {
        writer.toHandle().destroyForcibly();
      }
      int confirmed = before + 1 + (int) commits.lines().count();
      writer.waitFor();
      before = assertWhole(project);
      assertThat(before).isBetween(confirmed, confirmed + 1);
    }
  }

  @Test
  void mergesThatInsertOneKeyIntoTwoPartitionsConflict() {
    TestProject project = create(MANAGED);
    RivalMerges.assertTheLaterConflicts(project);
  }
}

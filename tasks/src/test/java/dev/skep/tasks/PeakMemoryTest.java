package dev.skep.tasks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.ledger.entry.Figure;
import dev.skep.testkit.Outcome;
import dev.skep.testkit.TestProject;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task's peak memory covers its work outside the engine, and failed attempts. */
class PeakMemoryTest {
  private static final long MB = 1 << 20;

  @Test
  void aWideFileLoadsInLittleMemoryAndTellsHowMuch(@TempDir Path folder) {
    String header = IntStream.range(0, 2000).mapToObj(i -> "c" + i).collect(joining(",", "", "\n"));
    TestProject project =
        new TestProject(folder).write("w.csv", header + ("a,".repeat(1999) + "a\n").repeat(1000));

    assertThat(peak(ingest(project, "512MB").succeeded())).isBetween(100 * MB, 512 * MB);
    assertThat(peak(ingest(project, "64MB").failed("needs more memory"))).isGreaterThan(50 * MB);
  }

  @Test
  void aQueryThatTimesOutHasItsPeak(@TempDir Path folder) {
    String numbers = "(SELECT posexplode(split(space(99999), ' ')) AS (n, v))";
    Outcome outcome =
        new TestProject(folder)
            .runTask(
                TestProject.DAY,
                """
                timeout: 3s
                memory: 200MB
                sql: SELECT count(DISTINCT concat(a.n + b.n, space(200))) FROM %1$s a, %1$s b
                """
                    .formatted(numbers));

    assertThat(peak(outcome.failed("timed out"))).isGreaterThan(5 * MB);
  }

  private static Outcome ingest(TestProject project, String memory) {
    return project.runTask(
        TestProject.DAY, "memory: " + memory + "\ningest: {from: w.csv, into: w}");
  }

  private static long peak(Outcome outcome) {
    return outcome.attempts().get(0).figure(Figure.PEAK_MEMORY_BYTES).orElseThrow();
  }
}

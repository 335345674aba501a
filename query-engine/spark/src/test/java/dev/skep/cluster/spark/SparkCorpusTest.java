package dev.skep.cluster.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.project.Project;
import dev.skep.servers.SparkConnectServer;
import dev.skep.servers.SparkJvm;
import dev.skep.testkit.Recording;
import dev.skep.testkit.Recording.Verdict;
import dev.skep.testkit.TestProject;
import dev.skep.testkit.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the corpus on a real Spark, and compares the answers with Hive's. */
@Tag("server")
class SparkCorpusTest {
  private static final double LEAST_PERCENT_RIGHT = 93;
  private static final int FILES_AT_ONCE = 3;

  /**
   * Starts the names of the files about UPDATE, DELETE and MERGE, which Spark refuses. They count
   * neither way.
   */
  private static final String TRANSACTIONAL = "transactional_";

  /** Lists every record that is not right. */
  private static final Path REPORT = Path.of("target", "spark-corpus.txt");

  /**
   * The tables have a few rows, so generating code and running several tasks would be most of the
   * time.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "skep.overflow", "wrap",
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN",
          "spark.sql.shuffle.partitions", "1",
          "spark.sql.leafNodeDefaultParallelism", "1");

  /** {@code passedOn} is whether the log said that the statement is not HiveQL. */
  private record Result(String file, Recording recording, List<String> answer, boolean passedOn) {
    Verdict verdict() {
      return recording.judge(answer);
    }

    /** Whether it did not do what Hive did, with no error. Spark may run SQL that only it knows. */
    boolean differs() {
      return verdict() == Verdict.WRONG || (verdict() == Verdict.ACCEPTED && !passedOn);
    }

    @Override
    public String toString() {
      return "%n%s %s: %s%n  Expected: %s%n  Spark: %s"
          .formatted(file, verdict(), recording.summary(), recording.rows(), answer);
    }
  }

  /** {@code silent} are the differences that no earlier refusal accounts for. */
  private record FileResult(List<Result> results, List<Result> silent) {}

  @Test
  void noAnswerDiffersSilentlyAndNearlyAllAreRight(@TempDir Path folder) throws Exception {
    assumeTrue(SparkJvm.INSTALLATION.expected(), SparkJvm.INSTALLATION.howToInstall());
    List<Result> results = new ArrayList<>();
    List<Result> silent = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(FILES_AT_ONCE);
    try (SparkConnectServer server = SparkConnectServer.forManySmallQueries()) {
      List<Callable<FileResult>> runs = new ArrayList<>();
      for (String file : Recording.chosenFiles()) {
        if (!file.startsWith(TRANSACTIONAL)) {
          runs.add(() -> run(file, server.url(server.port()), folder));
        }
      }
      for (Future<FileResult> run : threads.invokeAll(runs)) {
        results.addAll(run.get().results());
        silent.addAll(run.get().silent());
      }
    } finally {
      threads.shutdown();
    }

    List<Result> missed =
        results.stream().filter(result -> result.verdict() != Verdict.RIGHT).toList();
    Files.createDirectories(REPORT.getParent());
    Files.writeString(REPORT, missed.stream().map(Result::toString).collect(Collectors.joining()));
    double percentRight = 100.0 * (results.size() - missed.size()) / results.size();
    System.out.printf(
        "On Spark, %d of %d records are right (%.1f%%), and %d differ because of a refusal.%n",
        results.size() - missed.size(),
        results.size(),
        percentRight,
        missed.stream().filter(Result::differs).count() - silent.size());
    assertThat(silent).as("answers that differ with no error").isEmpty();
    if (Recording.chosenFiles().equals(Recording.files())) {
      assertThat(percentRight)
          .as("the percentage that is right; %s has the others", REPORT.toAbsolutePath())
          .isGreaterThanOrEqualTo(LEAST_PERCENT_RIGHT);
    }
  }

  private static FileResult run(String file, String url, Path parent) throws IOException {
    Path folder = Files.createTempDirectory(parent, "spark");
    TestProject project = new TestProject(folder);
    project.write(
        "config/skep.yaml",
        "timezone: UTC\nengines:\n  spark: {url: '" + url + "', staging: staging}\n");
    List<Result> results = new ArrayList<>();
    try (Project opened = project.open();
        TestSession session =
            new TestSession(opened, "spark", SETTINGS, Recording.variables(folder))) {
      session.sql(useOwnDatabase(file));
      for (Recording recording : Recording.read(file)) {
        session.notes().clear();
        List<String> answer = recording.answerInTransaction(session);
        boolean passedOn =
            session.notes().stream().anyMatch(note -> note.contains("passed to Spark as written"));
        results.add(new Result(file, recording, answer, passedOn));
      }
    }
    boolean anyDiffers = results.stream().anyMatch(Result::differs);
    return new FileResult(results, anyDiffers ? unexplained(file, results, parent) : List.of());
  }

  /**
   * A refusal would end a script, but the corpus goes on, with tables that are no longer like
   * Hive's. The embedded engine, which gives Hive's answers, shows what is right for those: it runs
   * the file without the statements that Spark refused.
   */
  private static List<Result> unexplained(String file, List<Result> results, Path parent)
      throws IOException {
    Path folder = Files.createTempDirectory(parent, "embedded");
    List<Result> silent = new ArrayList<>();
    try (Project project = new TestProject(folder).open();
        TestSession session =
            new TestSession(
                project,
                Project.EMBEDDED_ENGINE,
                Map.of("skep.overflow", "wrap"),
                Recording.variables(folder))) {
      session.sql(useOwnDatabase(file));
      for (Result result : results) {
        if (!Recording.isFailure(result.answer())) {
          Recording expected = result.recording().recordedAgain(session);
          Result judged = new Result(file, expected, result.answer(), result.passedOn());
          if (result.differs() && judged.differs()) {
            silent.add(judged);
          }
        }
      }
    }
    return silent;
  }

  private static String useOwnDatabase(String file) {
    return "CREATE DATABASE %1$s; USE %1$s".formatted("corpus_" + file.replace(".slt", ""));
  }
}

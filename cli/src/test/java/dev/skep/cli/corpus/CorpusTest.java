package dev.skep.cli.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.Console;
import dev.skep.cli.Skep;
import dev.skep.cli.SkepProject;
import dev.skep.cli.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file of the corpus as one script, and compares the answers with Hive's. */
class CorpusTest {
  private static final Path CORPUS = SkepProject.CHECKOUT.resolve("cli/src/test/resources/corpus");
  private static final String MARK = "@@record";

  static List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(CORPUS)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".slt"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void answersAsHiveDoesExceptWhereListed(String file, @TempDir Path project) throws IOException {
    List<Recording> recordings = Recording.readAll(CORPUS.resolve(file));
    List<List<String>> answers = run(recordings, project);
    assertThat(answers.size() - 1)
        .as("statements answered before %s", answers.get(answers.size() - 1))
        .isEqualTo(recordings.size());

    List<String> wrong = new ArrayList<>();
    List<String> differences = new ArrayList<>();
    StringBuilder details = new StringBuilder();
    for (int i = 0; i < recordings.size(); i++) {
      Recording recording = recordings.get(i);
      Recording.Verdict verdict = recording.judge(answers.get(i));
      if (verdict != Recording.Verdict.RIGHT) {
        String name = verdict.name().toLowerCase(Locale.ROOT);
        (verdict == Recording.Verdict.WRONG ? wrong : differences)
            .add(file + "\t" + name + "\t" + recording.summary());
        details.append(
            "%n%s: %s%n  Hive: %s%n  Skep: %s"
                .formatted(name, recording.sql(), recording.rows(), answers.get(i)));
      }
    }
    assertThat(wrong).as("wrong answers, among%s", details).isEmpty();
    assertThat(differences)
        .as("lines for differences.tsv, among%s", details)
        .containsExactlyInAnyOrderElementsOf(
            listedDifferences().stream().filter(line -> line.startsWith(file + "\t")).toList());
  }

  @Test
  void atMostOneRecordInAHundredIsListed() throws IOException {
    int records = 0;
    for (String file : files()) {
      records += Recording.readAll(CORPUS.resolve(file)).size();
    }
    assertThat(listedDifferences()).hasSizeLessThanOrEqualTo(records / 100);
  }

  private static List<String> listedDifferences() throws IOException {
    return Files.readAllLines(CORPUS.resolve("differences.tsv"));
  }

  /** What each statement printed, on stdout and stderr together, and then what followed. */
  private static List<List<String>> run(List<Recording> recordings, Path project)
      throws IOException {
    Path script = project.resolve("script.hql");
    Files.writeString(
        script,
        recordings.stream()
            .map(recording -> recording.sql() + "\n;\nSELECT '" + MARK + "';\n")
            .collect(Collectors.joining()));
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(printed, false, UTF_8);
    Console console = new Console(InputStream.nullInputStream(), stream, stream, false);
    Skep.run(
        new Workspace(console, project, System.getenv(), Clock.systemUTC()),
        "sql",
        "-S",
        "--force",
        "--hiveconf=skep.overflow=wrap",
        "--hivevar=data=" + CORPUS.resolve("data"),
        "--hivevar=tmp=" + project.resolve("scratch"),
        "-f",
        script.toString());
    return Arrays.stream(printed.toString(UTF_8).split(MARK + "\n", -1))
        .map(answer -> answer.lines().toList())
        .toList();
  }
}

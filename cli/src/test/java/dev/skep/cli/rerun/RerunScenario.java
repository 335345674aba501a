package dev.skep.cli.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A pipeline {@code p} that ingests {@code in/DT.csv} into {@code ods.e (id, v)}, and further
 * tasks.
 */
abstract class RerunScenario {
  static final String RAW =
      "  raw: {ingest: {from: \"in/${dt}*.csv\", into: ods.e, columns: {id: int, v: int}}}\n";
  static final String TODAY = "FROM ods.e WHERE dt = '${dt}'";

  SkepProject project;

  @BeforeEach
  void create(@TempDir Path folder) {
    project = new SkepProject(folder);
  }

  static String day(int number) {
    return RandomHistory.day(number);
  }

  void define(String... tasks) {
    project.write("dags/p.yaml", "tasks:\n" + RAW + String.join("\n", tasks).indent(2));
  }

  /** Each row is {@code id,v}. */
  void deliver(int day, String... rows) {
    project.write("in/" + day(day) + ".csv", "id,v\n" + String.join("\n", rows) + "\n");
  }

  SkepProject.Result backfill(int from, int to) {
    return project.skep("backfill", "p", "--from", day(from), "--to", day(to));
  }

  SkepProject.Result run(int day, String... options) {
    return project.skep(
        Stream.concat(Stream.of("run", "p", "--dt", day(day)), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Sorted, with commas between the values. */
  List<String> rows(String table) {
    return project.sql("SELECT * FROM " + table).stream()
        .map(row -> row.replace('\t', ','))
        .sorted()
        .toList();
  }

  String stale() {
    return project.skep("refresh", "--dry-run").succeeded().out();
  }

  void delete(String path) {
    assertThat(project.folder().resolve(path).toFile().delete()).isTrue();
  }
}

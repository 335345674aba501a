package dev.skep.benchmarks.changes;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code changes [FILES]}: an UPDATE of one row in an unpartitioned Parquet table of 1,000 files,
 * against a table of one such file. Each has 10,000 rows. Medians of seven.
 */
public final class ChangesBenchmark {
  private static final int ROUNDS = 7;
  private static final int ROWS_PER_FILE = 10_000;
  private static final String CHANGE = "UPDATE t SET n = n + 1 WHERE id = 5";

  private ChangesBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int count = Bench.argument(arguments, 0, 1_000);
    try (Bench bench = new Bench()) {
      Path large = table(bench, count);
      Path small = table(bench, 1);
      List<Measurement> runs =
          Measurement.medians(
              ROUNDS,
              List.of(
                  () -> bench.skep(large, "sql", "-e", CHANGE),
                  () -> bench.skep(small, "sql", "-e", CHANGE)));
      String answer = "SELECT id, n FROM t WHERE n > 0";
      bench
          .skep(large, "sql", "-e", answer)
          .requireSameOutput(bench.skep(small, "sql", "-e", answer));
      new Report("Table of one file")
          .add("Change a row in one file of " + count, runs.get(0), runs.get(1));
    }
  }

  /** Each INSERT adds a file with its own range of ids, as a daily append does. */
  private static Path table(Bench bench, int files) throws IOException, InterruptedException {
    Path project = bench.newFolder();
    StringBuilder script =
        new StringBuilder("CREATE TABLE t (id INT, n INT, s STRING) STORED AS PARQUET;");
    for (int file = 0; file < files; file++) {
      script.append(
          "INSERT INTO t SELECT pos + %d, 0, md5(string(pos)) FROM (SELECT posexplode(split(space(%d), ' '))) ids;"
              .formatted(file * ROWS_PER_FILE, ROWS_PER_FILE - 1));
    }
    Bench.write(project, "fill.sql", script);
    bench.skep(project, "sql", "-f", "fill.sql");
    return project;
  }
}

package dev.skep.benchmarks.partitions;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code partitions [COUNT]}: one partition of a table of 50,000 against one of a table of 10.
 * Medians of seven.
 */
public final class PartitionsBenchmark {
  private static final int ROUNDS = 7;
  private static final String READ = "SELECT sum(n) FROM t WHERE dt = '2000-01-05'";
  private static final String WRITE =
      "INSERT OVERWRITE TABLE t PARTITION (dt = '2000-01-06') SELECT 1; SELECT n FROM t WHERE dt = '2000-01-06'";

  private PartitionsBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    try (Bench bench = new Bench()) {
      compare(bench, "", Bench.argument(arguments, 0, 50_000));
    }
  }

  /** Each table is in a project of its own, which has these settings. */
  public static void compare(Bench bench, String settings, int count) throws Exception {
    Path large = table(bench, settings, "large", count);
    Path small = table(bench, settings, "small", 10);
    Report report = new Report("Table of 10");
    for (String script : List.of(READ, WRITE)) {
      List<Measurement> runs =
          Measurement.medians(
              ROUNDS,
              List.of(
                  () -> bench.skep(large, "sql", "--database", "large", "-e", script),
                  () -> bench.skep(small, "sql", "--database", "small", "-e", script)));
      runs.get(0).requireSameOutput(runs.get(1));
      String work = script.equals(READ) ? "Read" : "Write";
      report.add(work + " one partition of " + count, runs.get(0), runs.get(1));
    }
  }

  private static Path table(Bench bench, String settings, String database, int partitions)
      throws IOException, InterruptedException {
    Path project = bench.newFolder();
    Bench.write(project, "config/skep.yaml", settings);
    bench.skep(
        project,
        "sql",
        "-e",
        """
        SET hive.exec.max.dynamic.partitions=%1$d; SET hive.exec.max.dynamic.partitions.pernode=%1$d;
        CREATE DATABASE %2$s; USE %2$s;
        CREATE TABLE t (n INT) PARTITIONED BY (dt STRING) STORED AS PARQUET;
        INSERT INTO t PARTITION (dt)
        SELECT n, date_add('2000-01-01', n) FROM (SELECT posexplode(split(space(%1$d - 1), ' ')) AS (n, blank)) days
        """
            .formatted(partitions, database));
    return project;
  }
}

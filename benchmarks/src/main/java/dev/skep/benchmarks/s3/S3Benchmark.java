package dev.skep.benchmarks.s3;

import static java.util.stream.Collectors.joining;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import dev.skep.servers.FaultProxy;
import dev.skep.servers.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/**
 * {@code s3 [ROUNDS]}: on S3Proxy, the bytes fetched for 2 of 100 columns, and a scan of 500 files
 * with 30 ms added to each request. Every run starts with an empty cache.
 */
public record S3Benchmark(Bench bench, FaultProxy proxy, Path bucket, Path project) {
  private static final int FILES = 500;
  private static final int DELAY_MILLIS = 30;
  private static final String NUMBERS =
      "(SELECT posexplode(split(space(%d - 1), ' ')) AS (n, blank)) numbers";

  public static void main(String[] arguments) throws Exception {
    try (Bench bench = new Bench();
        S3Server server = new S3Server();
        FaultProxy proxy = new FaultProxy(server)) {
      S3Benchmark benchmark =
          new S3Benchmark(bench, proxy, server.newBucket("lake"), bench.newFolder());
      String set =
          proxy.settings().entrySet().stream()
              .map(setting -> setting.getKey() + ": '" + setting.getValue() + "'")
              .collect(joining(", "));
      Bench.write(
          benchmark.project, "config/skep.yaml", "warehouse: s3a://lake/w\nset: {" + set + "}");
      benchmark.columns();
      benchmark.latency(Bench.argument(arguments, 0, 3));
    }
  }

  private void columns() throws IOException, InterruptedException {
    Report.print("| 2 of 100 columns | Stored | Fetched | Share |%n|---|---|---|---|%n");
    String columns =
        IntStream.range(0, 100).mapToObj(i -> "rand(" + i + ") AS c" + i).collect(joining(", "));
    for (String format : List.of("parquet", "orc")) {
      String table = "wide_" + format;
      sql(
          "CREATE TABLE %s STORED AS %s AS SELECT %s FROM %s"
              .formatted(table, format, columns, NUMBERS.formatted(50_000)));
      long stored = PathUtils.sizeOfDirectory(bucket.resolve("w").resolve(table));
      proxy.takeBytes();
      sql("SELECT sum(c17), max(c63) FROM " + table);
      long fetched = proxy.takeBytes();
      Report.print(
          "| %s | %.1f MB | %.2f MB | %.1f%% |%n",
          format, stored / 1e6, fetched / 1e6, 100.0 * fetched / stored);
    }
    Report.print("%n");
  }

  private void latency(int rounds) throws Exception {
    Report report = new Report("Without the delay");
    for (String format : List.of("parquet", "orc", "textfile")) {
      String table = "many_" + format;
      // The files are too large to be fetched whole, and each has a folder to list.
      sql(
          """
          SET hive.exec.max.dynamic.partitions.pernode=%1$d;
          CREATE TABLE %2$s (a DOUBLE, b DOUBLE, c DOUBLE) PARTITIONED BY (k INT) STORED AS %3$s;
          INSERT INTO %2$s SELECT rand(1), rand(2), rand(3), n %% %1$d FROM %4$s
          """
              .formatted(FILES, table, format, NUMBERS.formatted(FILES * 4000)));
      String query = "SELECT count(a), max(a) FROM " + table;
      List<Measurement> runs =
          Measurement.medians(
              rounds, List.of(() -> delayed(DELAY_MILLIS, query), () -> delayed(0, query)));
      runs.get(0).requireSameOutput(runs.get(1));
      report.add(
          "%d %s files, %d ms a request".formatted(FILES, format, DELAY_MILLIS),
          runs.get(0),
          runs.get(1));
    }
  }

  private Measurement delayed(int millis, String query) throws IOException, InterruptedException {
    proxy.follow(
        head -> {
          Thread.sleep(millis);
          return FaultProxy.Fault.NONE;
        });
    try {
      return sql(query);
    } finally {
      proxy.follow(head -> FaultProxy.Fault.NONE);
    }
  }

  private Measurement sql(String script) throws IOException, InterruptedException {
    Path cache = project.resolve(".skep/cache");
    if (PathUtils.isDirectory(cache)) {
      PathUtils.deleteDirectory(cache);
    }
    ProcessBuilder command = Bench.skepCommand(project, "sql", "-e", script);
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    return Measurement.of(command);
  }
}

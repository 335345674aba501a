package dev.skep.benchmarks.metastore;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Report;
import dev.skep.benchmarks.partitions.PartitionsBenchmark;
import dev.skep.servers.ClusterServer;
import dev.skep.servers.HiveServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.servers.SparkConnectServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code metastore [PART [NUMBER]]}: the embedded engine on a Hive metastore. The parts are {@code
 * hive}, {@code spark} and {@code diff}, whose number is of rounds, and {@code partitions}, whose
 * number is of partitions. Each has a new metastore.
 */
public final class MetastoreBenchmark {
  private static final List<String> PARTS = List.of("hive", "spark", "partitions", "diff");
  private static final int ROUNDS = 3;

  private MetastoreBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    for (String part : arguments.length == 0 ? PARTS : List.of(arguments[0])) {
      if (!PARTS.contains(part)) {
        throw new IllegalArgumentException(part + " is not one of " + PARTS);
      }
      try (Bench bench = new Bench();
          MetastoreServer metastore = metastoreFor(part)) {
        run(part, arguments, bench, metastore.url());
      }
      Report.print("%n");
    }
  }

  private static MetastoreServer metastoreFor(String part)
      throws IOException, InterruptedException {
    // Spark's own client speaks only to releases before 4.
    return part.equals("spark")
        ? new MetastoreServer("2.3", Map.of(), List.of(), Optional.empty())
        : new MetastoreServer();
  }

  private static void run(String part, String[] arguments, Bench bench, String metastore)
      throws Exception {
    String catalog = "catalog: {type: hive, url: '" + metastore + "'}";
    int rounds = Bench.argument(arguments, 1, ROUNDS);
    switch (part) {
      case "partitions" ->
          PartitionsBenchmark.compare(bench, catalog, Bench.argument(arguments, 1, 50_000));
      case "diff" -> {
        LargePartition partition = new LargePartition(bench, catalog);
        partition.diff(rounds);
        Report.print("%n");
        partition.trial(2 * rounds + 1);
      }
      default -> {
        try (ClusterServer cluster = cluster(part, metastore)) {
          new DailyPipeline(bench, catalog, part, cluster.url(cluster.port()))
              .compare(part.equals("hive") ? "HiveServer2" : "Spark", rounds);
        }
      }
    }
  }

  private static ClusterServer cluster(String type, String metastore)
      throws IOException, InterruptedException {
    if (type.equals("spark")) {
      return new SparkConnectServer(List.of(), Map.of("hive.metastore.uris", metastore));
    }
    // Skep checks no grants and gathers no statistics of columns, so Hive is spared both.
    return new HiveServer(
        Map.of(
            "hive.metastore.uris", metastore,
            "hive.security.authorization.enabled", "false",
            "hive.stats.column.autogather", "false"),
        Optional.empty());
  }
}

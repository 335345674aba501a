package dev.skep.benchmarks.metastore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One large partition in a metastore, which {@code skep diff} compares and a trial reads. */
final class LargePartition {
  private static final int THOUSANDS_OF_ROWS = 5000;
  private static final String SOURCE =
      """
      CREATE DATABASE large LOCATION '%1$s';
      CREATE TABLE large.source STORED AS PARQUET AS
      SELECT id, id * 7919 %% 100000 AS customer, concat('product ', id * 31 %% 2003) AS product,
        CAST(1 + id %% 7 AS INT) AS quantity, CAST(id * 13 %% 5000 * 0.01 AS DECIMAL(10,2)) AS price
      FROM (SELECT a * 1000L + b AS id
        FROM (SELECT posexplode(split(space(%2$d - 1), ' ')) AS (a, blank)) thousands
        CROSS JOIN (SELECT posexplode(split(space(999), ' ')) AS (b, blank)) ones) numbers;
      CREATE TABLE large.sales (id BIGINT, customer BIGINT, product STRING, quantity INT, amount DECIMAL(21,2))
      PARTITIONED BY (dt STRING) STORED AS PARQUET;
      """;
  private static final String INSERT =
      "INSERT OVERWRITE TABLE large.sales PARTITION (dt = '2021-03-01') ";

  /** Both HiveQL and DuckDB's SQL. */
  private static final String STORED =
      "SELECT id, customer, product, quantity, quantity * price AS amount FROM large.source";

  private static final String EDITED =
      """
      SELECT id, customer, product, quantity, quantity * price + IF(id % 1000 = 1, 1, 0) AS amount
      FROM large.source WHERE id % 1000 <> 2""";

  /** It relies on the key being unique, and gives no samples. */
  private static final String BY_HAND =
      """
      CREATE SCHEMA large;
      CREATE VIEW large.source AS FROM read_parquet('%1$s/source/*');
      SELECT count(*) FILTER (b.id IS NULL), count(*) FILTER (a.id IS NULL), count(*) FILTER (a.id = b.id)
      FROM read_parquet('%1$s/sales/dt=2021-03-01/*') a FULL JOIN (%2$s) b ON a.id = b.id
      WHERE a.id IS DISTINCT FROM b.id OR a.customer IS DISTINCT FROM b.customer OR a.product IS DISTINCT FROM b.product
        OR a.quantity IS DISTINCT FROM b.quantity OR a.amount IS DISTINCT FROM b.amount
      """;

  private static final String READ =
      "SELECT count(DISTINCT customer), max(product), sum(amount) FROM large.sales WHERE dt = '2021-03-01'";

  private final Bench bench;
  private final Path project;
  private final Path database;

  LargePartition(Bench bench, String catalog) throws IOException, InterruptedException {
    this.bench = bench;
    project = bench.newFolder();
    database = bench.newFolder();
    Bench.write(project, "config/skep.yaml", catalog);
    Bench.write(project, "config/trial.yaml", "base: config/skep.yaml");
    bench.skep(
        project, "sql", "-e", SOURCE.formatted(database, THOUSANDS_OF_ROWS) + INSERT + STORED);
  }

  void diff(int rounds) throws Exception {
    Report report = new Report("DuckDB's join by key");
    for (String query : List.of(STORED, EDITED)) {
      List<Measurement> runs =
          Measurement.medians(
              rounds,
              List.of(() -> diff(query), () -> bench.duckDb(BY_HAND.formatted(database, query))));
      runs.get(0).requireSameOutput(runs.get(1));
      report.add(
          "`skep diff` of %dM rows, %s"
              .formatted(
                  THOUSANDS_OF_ROWS / 1000, query.equals(STORED) ? "all equal" : "0.2% differing"),
          runs.get(0),
          runs.get(1));
    }
  }

  private Measurement diff(String query) throws IOException, InterruptedException {
    Measurement run =
        Measurement.of(
            Bench.skepCommand(project, "diff", "--json", "--key", "id", "-e", INSERT + query),
            query.equals(STORED) ? 0 : 1);
    JsonNode rows =
        new ObjectMapper().readTree(String.join("\n", run.output())).at("/tables/0/rows");
    return run.withOutput(
        List.of(
            Stream.of("only_stored", "only_computed", "changed")
                .map(count -> rows.required(count).asText())
                .collect(Collectors.joining("\t"))));
  }

  void trial(int rounds) throws Exception {
    List<Measurement> runs =
        Measurement.medians(
            rounds,
            List.of(
                () -> bench.skep(project, "--config", "config/trial.yaml", "sql", "-e", READ),
                () -> bench.skep(project, "sql", "-e", READ)));
    runs.get(0).requireSameOutput(runs.get(1));
    new Report("Production")
        .add(
            "A trial's read of %dM rows".formatted(THOUSANDS_OF_ROWS / 1000),
            runs.get(0),
            runs.get(1));
  }
}

package dev.skep.benchmarks.history;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import dev.skep.benchmarks.SkepServer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * {@code history [DAYS]}: the commands and API calls that look at every period, after three years
 * of real runs, against the same after one day.
 */
public final class HistoryBenchmark {
  private static final int DAYS = 1096;
  private static final int ROUNDS = 3;
  private static final LocalDate FIRST = LocalDate.of(2021, 1, 1);
  private static final String PIPELINE =
      """
      tasks:
        raw:
          ingest: {from: "in/${dt}.csv", into: raw, columns: {id: bigint, amount: int}}
        daily:
          aggregate: {from: raw, into: daily, measures: {amount: sum(amount)}}
        month:
          load:
            into: month
            select: SELECT sum(amount) AS amount FROM daily WHERE dt BETWEEN '${dt-29d}' AND '${dt}'
      """;
  private static final List<String> COMMANDS =
      List.of("status", "status sales", "refresh sales", "run sales --dt 2021-01-01");
  private static final List<String> CALLS =
      List.of("/overview", "/pipelines/sales/grid", "/tables/raw/partitions", "/tables/raw/rows");

  private HistoryBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int days = Bench.argument(arguments, 0, DAYS);
    try (Bench bench = new Bench()) {
      Map<String, Double> brief = measure(bench, 1);
      Map<String, Double> full = measure(bench, days);
      Report.print("| Work | One day | %,d days | Ratio |%n|---|---|---|---|%n", days);
      full.forEach(
          (work, seconds) -> {
            double before = Objects.requireNonNull(brief.get(work));
            Report.print(
                "| `%s` | %.3f s | %.3f s | %.1f |%n", work, before, seconds, seconds / before);
          });
    }
  }

  private static Map<String, Double> measure(Bench bench, int days) throws Exception {
    Path project = bench.newFolder();
    Bench.write(project, "dags/sales.yaml", PIPELINE);
    for (int day = 0; day < days; day++) {
      Bench.write(project, "in/" + FIRST.plusDays(day) + ".csv", "id,amount\n1," + day + "\n");
    }
    String last = FIRST.plusDays(days - 1).toString();
    bench.skep(project, "backfill", "sales", "--from", FIRST.toString(), "--to", last);

    Map<String, Double> seconds = new LinkedHashMap<>();
    try (SkepServer server = new SkepServer(project)) {
      for (String call : CALLS) {
        seconds.put(
            "GET " + call,
            Measurement.medians(5 * ROUNDS, List.of(() -> time(server, call))).get(0).seconds());
      }
    }
    for (String command : COMMANDS) {
      List<Measurement> median =
          Measurement.medians(ROUNDS, List.of(() -> bench.skep(project, command.split(" "))));
      seconds.put("skep " + command, median.get(0).seconds());
    }
    return seconds;
  }

  private static Measurement time(SkepServer server, String call) throws Exception {
    long start = System.nanoTime();
    server.client().fetch("/api/v1" + call);
    return new Measurement((System.nanoTime() - start) / 1e9, 0, 0, List.of());
  }
}

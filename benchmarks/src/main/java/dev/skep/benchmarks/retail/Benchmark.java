package dev.skep.benchmarks.retail;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import dev.skep.benchmarks.Workload;
import java.util.List;

/** {@code retail [SCALE]}: the retail script on Skep against hand-written DuckDB. */
public final class Benchmark {
  private static final int ROUNDS = 3;

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    Workload retail = Workload.prepare("retail", arguments.length > 0 ? arguments[0] : "1");
    try (Bench bench = new Bench()) {
      List<Measurement> runs =
          Measurement.medians(
              ROUNDS, List.of(() -> retail.onSkep(bench), () -> retail.onDuckDb(bench)));
      runs.get(0).requireSameOutput(runs.get(1));
      runs.get(0).output().forEach(System.out::println);
      new Report("DuckDB").add("retail.hql", runs.get(0), runs.get(1));
    }
  }
}

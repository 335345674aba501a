package dev.skep.benchmarks.star;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import dev.skep.servers.Installation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * {@code star [PERCENT [PART...]]}: loads a star schema in four layouts, and runs 20 queries on
 * each. Every answer must equal DuckDB's.
 *
 * <p>PERCENT is the size, 100 by default. A part is a layout ({@code parquet}, {@code orc}, {@code
 * parquet_daily}, {@code orc_daily}) or a peer ({@code trino}, {@code comet}), and the default is
 * all of them. Flat Parquet always runs, since the others are compared with it. The part {@code
 * memory} replaces the comparisons: it runs ten times the size under a memory limit.
 */
public final class StarBenchmark {
  private static final String TRINO = "trino";
  private static final String COMET = "comet";
  private static final String MEMORY = "memory";
  private static final int ROUNDS = 3;
  private static final int LIMIT_MB = 2048;

  private StarBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int percent = Bench.argument(arguments, 0, 100);
    List<String> usual = new ArrayList<>(List.of(TRINO, COMET));
    Arrays.stream(StarLayout.values()).map(StarLayout::database).forEach(usual::add);
    List<String> parts = arguments.length > 1 ? Arrays.stream(arguments).skip(1).toList() : usual;
    for (String part : parts) {
      if (!usual.contains(part) && !part.equals(MEMORY)) {
        throw new IllegalArgumentException(part + " is neither " + MEMORY + " nor one of " + usual);
      }
    }
    List<StarLayout> layouts =
        Arrays.stream(StarLayout.values())
            .filter(layout -> layout == StarLayout.PARQUET || parts.contains(layout.database()))
            .toList();
    try (Bench bench = new Bench()) {
      if (parts.contains(MEMORY)) {
        underLimit(bench, 10 * percent, layouts);
        return;
      }
      StarWarehouse warehouse = new StarWarehouse(bench, percent, "");
      Map<StarLayout, Measurement> skep = onSkep(warehouse, layouts);
      if (parts.contains(TRINO)) {
        onPeer("Trino", TrinoPeer.INSTALLATION, TrinoPeer::new, warehouse, skep);
      }
      if (parts.contains(COMET)) {
        onPeer(
            "Spark with Comet",
            CometPeer.INSTALLATION,
            () -> new CometPeer(bench),
            warehouse,
            skep);
      }
    }
  }

  /** Flat Parquet is the measure of the rest, so it gets a median. The others run once. */
  private static Map<StarLayout, Measurement> onSkep(
      StarWarehouse warehouse, List<StarLayout> layouts) throws Exception {
    Measurement flatLoad = warehouse.load(StarLayout.PARQUET);
    List<Measurement> medians =
        Measurement.medians(
            ROUNDS, List.of(() -> warehouse.query(StarLayout.PARQUET), warehouse::queryOnDuckDb));
    Measurement flat = medians.get(0);
    flat.requireSameOutput(medians.get(1));
    Report report = new Report("Baseline");
    report.add("Queries on parquet, against hand-written DuckDB", flat, medians.get(1));
    Map<StarLayout, Measurement> queries = new EnumMap<>(Map.of(StarLayout.PARQUET, flat));
    for (StarLayout layout : layouts.subList(1, layouts.size())) {
      String against = layout.database() + ", against parquet";
      report.add("Load of " + against, warehouse.load(layout), flatLoad);
      Measurement run = warehouse.query(layout);
      run.requireSameOutput(flat);
      report.add("Queries on " + against, run, flat);
      queries.put(layout, run);
    }
    return queries;
  }

  private static void onPeer(
      String name,
      Installation installation,
      Callable<PeerEngine> start,
      StarWarehouse warehouse,
      Map<StarLayout, Measurement> skep)
      throws Exception {
    if (!installation.expected()) {
      Report.print("%n%s is skipped. %s%n", name, installation.howToInstall());
      return;
    }
    Report.print("%n| Queries on | Skep | %s, warm | Times faster |%n|---|---|---|---|%n", name);
    try (PeerEngine peer = start.call()) {
      for (Map.Entry<StarLayout, Measurement> entry : skep.entrySet()) {
        Measurement ours = entry.getValue();
        Measurement theirs = peer.query(warehouse, entry.getKey());
        ours.requireSameOutput(theirs);
        Report.print(
            "| %s | %.2f s | %.2f s | %.1f |%n",
            entry.getKey().database(), ours.seconds(), theirs.seconds(), theirs.over(ours));
      }
    }
  }

  private static void underLimit(Bench bench, int percent, List<StarLayout> layouts)
      throws Exception {
    String limit =
        "SET mapreduce.map.memory.mb=%1$d;\nSET mapreduce.reduce.memory.mb=%1$d;\n"
            .formatted(LIMIT_MB);
    StarWarehouse warehouse = new StarWarehouse(bench, percent, limit);
    Report.print(
        "| Work | Skep | Peak memory | Of the limit, %d MB |%n|---|---|---|---|%n", LIMIT_MB);
    Measurement expected = null;
    for (StarLayout layout : layouts) {
      printPeak("Load of " + layout.database(), warehouse.load(layout));
      if (expected == null) {
        expected = warehouse.queryOnDuckDb();
      }
      Measurement run = warehouse.query(layout);
      run.requireSameOutput(expected);
      printPeak("Queries on " + layout.database(), run);
    }
  }

  private static void printPeak(String work, Measurement run) {
    long peak = run.peakBytes() >> 20;
    Report.print(
        "| %s | %.2f s | %d MB | %d%% |%n", work, run.seconds(), peak, 100 * peak / LIMIT_MB);
  }
}

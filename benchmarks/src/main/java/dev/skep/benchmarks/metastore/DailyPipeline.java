package dev.skep.benchmarks.metastore;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import dev.skep.benchmarks.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The pipeline in workloads/daily, embedded and on a running cluster. All contenders read the same
 * tables of one metastore, and each writes a database of its own, one new day in each round.
 *
 * @param catalog the settings that name the metastore
 * @param type the cluster's engine, {@code hive} or {@code spark}
 */
record DailyPipeline(Bench bench, String catalog, String type, String url) {
  private static final String NAME = "daily";
  private static final LocalDate FIRST_DAY = LocalDate.of(2021, 3, 1);
  private static final int LINES_A_DAY = 50_000;
  private static final int WARM_UP_DAYS = 2;
  private static final Duration POLL = Duration.ofMillis(250);

  /** Runs one day, and tells when it ended. */
  @FunctionalInterface
  private interface Day {
    Instant run(LocalDate day) throws Exception;
  }

  void compare(String cluster, int rounds) throws Exception {
    Path cold = project("cold", "embedded");
    sql(
        cold,
        text("source.hql", "")
            .replace("${first}", FIRST_DAY.toString())
            .replace("${days}", Integer.toString(WARM_UP_DAYS + rounds))
            .replace("${lines}", Integer.toString(LINES_A_DAY)));
    // The pipeline makes its own tables.
    sql(cold, text("tables.hql", "script"));
    List<Measurement> runs;
    try (PeerSession session = new PeerSession(bench, type, url);
        SkepServer embedded = new SkepServer(project("served", "embedded"));
        SkepServer sending = new SkepServer(project("sent", "cluster"))) {
      List<Callable<Measurement>> contenders =
          List.of(
              dayByDay(day -> embedded.run(NAME, day, POLL)),
              coldDayByDay(cold),
              dayByDay(day -> sending.run(NAME, day, POLL)),
              dayByDay(day -> runScript(session, day)));
      Measurement.medians(WARM_UP_DAYS, contenders);
      runs = Measurement.medians(rounds, contenders);
    }
    Measurement expected = sql(cold, text("answers.hql", "script"));
    for (String database : List.of("served", "cold", "sent")) {
      sql(cold, text("answers.hql", database)).requireSameOutput(expected);
    }
    report(cluster, runs);
  }

  private static void report(String cluster, List<Measurement> runs) {
    List<String> names =
        List.of(
            "Embedded, under a running `skep serve`",
            "Embedded, as a cold `skep run`",
            "The pipeline on " + cluster + ", under a running `skep serve`",
            "A hand-written script on " + cluster + ", in an open session");
    Report.print(
        "| A day of %d lines | Time | CPU, with the servers' | Over `serve` | Over `skep run` |%n|---|---|---|---|---|%n",
        LINES_A_DAY);
    for (int i = 0; i < runs.size(); i++) {
      Measurement run = runs.get(i);
      Report.print(
          "| %s | %.2f s | %.2f s | %.1f | %.1f |%n",
          names.get(i),
          run.seconds(),
          run.cpuSeconds(),
          run.over(runs.get(0)),
          run.over(runs.get(1)));
    }
  }

  private static Instant runScript(PeerSession session, LocalDate day) throws IOException {
    List<String> duplicates =
        session.run(
            text("daily.hql", "script")
                .replace("${dt}", day.toString())
                .replace("${dt-6d}", day.minusDays(6).toString()));
    if (!duplicates.isEmpty()) {
      throw new IllegalStateException("The script's check found duplicates: " + duplicates);
    }
    return Instant.now();
  }

  private static Callable<Measurement> dayByDay(Day work) {
    AtomicInteger days = new AtomicInteger();
    return () -> {
      double cpu = serversCpuSeconds();
      Instant start = Instant.now();
      Instant end = work.run(FIRST_DAY.plusDays(days.getAndIncrement()));
      return new Measurement(
          Duration.between(start, end).toNanos() / 1e9, serversCpuSeconds() - cpu, 0, List.of());
    };
  }

  private Callable<Measurement> coldDayByDay(Path project) {
    AtomicInteger days = new AtomicInteger();
    return () -> {
      double cpu = serversCpuSeconds();
      String day = FIRST_DAY.plusDays(days.getAndIncrement()).toString();
      return bench
          .skep(project, "run", NAME, "--dt", day)
          .then(new Measurement(0, serversCpuSeconds() - cpu, 0, List.of()));
    };
  }

  private static double serversCpuSeconds() {
    return ProcessHandle.current()
        .descendants()
        .mapToDouble(each -> each.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9)
        .sum();
  }

  private Path project(String database, String engine) throws IOException {
    Path project = bench.newFolder();
    Bench.write(
        project,
        "config/skep.yaml",
        "%s\nengine: %s\nengines: {cluster: {type: %s, url: '%s'}}"
            .formatted(catalog, engine, type, url));
    Bench.write(project, "dags/" + NAME + ".yaml", text("daily.yaml", database));
    return project;
  }

  private Measurement sql(Path project, String script) throws IOException, InterruptedException {
    Bench.write(project, "script.hql", script);
    return bench.skep(project, "sql", "-f", "script.hql");
  }

  private static String text(String file, String database) throws IOException {
    return Files.readString(Bench.CHECKOUT.resolve("benchmarks/workloads/daily").resolve(file))
        .replace("${db}", database);
  }
}

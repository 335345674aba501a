package dev.skep.benchmarks.backfill;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * {@code backfill [DAYS] [ROUNDS] [ROWS]}: a year of daily files, by default of 2,000 rows, through
 * ingest, clean, aggregate and a seven-day sum, against a hand-written DuckDB loop that writes the
 * same six tables, rejects included. The loop checks no value, syncs no file and keeps no catalog.
 */
public final class Benchmark {
  private static final LocalDate FIRST = LocalDate.of(2021, 1, 1);
  private static final int ROWS = 2000;

  private static final String PIPELINE =
      """
      tasks:
        raw:
          ingest:
            from: "%s/${dt}.csv"
            into: ods.sales
            columns: {id: bigint, country: string, quantity: int, price: "decimal(10,2)"}
        clean:
          clean:
            from: ods.sales
            into: dwd.sales
            trim: true
            rules: {is_sale: quantity > 0}
            dedupe: true
        daily:
          aggregate:
            from: dwd.sales
            into: dws.daily
            by: [country]
            measures: {revenue: sum(quantity * price)}
        week:
          load:
            into: ads.week
            select: |
              SELECT country, sum(revenue) AS revenue FROM dws.daily
              WHERE dt BETWEEN '${dt-6d}' AND '${dt}' GROUP BY country
      """;

  private static final String DAY =
      """
      COPY (FROM read_csv('$in/$dt.csv', header = true, auto_detect = false, columns =
        {id: 'BIGINT', country: 'VARCHAR', quantity: 'INT', price: 'DECIMAL(10,2)'}))
        TO '$out/raw-$dt.parquet';
      COPY (SELECT '' AS reason, '' AS record WHERE false) TO '$out/raw_rejects-$dt.parquet';
      COPY (SELECT DISTINCT id, trim(country) AS country, quantity, price
        FROM '$out/raw-$dt.parquet' WHERE quantity > 0) TO '$out/clean-$dt.parquet';
      COPY (SELECT 'is_sale' AS reason, to_json(t) AS record FROM '$out/raw-$dt.parquet' t
        WHERE (quantity > 0) IS NOT TRUE) TO '$out/clean_rejects-$dt.parquet';
      COPY (SELECT country, sum(quantity * price) AS revenue FROM '$out/clean-$dt.parquet'
        GROUP BY country) TO '$out/daily-$dt.parquet';
      COPY (SELECT country, sum(revenue) AS revenue FROM read_parquet([$window])
        GROUP BY country) TO '$out/week-$dt.parquet';
      """;

  private static final String ANSWER = "SELECT count(*), sum(revenue) FROM ";

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 365;
    int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3;
    int rows = arguments.length > 2 ? Integer.parseInt(arguments[2]) : ROWS;
    List<LocalDate> days = FIRST.datesUntil(FIRST.plusDays(count)).toList();
    try (Bench bench = new Bench()) {
      Path input = generate(bench.newFolder(), days, rows);
      List<Measurement> runs =
          Measurement.medians(
              rounds,
              List.of(() -> onSkep(bench, input, days), () -> onDuckDb(bench, input, days)));
      runs.get(0).requireSameOutput(runs.get(1));
      new Report("DuckDB loop")
          .add("Backfill of " + count + " days of " + rows + " rows", runs.get(0), runs.get(1));
    }
  }

  private static Path generate(Path folder, List<LocalDate> days, int rows) throws IOException {
    Random random = new Random(1);
    for (LocalDate day : days) {
      StringBuilder text = new StringBuilder("id,country,quantity,price\n");
      for (int id = 0; id < rows; id++) {
        String row =
            String.format(
                Locale.ROOT,
                "%d,country %d ,%d,%d.%02d\n",
                id,
                random.nextInt(30),
                random.nextInt(50) - 1,
                random.nextInt(90),
                random.nextInt(100));
        text.append(row.repeat(random.nextInt(100) == 0 ? 2 : 1));
      }
      Files.writeString(folder.resolve(day + ".csv"), text);
    }
    return folder;
  }

  private static Measurement onSkep(Bench bench, Path input, List<LocalDate> days)
      throws Exception {
    Path project = bench.newFolder();
    Files.writeString(
        Files.createDirectory(project.resolve("dags")).resolve("sales.yaml"),
        PIPELINE.formatted(input));
    Measurement run =
        bench.skep(
            project,
            "backfill",
            "sales",
            "--from",
            FIRST.toString(),
            "--to",
            days.get(days.size() - 1).toString());
    List<String> answer = bench.skep(project, "sql", "-e", ANSWER + "ads.week").output();
    return new Measurement(run.seconds(), run.cpuSeconds(), run.peakBytes(), answer);
  }

  private static Measurement onDuckDb(Bench bench, Path input, List<LocalDate> days)
      throws Exception {
    StringBuilder script = new StringBuilder();
    for (int i = 0; i < days.size(); i++) {
      String window =
          days.subList(Math.max(0, i - 6), i + 1).stream()
              .map(day -> "'$out/daily-" + day + ".parquet'")
              .collect(Collectors.joining(", "));
      script.append(DAY.replace("$window", window).replace("$dt", days.get(i).toString()));
    }
    String out = bench.newFolder().toString();
    Measurement run =
        bench.duckDb(script.toString().replace("$in", input.toString()).replace("$out", out));
    List<String> answer = bench.duckDb(ANSWER + "'" + out + "/week-*.parquet'").output();
    return new Measurement(run.seconds(), run.cpuSeconds(), run.peakBytes(), answer);
  }
}

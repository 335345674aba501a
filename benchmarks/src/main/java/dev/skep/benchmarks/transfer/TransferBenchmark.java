package dev.skep.benchmarks.transfer;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import dev.skep.servers.DatabaseServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * {@code transfer [ROWS [ROUNDS [CASE...]]]}: moves a table's rows to and from files and databases,
 * against DuckDB and each database's own client. It needs PostgreSQL, MariaDB and sqlite3. The CPU
 * ratio leaves out the servers.
 */
public final class TransferBenchmark {
  private static final List<String> CASES =
      List.of("print", "csv", "jsonl", "clean", "postgresql", "mariadb", "sqlite");
  private static final String DAY = "2021-03-01";
  private static final String ROWS = "SELECT " + Sales.columns("%s") + " FROM sales";

  private final Bench bench;
  private final int rounds;
  private final Path project;
  private final Path ours;
  private final Path theirs;
  private final String source;
  private final Report report = new Report("Peer");

  private TransferBenchmark(Bench bench, int rows, int rounds) throws Exception {
    this.bench = bench;
    this.rounds = rounds;
    project = bench.newFolder();
    Path data = bench.newFolder();
    ours = data.resolve("ours");
    theirs = data.resolve("theirs");
    Path parquet = data.resolve("sales.parquet");
    source = "'" + parquet + "'";
    bench.duckDb("COPY (" + Sales.query(rows) + ") TO " + source);
    sql(
        "CREATE TABLE sales (%s) PARTITIONED BY (dt STRING) STORED AS PARQUET; LOAD DATA LOCAL INPATH %s INTO TABLE sales PARTITION (dt = '%s')"
            .formatted(Sales.columns("%s %s"), source, DAY));
  }

  public static void main(String[] arguments) throws Exception {
    List<String> cases =
        arguments.length > 2 ? List.of(arguments).subList(2, arguments.length) : CASES;
    try (Bench bench = new Bench()) {
      TransferBenchmark benchmark =
          new TransferBenchmark(
              bench, Bench.argument(arguments, 0, 2_900_000), Bench.argument(arguments, 1, 1));
      for (String name : cases) {
        benchmark.run(name);
      }
    }
  }

  private void run(String name) throws Exception {
    switch (name) {
      case "print" -> print();
      case "csv" -> exportFile("CSV", "csv", "csv", Sales.csv("%s", "header = true"));
      case "jsonl" ->
          exportFile(
              "JSON Lines",
              "jsonl",
              "json",
              "read_json('%s', format = newline_delimited, columns = {"
                  + Sales.columns("%s: '%s'")
                  + "})");
      case "clean" -> clean();
      case "postgresql" -> server("PostgreSQL", DatabaseServer.Kind.POSTGRESQL);
      // The log has MariaDB's default size, where the tests use a small one.
      case "mariadb" ->
          server("MariaDB", DatabaseServer.Kind.MARIADB, "--innodb-log-file-size=96M");
      case "sqlite" -> {
        Remote sqlite = Remote.sqlite(bench.newFolder().resolve("sales.db"));
        exportTo(sqlite);
        ingest("SQLite", sqlite);
      }
      default -> throw new IllegalArgumentException("The cases are " + CASES);
    }
  }

  private void print() throws Exception {
    ProcessBuilder select =
        Remote.printingTo(ours, Bench.skepCommand(project, "sql", "-S", "-e", ROWS));
    compare(
        "`skep sql` into a file",
        () -> Measurement.of(select),
        () -> copy("FROM " + source, "FORMAT csv, HEADER false, DELIMITER '\t', NULLSTR 'NULL'"));
    if (Files.mismatch(ours, theirs) >= 0) {
      throw new IllegalStateException("The printed rows differ");
    }
  }

  private void exportFile(String label, String format, String duckDbFormat, String scan)
      throws Exception {
    compare(
        "`export` to " + label,
        () -> task("export: {select: '%s', to: '%s', format: %s}".formatted(ROWS, ours, format)),
        () -> copy("FROM " + source, "FORMAT " + duckDbFormat));
    requireSame(scan.formatted(ours), scan.formatted(theirs));
  }

  private void clean() throws Exception {
    String latest =
        "FROM " + source + " QUALIFY row_number() OVER (PARTITION BY id ORDER BY sold_at DESC) = 1";
    compare(
        "`clean` with `dedupe`",
        () -> task("clean: {from: sales, into: cleaned, dedupe: {by: id, latest: sold_at}}"),
        () -> copy(latest, "FORMAT parquet"));
    requireSame(files("cleaned"), "read_parquet('" + theirs + "')");
  }

  private void server(String label, DatabaseServer.Kind kind, String... options) throws Exception {
    try (DatabaseServer server = new DatabaseServer(kind, List.of(options))) {
      Remote loaded = Remote.of(server.newDatabase());
      Remote exported = Remote.of(server.newDatabase());
      copy("FROM " + source, "FORMAT csv, HEADER false, DELIMITER '\t', NULLSTR '\\N'");
      compare(
          "`export` to " + label,
          () -> exportTo(exported),
          () -> {
            loaded.emptyTable();
            return loaded.run(loaded.load().formatted(theirs));
          });
      exported.dumpTo(ours);
      loaded.dumpTo(theirs);
      requireSame(Sales.csv(ours, Remote.DUMPED), Sales.csv(theirs, Remote.DUMPED));
      ingest(label, exported);
    }
  }

  private Measurement exportTo(Remote remote) throws Exception {
    remote.emptyTable();
    Bench.write(
        project, "config/skep.yaml", "connections: {remote: {url: '" + remote.url() + "'}}");
    return task(
        "export: {select: '%s', connection: remote, table: sales, partition_by: []}"
            .formatted(ROWS));
  }

  /** Reads the table that {@link #exportTo} has filled. */
  private void ingest(String label, Remote remote) throws Exception {
    String task =
        "ingest: {connection: remote, table: sales, into: ingested, columns: {%s}}"
            .formatted(Sales.columns("%s: '%s'"));
    compare(
        "`ingest` from " + label,
        () -> task(task),
        () ->
            remote
                .dumpTo(ours)
                .then(copy("FROM " + Sales.csv(ours, Remote.DUMPED), "FORMAT parquet")));
    requireSame(files("ingested"), "read_parquet('" + theirs + "')");
  }

  private Measurement task(String yaml) throws Exception {
    Bench.write(project, "dags/transfer.yaml", "tasks:\n  move:\n    " + yaml);
    return bench.skep(project, "run", "transfer", "--dt", DAY, "--force");
  }

  private void sql(String script) throws Exception {
    bench.skep(project, "sql", "-S", "-e", script);
  }

  private Measurement copy(String query, String options) throws Exception {
    return bench.duckDb("COPY (%s) TO '%s' (%s)".formatted(query, theirs, options));
  }

  private String files(String table) {
    return "read_parquet('%s/dt=%s/*')".formatted(project.resolve("warehouse").resolve(table), DAY);
  }

  private void requireSame(String ourRows, String theirRows) throws Exception {
    bench.duckDb(Sales.digest(ourRows)).requireSameOutput(bench.duckDb(Sales.digest(theirRows)));
  }

  private void compare(String label, Callable<Measurement> skep, Callable<Measurement> peer)
      throws Exception {
    List<Measurement> runs = Measurement.medians(rounds, List.of(skep, peer));
    report.add(label, runs.get(0), runs.get(1));
  }
}

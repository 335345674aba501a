package dev.skep.benchmarks.tasks;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.DuckDbScript;
import dev.skep.benchmarks.Measurement;
import dev.skep.benchmarks.Report;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * {@code tasks [ROWS [CASE...]]}: one run of each task type and source format, on narrow, wide and
 * nested rows, against DuckDB's nearest form. A case is named as {@code merge} or {@code
 * merge_wide}.
 */
public final class TasksBenchmark {
  private static final int ROWS = 4_000_000;

  private final Bench bench;
  private final Statement duckDb;
  private final Path project;
  private final Map<String, Shape> shapes = new HashMap<>();
  private final Report report = new Report("DuckDB");

  private TasksBenchmark(Bench bench, Statement duckDb) throws Exception {
    this.bench = bench;
    this.duckDb = duckDb;
    project = bench.newFolder();
  }

  public static void main(String[] arguments) throws Exception {
    List<String> names = Arrays.stream(arguments).skip(1).toList();
    try (Bench bench = new Bench();
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duckDb = connection.createStatement()) {
      Shape.define(duckDb, Bench.argument(arguments, 0, ROWS));
      TasksBenchmark benchmark = new TasksBenchmark(bench, duckDb);
      for (TaskCase each : TaskCase.all()) {
        if (names.isEmpty() || names.contains(each.name()) || names.contains(each.fullName())) {
          benchmark.run(each);
        }
      }
    }
  }

  private Shape shape(String name) throws Exception {
    Shape shape = shapes.get(name);
    if (shape == null) {
      Path folder = bench.newFolder();
      shape = Shape.write(duckDb, name, folder);
      shapes.put(name, shape);
      String create = "CREATE EXTERNAL TABLE $table ($definition) STORED AS PARQUET LOCATION '%s'";
      bench.skep(project, "sql", "-e", shape.fill(create.formatted(folder)));
    }
    return shape;
  }

  private void run(TaskCase each) throws Exception {
    Shape shape = shape(each.shape());
    Path in = bench.newFolder();
    Path out = in.resolve("out.parquet");
    Map<String, String> sections = new HashMap<>(each.sections());
    sections.replaceAll(
        (title, text) ->
            shape.fill(
                text.replace("$result", each.fullName())
                    .replace("$out", out.toString())
                    .replace("$in", in.toString())));

    if (sections.containsKey("files")) {
      duckDb.execute(sections.get("files"));
    }
    if (sections.containsKey("before")) {
      bench.skep(project, "sql", "-e", sections.get("before"));
    }
    Measurement skep = runTask(each.fullName(), sections.getOrDefault("task", ""));
    if (sections.containsKey("after")) {
      runTask(each.fullName() + "_after", sections.get("after"));
    }
    String script = sections.getOrDefault("baseline", "");
    Measurement baseline =
        bench.duckDb(script.startsWith("COPY") ? script : "COPY (" + script + ") TO '" + out + "'");

    Path table = project.resolve("warehouse").resolve(each.fullName());
    String written = "FROM read_parquet('" + table + "/**', hive_partitioning = false)";
    String expected = sections.getOrDefault("expected", "FROM '" + out + "'");
    skep.withOutput(digest(written)).requireSameOutput(baseline.withOutput(digest(expected)));
    report.add(each.fullName(), skep, baseline);
    PathUtils.deleteDirectory(in);
  }

  private Measurement runTask(String pipeline, String task) throws Exception {
    String file = "dags/" + pipeline + ".yaml";
    Bench.write(project, file, "tasks:\n  only:\n" + task.indent(4));
    Measurement run = bench.skep(project, "run", pipeline);
    PathUtils.deleteFile(project.resolve(file));
    return run;
  }

  /** The count and a hash of a query's rows, in any order. */
  private List<String> digest(String query) throws SQLException {
    List<String> digest = new ArrayList<>();
    try (ResultSet rows =
        duckDb.executeQuery("SELECT count(*), sum(hash(hash(*COLUMNS(*)))) FROM (" + query + ")")) {
      DuckDbScript.print(rows, digest::add);
    }
    return digest;
  }
}

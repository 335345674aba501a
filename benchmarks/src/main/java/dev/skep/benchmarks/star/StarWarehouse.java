package dev.skep.benchmarks.star;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A project with the workload's tables as text, from which Skep loads each layout. */
final class StarWarehouse {
  private static final Path WORKLOAD = Bench.CHECKOUT.resolve("benchmarks/workloads/star");
  private static final String COLUMNS =
      """
      SELECT table_name,
        string_agg(column_name || ' ' || replace(data_type, 'VARCHAR', 'STRING'), ';' ORDER BY column_index)
      FROM duckdb_columns() WHERE schema_name = 'star' GROUP BY 1 ORDER BY 1""";

  private final Bench bench;
  private final Path project;
  private final Path text;
  private final String settings;
  private final List<StarTable> tables = new ArrayList<>();

  /**
   * Generates the text.
   *
   * @param settings SET statements to put before each of Skep's scripts
   */
  StarWarehouse(Bench bench, int percent, String settings) throws Exception {
    this.bench = bench;
    this.settings = settings;
    project = bench.newFolder();
    text = bench.newFolder();
    generate(percent);
    StringBuilder script = new StringBuilder("CREATE DATABASE source;\n");
    for (StarTable table : tables) {
      script.append(
          "CREATE EXTERNAL TABLE source.%s (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '%s';\n"
              .formatted(table.name(), table.allColumns(), text.resolve(table.name())));
    }
    run(script.toString());
  }

  private void generate(int percent) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duckDb = connection.createStatement()) {
      String views = Files.readString(WORKLOAD.resolve("tables.duckdb.sql"));
      duckDb.execute(views.replace("${percent}", Integer.toString(percent)));
      try (ResultSet rows = duckDb.executeQuery(COLUMNS)) {
        while (rows.next()) {
          tables.add(new StarTable(rows.getString(1), List.of(rows.getString(2).split(";"))));
        }
      }
      for (StarTable table : tables) {
        Path file = Files.createDirectory(text.resolve(table.name())).resolve("rows.txt");
        duckDb.execute(
            "COPY star.%s TO '%s' (HEADER false, DELIMITER '|', NULLSTR '\\N')"
                .formatted(table.name(), file));
      }
    }
  }

  static List<String> queries() throws IOException {
    String script = Files.readString(WORKLOAD.resolve("queries.sql"));
    return List.of(script.replaceAll("(?m)^--.*", "").strip().split(";\\s*"));
  }

  private static String queryScript() throws IOException {
    return String.join(";\n", queries());
  }

  List<StarTable> tables() {
    return tables;
  }

  Path folder(StarLayout layout, StarTable table) {
    return layout.folder(project, table);
  }

  Measurement load(StarLayout layout) throws IOException, InterruptedException {
    StringBuilder script =
        new StringBuilder(
            """
            SET hive.exec.dynamic.partition.mode=nonstrict;
            SET hive.exec.max.dynamic.partitions=10000;
            SET hive.exec.max.dynamic.partitions.pernode=10000;
            CREATE DATABASE %1$s;
            USE %1$s;
            """
                .formatted(layout.database()));
    for (StarTable table : tables) {
      String partition = layout.partitions(table) ? "PARTITION (" + StarTable.DAY + ")" : "";
      script.append(
          "CREATE TABLE %1$s %2$s;\nINSERT OVERWRITE TABLE %1$s %3$s SELECT * FROM source.%1$s;\n"
              .formatted(table.name(), table.hiveDefinition(layout), partition));
    }
    return run(script.toString());
  }

  Measurement query(StarLayout layout) throws IOException, InterruptedException {
    return run("USE " + layout.database() + ";\n" + queryScript());
  }

  /** The queries directly on DuckDB, over the flat Parquet files that Skep wrote. */
  Measurement queryOnDuckDb() throws Exception {
    StringBuilder script = new StringBuilder();
    for (StarTable table : tables) {
      script.append(
          "CREATE VIEW %s AS FROM read_parquet('%s/*');\n"
              .formatted(table.name(), folder(StarLayout.PARQUET, table)));
    }
    return bench.duckDb(script + queryScript());
  }

  private Measurement run(String script) throws IOException, InterruptedException {
    Bench.write(project, "script.hql", settings + script);
    return bench.skep(project, "sql", "-S", "-f", "script.hql");
  }
}

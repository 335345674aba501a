package dev.skep.benchmarks.transfer;

import dev.skep.benchmarks.Measurement;
import dev.skep.servers.DatabaseServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A database with a table {@code sales}, and how its own client moves rows in bulk.
 *
 * @param client the command line for a statement
 * @param load the statement that loads the file {@code %s}, with tabs and {@code \N}
 * @param dump the statement that prints the table, with tabs and NULL
 */
record Remote(String url, Function<String, List<String>> client, String load, String dump) {
  /** How DuckDB writes and reads what {@link #dump} prints. */
  static final String DUMPED = "header = false, delim = '\t', nullstr = 'NULL'";

  static Remote of(DatabaseServer.Schema schema) {
    return schema.kind() == DatabaseServer.Kind.POSTGRESQL
        ? new Remote(
            schema.url(),
            schema::client,
            "\\copy sales FROM '%s'",
            "\\copy sales TO STDOUT NULL 'NULL'")
        : new Remote(
            schema.url(),
            schema::client,
            "LOAD DATA LOCAL INFILE '%s' INTO TABLE sales",
            "SELECT * FROM sales");
  }

  /** Only read, so it has no statement to load. */
  static Remote sqlite(Path file) {
    return new Remote(
        "jdbc:sqlite:" + file,
        sql -> List.of("sqlite3", "-tabs", "-nullvalue", "NULL", file.toString(), sql),
        "",
        "SELECT * FROM sales");
  }

  Measurement run(String sql) throws IOException, InterruptedException {
    return Measurement.of(new ProcessBuilder(client.apply(sql)));
  }

  void emptyTable() throws IOException, InterruptedException {
    run("DROP TABLE IF EXISTS sales");
    String columns = Sales.columns("%s %s");
    run(
        "CREATE TABLE sales ("
            + (url.startsWith("jdbc:mariadb") ? columns.replace("TIMESTAMP", "DATETIME") : columns)
            + ")");
  }

  Measurement dumpTo(Path file) throws IOException, InterruptedException {
    return Measurement.of(printingTo(file, new ProcessBuilder(client.apply(dump))));
  }

  /** The command, with its output in a file. */
  static ProcessBuilder printingTo(Path file, ProcessBuilder command) {
    List<String> words =
        new ArrayList<>(List.of("sh", "-c", "exec \"$@\" > \"$0\"", file.toString()));
    words.addAll(command.command());
    return command.command(words);
  }
}

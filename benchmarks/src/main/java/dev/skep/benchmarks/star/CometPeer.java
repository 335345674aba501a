package dev.skep.benchmarks.star;

import dev.skep.benchmarks.Bench;
import dev.skep.servers.Installation;
import dev.skep.servers.SparkJvm;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Local Spark with Comet, in one process. Its tables are views, which keep their file lists. */
final class CometPeer implements PeerEngine {
  static final Installation INSTALLATION = new Installation("comet");

  private final Path log;
  private final Process process;
  private final BufferedWriter statements;
  private final BufferedReader answers;

  CometPeer(Bench bench) throws IOException {
    Path folder = bench.newFolder();
    log = folder.resolve("spark.log");
    String shell = Bench.CHECKOUT.resolve("benchmarks/peers/CometShell.java").toString();
    process =
        SparkJvm.command(INSTALLATION, folder, "-Xmx6g", "-Djava.io.tmpdir=" + folder, shell)
            .directory(folder.toFile())
            .redirectError(log.toFile())
            .start();
    statements = process.outputWriter();
    answers = process.inputReader();
  }

  @Override
  public void use(StarWarehouse warehouse, StarLayout layout) throws IOException {
    for (StarTable table : warehouse.tables()) {
      run(
          "CREATE OR REPLACE TEMPORARY VIEW %s (%s) USING %s OPTIONS (path '%s')"
              .formatted(
                  table.name(),
                  table.allColumns(),
                  layout.format(),
                  warehouse.folder(layout, table)));
    }
    // Comet turns itself off, with only a warning, where its native library does not load.
    String plan = run("EXPLAIN SELECT sum(paid) FROM app_bookings").toString();
    if (!plan.contains("CometHashAggregate")) {
      throw new IllegalStateException("Spark does not use Comet:\n" + plan + Files.readString(log));
    }
  }

  @Override
  public List<String> run(String sql) throws IOException {
    statements.write(sql.replace('\n', ' ') + "\n");
    statements.flush();
    List<String> rows = new ArrayList<>();
    for (String row = answers.readLine(); row != null; row = answers.readLine()) {
      if (row.isEmpty()) {
        return rows;
      }
      rows.add(row);
    }
    throw new IllegalStateException("Spark failed on " + sql + "\n" + Files.readString(log));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

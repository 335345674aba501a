package dev.skep.benchmarks.metastore;

import dev.skep.benchmarks.Bench;
import dev.skep.servers.Jvm;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An open session on HiveServer2 or Spark, which gets statements just as they are written. */
final class PeerSession implements AutoCloseable {
  private final Path log;
  private final Process process;
  private final BufferedWriter statements;
  private final BufferedReader answers;

  PeerSession(Bench bench, String type, String url) throws IOException {
    log = bench.newFolder().resolve("session.log");
    Path home = Bench.CHECKOUT.resolve("target/skep");
    String shell = Bench.CHECKOUT.resolve("benchmarks/peers/ClusterShell.java").toString();
    process =
        new ProcessBuilder(
                Jvm.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-Dskep.home=" + home,
                "-cp",
                home + "/lib/*",
                shell,
                type,
                url)
            .redirectError(log.toFile())
            .start();
    statements = process.outputWriter();
    answers = process.inputReader();
  }

  /** Gives the rows of its queries. A statement ends with a semicolon at the end of a line. */
  List<String> run(String script) throws IOException {
    List<String> rows = new ArrayList<>();
    for (String sql : script.split(";\n")) {
      statements.write(sql.replace('\n', ' ') + "\n");
      statements.flush();
      for (String row = answers.readLine(); !"".equals(row); row = answers.readLine()) {
        if (row == null) {
          throw new IllegalStateException(sql + " failed:\n" + Files.readString(log));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

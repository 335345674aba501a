package dev.skep.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.servers.ServerProcesses;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A real HDFS, Hadoop's MiniDFSCluster, in a process of its own on loopback. */
public final class HdfsServer implements AutoCloseable {
  private static final Path JARS = Checkout.ROOT.resolve("query-engine/hadoop/target/hdfs-server");

  private final ServerProcesses processes;
  private final int port;

  /** Skips the test, except in CI, if the build has not fetched the server's jars. */
  public HdfsServer() throws IOException, InterruptedException {
    assumeTrue(
        Files.isDirectory(JARS) || Boolean.parseBoolean(System.getenv("CI")),
        "This needs the HDFS jars that a build without -Dquick fetches.");
    processes = new ServerProcesses("hdfs");
    port = ServerProcesses.freePort();
    Path client = Checkout.SKEP_HOME.resolve("extensions/skep-hadoop");
    processes.start(
        "hdfs",
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            JARS.resolve("*") + File.pathSeparator + client.resolve("*"),
            Checkout.kitResource("MiniHdfs.java").toString(),
            Integer.toString(port)));
    processes.await(
        "HDFS", Duration.ofMinutes(3), () -> Files.exists(processes.folder().resolve("ready")));
  }

  public int port() {
    return port;
  }

  /** Without a slash at the end. */
  public String uri() {
    return "hdfs://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    processes.close();
  }
}

package dev.skep.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A Spark Connect server on loopback, in local mode, with Hive's catalog on Derby. */
public final class SparkConnectServer implements ClusterServer {
  private static final String LOGGING =
      """
      appender.out.type=Console
      appender.out.name=out
      rootLogger.level=WARN
      rootLogger.appenderRef.out.ref=out
      """;

  private final ServerProcesses processes = new ServerProcesses("spark");
  private final int port = ServerProcesses.freePort();

  public SparkConnectServer() throws IOException, InterruptedException {
    Path temporary = Files.createDirectory(folder().resolve("tmp"));
    Files.writeString(temporary.resolve("log4j2.properties"), LOGGING);
    processes.start(
        "connect",
        SparkJvm.command(
            temporary,
            "-Xmx2g",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=240m",
            "-XX:+UseParallelGC",
            "-Duser.timezone=UTC",
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + temporary,
            "-Dspark.master=local[2]",
            "-Dspark.driver.host=127.0.0.1",
            "-Dspark.driver.bindAddress=127.0.0.1",
            "-Dspark.ui.port=" + ServerProcesses.freePort(),
            "-Dspark.connect.grpc.binding.address=127.0.0.1",
            "-Dspark.connect.grpc.binding.port=" + port,
            "-Dspark.sql.catalogImplementation=hive",
            "-Dspark.sql.warehouse.dir=" + folder().resolve("warehouse"),
            "-Dspark.sql.shuffle.partitions=4",
            "-Dspark.hadoop.hive.exec.scratchdir=" + folder().resolve("scratch"),
            "-Dspark.hadoop.javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
            "org.apache.spark.sql.connect.service.SparkConnectServer"));
    processes.await(
        "Spark Connect",
        Duration.ofMinutes(3),
        () -> {
          new Socket(InetAddress.getLoopbackAddress(), port).close();
          return true;
        });
  }

  @Override
  public long pid() {
    return processes.all().get(0).pid();
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url(int port) {
    return "sc://127.0.0.1:" + port;
  }

  @Override
  public Path folder() {
    return processes.folder();
  }

  @Override
  public void close() {
    processes.close();
  }
}

package dev.skep.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** A Spark Connect server on loopback, in local mode, with Hive's catalog on Derby. */
public final class SparkConnectServer extends ClusterServer {
  private static final String LOGGING =
      """
      appender.out.type=Console
      appender.out.name=out
      rootLogger.level=WARN
      rootLogger.appenderRef.out.ref=out
      """;

  /** Turns off bookkeeping, which is most of the time of a small query. None changes an answer. */
  private static final List<String> LEAN =
      List.of(
          "-Dspark.ui.enabled=false",
          "-Dspark.sql.ui.explainMode=simple",
          "-Dspark.sql.maxPlanStringLength=0",
          "-Dspark.sql.lightweightPlanChangeValidation=false",
          "-Dspark.sql.artifact.isolation.enabled=false",
          "-Dspark.broadcast.compress=false",
          "-Dspark.scheduler.listenerbus.metrics.maxListenerClassesTimed=0",
          "-Dspark.hadoop.hive.stats.autogather=false",
          "-Dspark.hadoop.datanucleus.cache.level2.type=soft");

  public SparkConnectServer() throws IOException, InterruptedException {
    this(List.of(), Map.of());
  }

  /** On a machine outside UTC. */
  public SparkConnectServer(ZoneId zone) throws IOException, InterruptedException {
    this(List.of(), Map.of(), zone, List.of());
  }

  /** With further jars, and Hadoop settings that hold from its start. */
  public SparkConnectServer(List<Path> jars, Map<String, String> hadoopSettings)
      throws IOException, InterruptedException {
    this(jars, hadoopSettings, ZoneId.of("UTC"), List.of());
  }

  /** Without the web UI, so it gives no figures. */
  public static SparkConnectServer forManySmallQueries() throws IOException, InterruptedException {
    return new SparkConnectServer(List.of(), Map.of(), ZoneId.of("UTC"), LEAN);
  }

  private SparkConnectServer(
      List<Path> jars, Map<String, String> hadoopSettings, ZoneId zone, List<String> options)
      throws IOException, InterruptedException {
    super("spark");
    Path temporary = Files.createDirectory(folder().resolve("tmp"));
    Files.writeString(temporary.resolve("log4j2.properties"), LOGGING);
    // Hive's catalog looks for these and parses them at each request, and the server has no YARN.
    for (String name : List.of("yarn-default", "yarn-site", "core-site", "mapred-site")) {
      Files.writeString(temporary.resolve(name + ".xml"), "<configuration/>");
    }
    ProcessBuilder spark =
        SparkJvm.command(
            temporary,
            "-Xmx2g",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=240m",
            "-XX:+UseSerialGC",
            "-Xmn600m",
            "-XX:MetaspaceSize=400m",
            "-Dderby.language.statementCacheSize=2000",
            "-Duser.timezone=" + zone,
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + temporary,
            "-Dspark.master=local[2]",
            "-Dspark.driver.host=127.0.0.1",
            "-Dspark.driver.bindAddress=127.0.0.1",
            "-Dspark.ui.port=" + ServerProcesses.freePort(),
            "-Dspark.connect.grpc.binding.address=127.0.0.1",
            "-Dspark.connect.grpc.binding.port=" + port(),
            "-Dspark.sql.catalogImplementation=hive",
            "-Dspark.sql.warehouse.dir=" + folder().resolve("warehouse"),
            "-Dspark.sql.shuffle.partitions=4",
            "-Dspark.hadoop.hive.exec.scratchdir=" + folder().resolve("scratch"),
            "-Dspark.hadoop.javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
            "org.apache.spark.sql.connect.service.SparkConnectServer");
    List<String> command = spark.command();
    int classPath = command.indexOf("-cp") + 1;
    jars.forEach(jar -> command.set(classPath, command.get(classPath) + File.pathSeparator + jar));
    hadoopSettings.forEach((key, value) -> command.add(1, "-Dspark.hadoop." + key + "=" + value));
    command.addAll(1, options);
    spark.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    start("connect", spark);
  }

  @Override
  public String url(int port) {
    return "sc://127.0.0.1:" + port;
  }
}

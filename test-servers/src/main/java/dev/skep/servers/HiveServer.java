package dev.skep.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * HiveServer2 on loopback, with Tez in local mode, a Derby metastore and SQL-standard
 * authorization. Beyond the defaults, it allows only {@code reflect} and a few settings, which
 * tests' own scripts use.
 */
public final class HiveServer extends ClusterServer {
  public static final Installation INSTALLATION = new Installation("hive");

  /** Run it before any other: the metastore makes its table of partition statistics on a drop. */
  public static final String FIRST_SCRIPT =
      """
      CREATE TABLE first_use (a INT) PARTITIONED BY (p INT);
      ALTER TABLE first_use ADD PARTITION (p = 1);
      ALTER TABLE first_use DROP PARTITION (p = 1);
      DROP TABLE first_use""";

  private static final String SITE =
      """
      hive.server2.thrift.bind.host=127.0.0.1
      hive.server2.thrift.port={port}
      hive.server2.webui.port=0
      hive.server2.enable.doAs=false
      hive.security.authorization.enabled=true
      hive.security.authorization.manager=org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory
      hive.security.authenticator.manager=org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator
      hive.security.authorization.sqlstd.confwhitelist.append=my[.].*|avro[.].*
      hive.server2.builtin.udf.blacklist=in_file
      hive.server2.max.start.attempts=1
      hive.server2.materializedviews.registry.impl=DUMMY
      hive.server2.logging.operation.log.location={folder}/operations
      hive.notification.event.poll.interval=0s
      hive.scheduled.queries.executor.enabled=false
      javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true
      datanucleus.schema.autoCreateAll=true
      hive.metastore.schema.verification=false
      metastore.metadata.transformer.class=\s
      hive.metastore.warehouse.dir=file://{folder}/warehouse
      hive.exec.scratchdir={folder}/scratch
      hive.exec.local.scratchdir={folder}/local
      hive.downloaded.resources.dir={folder}/resources
      hive.query.results.cache.directory={folder}/results
      hive.user.install.directory={folder}/user
      hive.jar.directory={folder}/jars
      hive.repl.rootdir={folder}/replication
      hadoop.tmp.dir={folder}/hadoop
      fs.defaultFS=file:///
      mapreduce.framework.name=local
      hive.execution.engine=tez
      hive.tez.container.size=1024
      hive.tez.exec.inplace.progress=false
      tez.local.mode=true
      tez.local.mode.without.network=true
      tez.ignore.lib.uris=true
      tez.staging-dir={folder}/tez
      tez.am.tez-ui.webservice.enable=false
      tez.runtime.optimize.local.fetch=true
      tez.runtime.io.sort.mb=32
      tez.runtime.unordered.output.buffer.size-mb=16
      """;

  /** A query's counters reach its client only if the server logs at INFO. */
  private static final String LOGGING =
      """
      appender.out.type=Console
      appender.out.name=out
      appender.out.layout.type=PatternLayout
      appender.out.layout.pattern=%d{HH:mm:ss.SSS} %p %c{1}: %m%n
      logger.task.name=org.apache.hadoop.hive.ql.exec.Task
      logger.task.level=INFO
      logger.tez.name=org.apache.hadoop.hive.ql.exec.tez.TezTask
      logger.tez.level=INFO
      rootLogger.level=WARN
      rootLogger.appenderRef.out.ref=out
      """;

  public HiveServer() throws IOException, InterruptedException {
    this(Map.of(), Optional.empty());
  }

  /**
   * @param overrides further settings, such as the {@code hive.metastore.uris} of a shared
   *     metastore
   * @param kerberos if present, it admits only that server's users
   */
  public HiveServer(Map<String, String> overrides, Optional<KerberosServer> kerberos)
      throws IOException, InterruptedException {
    super("hive");
    Path settings = Files.createDirectory(folder().resolve("conf"));
    for (String name : List.of("warehouse", "user", "jars", "tez", "tmp")) {
      Files.createDirectory(folder().resolve(name));
    }
    Map<String, String> site = site();
    if (kerberos.isPresent()) {
      site.put("hive.server2.authentication", "KERBEROS");
      site.put("hive.server2.authentication.kerberos.principal", KerberosServer.SERVICE);
      site.put(
          "hive.server2.authentication.kerberos.keytab", kerberos.get().serviceKeytab().toString());
      Files.writeString(
          settings.resolve("core-site.xml"),
          Jvm.siteFile(Map.of("hadoop.security.authentication", "kerberos")));
    }
    site.putAll(overrides);
    Files.writeString(settings.resolve("hive-site.xml"), Jvm.siteFile(site));
    site.keySet().removeIf(key -> !key.startsWith("tez."));
    Files.writeString(settings.resolve("tez-site.xml"), Jvm.siteFile(site));
    Files.writeString(settings.resolve("hive-log4j2.properties"), LOGGING);
    ProcessBuilder command = command(settings);
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    kerberos.ifPresent(
        server -> command.command().add(1, "-Djava.security.krb5.conf=" + server.config()));
    start("hiveserver2", command);
  }

  private Map<String, String> site() {
    Map<String, String> site = new LinkedHashMap<>();
    SITE.replace("{port}", Integer.toString(port()))
        .replace("{folder}", folder().toString())
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(pair -> site.put(pair[0], pair[1]));
    return site;
  }

  private ProcessBuilder command(Path settings) {
    List<String> opened =
        List.of(
            "java.io",
            "java.lang",
            "java.lang.reflect",
            "java.net",
            "java.nio",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.regex",
            "sun.nio.ch");
    String classPath =
        Stream.concat(Stream.of(settings), ownJars().stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return Jvm.command(
        opened,
        "-Xmx3g",
        "-XX:TieredStopAtLevel=1",
        "-XX:ReservedCodeCacheSize=240m",
        "-XX:+UseParallelGC",
        "-Duser.timezone=UTC",
        "-Dfile.encoding=UTF-8",
        "-Djava.io.tmpdir=" + folder().resolve("tmp"),
        "-cp",
        classPath,
        "org.apache.hive.service.server.HiveServer2");
  }

  /** Two come first, because other jars hold older copies of their classes. */
  static List<Path> ownJars() {
    return Stream.of("hive-exec-4.0.1.jar", "log4j-1.2-api-2.18.0.jar", "*")
        .map(INSTALLATION.folder().resolve("lib")::resolve)
        .toList();
  }

  /** The user is no administrator, and must own the folders that statements name. */
  @Override
  public String url(int port) {
    return "jdbc:hive2://127.0.0.1:" + port + "/default;user=" + System.getProperty("user.name");
  }
}

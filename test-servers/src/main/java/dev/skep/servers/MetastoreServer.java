package dev.skep.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A Hive metastore on loopback, over Derby, with its release's own defaults. */
public final class MetastoreServer implements AutoCloseable {
  /** Has the releases before 4, which only the longer tests need. */
  public static final Installation OLD_RELEASES = new Installation("metastore");

  public static final String LATEST = "4.0";

  private final ServerProcesses processes = new ServerProcesses("metastore");
  private final int port = ServerProcesses.freePort();

  public MetastoreServer() throws IOException, InterruptedException {
    this(LATEST, Map.of(), List.of(), Optional.empty());
  }

  /**
   * @param release 2.3, 3.1 or 4.0
   * @param settings further ones for its hive-site.xml, such as those of S3
   * @param jars come before its own, such as a Hadoop client that knows S3
   * @param kerberos if present, release 4.0 admits only that server's users
   */
  public MetastoreServer(
      String release,
      Map<String, String> settings,
      List<Path> jars,
      Optional<KerberosServer> kerberos)
      throws IOException, InterruptedException {
    Path conf = Files.createDirectory(processes.folder().resolve("conf"));
    Map<String, String> site = new LinkedHashMap<>();
    site.put("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
    site.put("datanucleus.schema.autoCreateAll", "true");
    site.put("hive.metastore.schema.verification", "false");
    site.put("hive.metastore.warehouse.dir", "file://" + Files.createDirectory(warehouse()));
    site.put("metastore.thrift.bind.host", "127.0.0.1");
    site.put("hive.metastore.event.db.notification.api.auth", "false");
    if (release.equals("3.1")) {
      // The defaults name classes of hive-exec, which this release does not come with.
      site.put(
          "metastore.expression.proxy",
          "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy");
      site.put(
          "metastore.task.threads.always",
          "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
    }
    if (kerberos.isPresent()) {
      site.put("hive.metastore.sasl.enabled", "true");
      site.put("hive.metastore.kerberos.principal", KerberosServer.SERVICE);
      site.put("hive.metastore.kerberos.keytab.file", kerberos.get().serviceKeytab().toString());
      Files.writeString(
          conf.resolve("core-site.xml"),
          Jvm.siteFile(Map.of("hadoop.security.authentication", "kerberos")));
    }
    site.putAll(settings);
    Files.writeString(conf.resolve("hive-site.xml"), Jvm.siteFile(site));
    ProcessBuilder command = command(release, conf, jars);
    kerberos.ifPresent(
        server -> command.command().add(1, "-Djava.security.krb5.conf=" + server.config()));
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    processes.start("metastore", command);
    processes.awaitPort("the metastore", port);
  }

  private ProcessBuilder command(String release, Path conf, List<Path> jars) throws IOException {
    List<Path> classPath = new ArrayList<>(List.of(conf));
    classPath.addAll(jars);
    List<String> main = List.of("org.apache.hadoop.hive.metastore.HiveMetaStore", "-p");
    if (release.equals(LATEST)) {
      classPath.addAll(HiveServer.ownJars());
    } else {
      classPath.add(OLD_RELEASES.folder().resolve(release).resolve("*"));
      String settings =
          release.equals("2.3")
              ? "new org.apache.hadoop.hive.conf.HiveConf()"
              : "org.apache.hadoop.hive.metastore.conf.MetastoreConf.newMetastoreConf()";
      main =
          List.of(
              Files.writeString(
                      conf.resolve("OldMetastore.java"),
                      Jvm.source("OldMetastore").replace("{settings}", settings))
                  .toString());
    }
    ProcessBuilder command =
        Jvm.command(
            List.of("java.lang", "java.net", "java.nio", "java.util"),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + processes.folder(),
            "-cp",
            classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    command.command().addAll(main);
    command.command().add(Integer.toString(port));
    return command;
  }

  public int port() {
    return port;
  }

  public String url() {
    return "thrift://127.0.0.1:" + port;
  }

  /** Where it puts the databases and tables that name no location. */
  public Path warehouse() {
    return processes.folder().resolve("warehouse");
  }

  @Override
  public void close() {
    processes.close();
  }
}

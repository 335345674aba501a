package dev.skep.servers;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;

/** One Trino server on loopback, with the catalog {@code hive}. */
public final class TrinoServer implements AutoCloseable {
  public static final Installation INSTALLATION = new Installation("trino");

  private static final String CONFIG =
      """
      coordinator=true
      node.environment=test
      node.bind-ip=127.0.0.1
      node.internal-address=127.0.0.1
      http-server.http.port=%1$d
      http-server.log.enabled=false
      discovery.uri=http://127.0.0.1:%1$d
      plugin.dir=%2$s
      query.max-memory-per-node=5GB
      """;

  private final ServerProcesses processes = new ServerProcesses("trino");
  private final int port = ServerProcesses.freePort();

  /**
   * @param catalog further lines of the catalog's properties, which must name its metastore and its
   *     file system. In them, {@code {folder}} is an empty folder that goes with the server
   */
  public TrinoServer(String catalog, String... jvmOptions)
      throws IOException, InterruptedException {
    Path home = INSTALLATION.folder();
    Path folder = processes.folder();
    Path catalogs = Files.createDirectories(folder.resolve("etc/catalog"));
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    Files.writeString(
        folder.resolve("etc/config.properties"), CONFIG.formatted(port, home.resolve("plugin")));
    Files.writeString(
        catalogs.resolve("hive.properties"),
        "connector.name=hive\n" + catalog.replace("{folder}", scratch.toString()));
    ProcessBuilder command =
        new ProcessBuilder(
            home.resolve("jdk/bin/java").toString(),
            "-Xmx8g",
            "-XX:+UseG1GC",
            "-XX:ReservedCodeCacheSize=512m",
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=etc/config.properties",
            "-cp",
            home.resolve("lib/*").toString(),
            "io.trino.server.TrinoServer");
    command.command().addAll(1, List.of(jvmOptions));
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    processes.start("trino", command);
    Path log = folder.resolve("trino.log");
    processes.await(
        "Trino", Duration.ofMinutes(5), () -> Files.readString(log).contains("SERVER STARTED"));
  }

  /** A connection to the catalog, through Trino's own driver. */
  public Connection connect() throws IOException, SQLException {
    URL[] jar = {INSTALLATION.folder().resolve("jdbc.jar").toUri().toURL()};
    ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
    Driver driver = ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow();
    return driver.connect("jdbc:trino://127.0.0.1:" + port + "/hive?user=test", new Properties());
  }

  @Override
  public void close() {
    processes.close();
  }
}

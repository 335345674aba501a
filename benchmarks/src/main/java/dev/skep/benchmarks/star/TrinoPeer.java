package dev.skep.benchmarks.star;

import dev.skep.benchmarks.Bench;
import dev.skep.benchmarks.DuckDbScript;
import dev.skep.servers.Installation;
import dev.skep.servers.ServerProcesses;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;

/** One Trino server on loopback, which caches partitions and file lists. */
final class TrinoPeer implements PeerEngine {
  static final Installation INSTALLATION = new Installation("trino");

  private static final String CONFIG =
      """
      coordinator=true
      node.environment=benchmark
      node.bind-ip=127.0.0.1
      node.internal-address=127.0.0.1
      http-server.http.port=%1$d
      http-server.log.enabled=false
      discovery.uri=http://127.0.0.1:%1$d
      plugin.dir=%2$s
      query.max-memory-per-node=5GB
      """;
  private static final String CATALOG =
      """
      connector.name=hive
      hive.metastore=file
      hive.metastore.catalog.dir=local://%s
      fs.native-local.enabled=true
      local.location=/
      hive.metastore-cache-ttl=1h
      hive.metastore-cache-maximum-size=100000
      hive.file-status-cache-tables=*
      hive.file-status-cache-expire-time=1h
      """;

  private final ServerProcesses processes = new ServerProcesses("trino");
  private final Connection connection;

  TrinoPeer() throws Exception {
    Path home = INSTALLATION.folder();
    Path folder = processes.folder();
    int port = ServerProcesses.freePort();
    Bench.write(folder, "etc/config.properties", CONFIG.formatted(port, home.resolve("plugin")));
    Path metastore = Files.createDirectory(folder.resolve("metastore"));
    Bench.write(folder, "etc/catalog/hive.properties", CATALOG.formatted(metastore));
    processes.start(
        "trino",
        new ProcessBuilder(
            home.resolve("jdk/bin/java").toString(),
            "-Xmx8g",
            "-XX:+UseG1GC",
            "-XX:ReservedCodeCacheSize=512m",
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=etc/config.properties",
            "-cp",
            home.resolve("lib/*").toString(),
            "io.trino.server.TrinoServer"));
    Path log = folder.resolve("trino.log");
    processes.await(
        "Trino", Duration.ofMinutes(5), () -> Files.readString(log).contains("SERVER STARTED"));
    URL[] jar = {home.resolve("jdbc.jar").toUri().toURL()};
    ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
    Driver driver = ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow();
    String url = "jdbc:trino://127.0.0.1:" + port + "/hive?user=benchmark";
    connection = driver.connect(url, new Properties());
  }

  @Override
  public void use(StarWarehouse warehouse, StarLayout layout) throws SQLException {
    run("CREATE SCHEMA " + layout.database());
    connection.setSchema(layout.database());
    for (StarTable table : warehouse.tables()) {
      run(
          "CREATE TABLE %s (%s) WITH (format = '%s', external_location = 'local://%s', partitioned_by = ARRAY[%s])"
              .formatted(
                  table.name(),
                  table.allColumns().replace(" STRING", " VARCHAR"),
                  layout.format(),
                  warehouse.folder(layout, table),
                  layout.partitions(table) ? "'" + StarTable.DAY + "'" : ""));
      if (layout.partitions(table)) {
        run(
            "CALL system.sync_partition_metadata('%s', '%s', 'ADD')"
                .formatted(layout.database(), table.name()));
      } else {
        // Trino orders joins by these statistics, and broadcasts the tables that they show small.
        run("ANALYZE " + table.name());
      }
    }
  }

  @Override
  public List<String> run(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        DuckDbScript.print(statement.getResultSet(), rows::add);
      }
    }
    return rows;
  }

  @Override
  public void close() {
    processes.close();
  }
}

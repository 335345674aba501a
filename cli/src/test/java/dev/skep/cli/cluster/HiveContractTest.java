package dev.skep.cli.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.cli.SkepProject;
import dev.skep.servers.ClusterServer;
import dev.skep.servers.HiveServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** The contract on a real HiveServer2. */
class HiveContractTest extends ClusterContract {
  @Override
  String type() {
    return "hive";
  }

  @Override
  ClusterServer start() throws Exception {
    assumeTrue(HiveServer.INSTALLATION.expected(), HiveServer.INSTALLATION.howToInstall());
    server = new HiveServer();
    new SkepProject(Files.createDirectory(server.folder().resolve("project")))
        .write("config/skep.yaml", settings())
        .sql(HiveServer.FIRST_SCRIPT);
    return server;
  }

  /** Tez in local mode lets a running task finish, so the server's log is the only witness. */
  @Override
  boolean hasStoppedTheJob() throws IOException {
    return Files.readString(server.folder().resolve("hiveserver2.log"), ISO_8859_1)
        .contains("Shutting down Tez task");
  }

  @Override
  List<String> figures() {
    return List.of("\"rows_read\"", "\"spilled_bytes\"");
  }
}

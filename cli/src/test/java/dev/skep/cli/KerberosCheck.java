package dev.skep.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.kerberos.KerberosLogin;
import dev.skep.servers.HiveServer;
import dev.skep.servers.Jvm;
import dev.skep.servers.KerberosServer;
import dev.skep.servers.ServerProcesses;
import dev.skep.testkit.Checkout;
import dev.skep.testkit.SetClock;
import dev.skep.testkit.TestProject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.security.auth.kerberos.KerberosTicket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The key {@code kerberos} against a real key distribution center. It runs only by name: see
 * docs/metastore.md.
 */
@Tag("server")
class KerberosCheck {
  private static KerberosServer kdc;
  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    kdc = new KerberosServer();
  }

  @AfterAll
  static void stop() {
    kdc.close();
  }

  private TestProject project(String settings) {
    String login =
        "kerberos: {principal: %s, keytab: %s, config: %s}\n"
            .formatted(KerberosServer.USER, kdc.userKeytab(), kdc.config());
    return new TestProject(folder).write("config/skep.yaml", login + settings);
  }

  @Test
  void aTicketIsReplacedBeforeItEndsAndAMissingKeyIsNamed() throws IOException {
    Path keytab = Files.copy(kdc.userKeytab(), folder.resolve("etl.keytab"));
    SetClock clock = new SetClock(Instant.now().toString());
    KerberosLogin login =
        new KerberosLogin(
            new KerberosLogin.Credentials(
                Optional.of(KerberosServer.USER),
                Optional.of(keytab),
                Optional.empty(),
                Optional.of(kdc.config())),
            clock);
    Supplier<KerberosTicket> ticket =
        () -> login.subject().getPrivateCredentials(KerberosTicket.class).iterator().next();
    KerberosTicket first = ticket.get();
    assertThat(ticket.get()).isSameAs(first);

    clock.set(first.getEndTime().toInstant().minusSeconds(60));
    assertThat(ticket.get()).isNotSameAs(first);

    Files.delete(keytab);
    clock.set(clock.instant().plus(Duration.ofDays(400)));
    assertThatThrownBy(login::subject)
        .hasMessageContaining("Cannot log in to Kerberos")
        .hasMessageContaining(keytab.toString());
  }

  @Test
  void hiveServerKnowsTheKeytabsUser() throws Exception {
    try (HiveServer hive = new HiveServer(Map.of(), Optional.of(kdc))) {
      String url =
          "jdbc:hive2://127.0.0.1:" + hive.port() + "/default;principal=" + KerberosServer.SERVICE;
      TestProject project =
          project("engine: cluster\nengines: {cluster: {type: hive, url: '" + url + "'}}");
      assertThat(project.rows("SELECT current_user()")).containsExactly("etl");
    }
  }

  @Test
  void aSecureHdfsIsWrittenAndRead() throws Exception {
    try (ServerProcesses processes = new ServerProcesses("hdfs")) {
      Map<String, String> site =
          new HashMap<>(
              Map.of(
                  "hadoop.security.authentication",
                  "kerberos",
                  "dfs.block.access.token.enable",
                  "true",
                  "ignore.secure.ports.for.testing",
                  "true",
                  "dfs.permissions.enabled",
                  "false"));
      for (String node : List.of("namenode", "datanode")) {
        site.put("dfs." + node + ".kerberos.principal", KerberosServer.SERVICE);
        site.put("dfs." + node + ".keytab.file", kdc.serviceKeytab().toString());
      }
      Files.writeString(processes.folder().resolve("core-site.xml"), Jvm.siteFile(site));
      Files.writeString(processes.folder().resolve("hdfs-site.xml"), Jvm.siteFile(site));
      int port = ServerProcesses.freePort();
      String classPath =
          String.join(
              File.pathSeparator,
              ".",
              Checkout.ROOT.resolve("query-engine/hadoop/target/hdfs-server/*").toString(),
              Checkout.SKEP_HOME.resolve("extensions/skep-hadoop/*").toString());
      processes.start(
          "hdfs",
          new ProcessBuilder(
              Jvm.JAVA,
              "-XX:TieredStopAtLevel=1",
              "-Djava.security.krb5.conf=" + kdc.config(),
              "-cp",
              classPath,
              Checkout.kitResource("MiniHdfs.java").toString(),
              Integer.toString(port)));
      processes.await(
          "HDFS", Duration.ofMinutes(3), () -> Files.exists(processes.folder().resolve("ready")));

      TestProject project =
          project(
              "warehouse: hdfs://127.0.0.1:"
                  + port
                  + "/lake\nset: {dfs.namenode.kerberos.principal: "
                  + KerberosServer.SERVICE
                  + "}");
      assertThat(project.rows("CREATE TABLE t AS SELECT 7 AS n; SELECT n FROM t"))
          .containsExactly("7");
    }
  }
}

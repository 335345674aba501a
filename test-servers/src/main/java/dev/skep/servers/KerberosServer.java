package dev.skep.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Apache Kerby's key distribution center on loopback, with one user and one service. */
public final class KerberosServer implements AutoCloseable {
  public static final String USER = "etl@EXAMPLE.COM";
  public static final String SERVICE = "hive/localhost@EXAMPLE.COM";

  private final ServerProcesses processes = new ServerProcesses("kerberos");

  public KerberosServer() throws IOException, InterruptedException {
    Path source = Files.writeString(processes.folder().resolve("Kdc.java"), Jvm.source("Kdc"));
    String jars = HiveServer.INSTALLATION.folder().resolve("lib/*").toString();
    processes.start(
        "kdc",
        Jvm.command(
            List.of(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            jars,
            source.toString(),
            Integer.toString(ServerProcesses.freePort())));
    processes.await(
        "Kerberos", Duration.ofMinutes(1), () -> Files.exists(processes.folder().resolve("ready")));
  }

  /** The krb5.conf that leads to this server. */
  public Path config() {
    return processes.folder().resolve("krb5.conf");
  }

  public Path userKeytab() {
    return processes.folder().resolve("etl.keytab");
  }

  /** As kinit would leave it for the user. */
  public Path userCache() {
    return processes.folder().resolve("etl.cache");
  }

  public Path serviceKeytab() {
    return processes.folder().resolve("service.keytab");
  }

  @Override
  public void close() {
    processes.close();
  }
}

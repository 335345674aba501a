package dev.skep.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** S3Proxy on loopback. It checks signatures, and keeps its objects in a folder. */
public final class S3Server implements AutoCloseable {
  public static final Installation INSTALLATION = new Installation("s3");
  public static final String ACCESS_KEY = "test-access";
  public static final String SECRET_KEY = "test-secret";

  private static final String PROPERTIES =
      """
      s3proxy.endpoint=%s
      s3proxy.authorization=aws-v2-or-v4
      s3proxy.identity=%s
      s3proxy.credential=%s
      jclouds.provider=filesystem-nio2
      jclouds.filesystem.basedir=%s
      """;

  private final ServerProcesses processes = new ServerProcesses("s3");
  private final int port = ServerProcesses.freePort();
  private final Path buckets = Files.createDirectory(processes.folder().resolve("buckets"));

  public S3Server() throws IOException, InterruptedException {
    // No client in this JVM may ask the cloud's metadata address for keys or a region.
    System.setProperty("aws.disableEc2Metadata", "true");
    Path properties = processes.folder().resolve("s3proxy.properties");
    Files.writeString(
        properties, PROPERTIES.formatted(endpoint(), ACCESS_KEY, SECRET_KEY, buckets));
    processes.start(
        "s3proxy",
        new ProcessBuilder(
            Jvm.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            INSTALLATION.folder().resolve("lib/*").toString(),
            "org.gaul.s3proxy.Main",
            "--properties",
            properties.toString()));
    processes.awaitPort("S3Proxy", port);
  }

  public int port() {
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** Hadoop's settings for this server. */
  public Map<String, String> settings() {
    return Map.ofEntries(
        Map.entry("fs.s3a.endpoint", endpoint()),
        Map.entry("fs.s3a.endpoint.region", "us-east-1"),
        Map.entry("fs.s3a.path.style.access", "true"),
        Map.entry("fs.s3a.access.key", ACCESS_KEY),
        Map.entry("fs.s3a.secret.key", SECRET_KEY));
  }

  /** Creates a bucket, and gives the folder that holds its objects as files. */
  public Path newBucket(String name) throws IOException {
    return Files.createDirectory(buckets.resolve(name));
  }

  @Override
  public void close() {
    processes.close();
  }
}

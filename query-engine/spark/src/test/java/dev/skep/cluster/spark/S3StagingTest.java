package dev.skep.cluster.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.servers.S3Server;
import dev.skep.servers.SparkConnectServer;
import dev.skep.servers.SparkJvm;
import dev.skep.testkit.S3Clients;
import dev.skep.testkit.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Spark, whose files pass through a real S3 server. */
@Tag("server")
class S3StagingTest {
  @Test
  void rowsReachTheClusterAndComeBack(@TempDir Path folder) throws Exception {
    assumeTrue(S3Server.INSTALLATION.expected(), S3Server.INSTALLATION.howToInstall());
    assumeTrue(SparkJvm.INSTALLATION.expected(), SparkJvm.INSTALLATION.howToInstall());
    try (S3Server s3 = new S3Server();
        SparkConnectServer spark = new SparkConnectServer(S3Clients.forSpark(), s3.settings())) {
      Path objects = s3.newBucket("lake");
      String set =
          s3.settings().entrySet().stream()
              .map(setting -> "  %s: '%s'\n".formatted(setting.getKey(), setting.getValue()))
              .collect(joining());
      new TestProject(folder)
          .write(
              "config/skep.yaml",
              "engine: spark\nengines:\n  spark: {url: '%s', staging: 's3a://lake/staging'}\nset:\n%s"
                  .formatted(spark.url(spark.port()), set))
          .write("in.csv", "n\n1\n2\n")
          .write(
              "dags/p.yaml",
              """
              tasks:
                in: {ingest: {from: in.csv, into: db.t, columns: {n: int}}}
                out: {export: {select: "SELECT sum(n) AS n FROM db.t", to: out.csv}}
              """)
          .run("p", "2021-03-01")
          .succeeded();

      assertThat(Files.readAllLines(folder.resolve("out.csv"))).containsExactly("n", "3");
      // S3Proxy keeps objects as files, and can leave the folders of deleted ones behind.
      try (Stream<Path> left = Files.walk(objects.resolve("staging"))) {
        assertThat(left.filter(Files::isRegularFile)).isEmpty();
      }
    }
  }
}

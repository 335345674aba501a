package dev.skep.cli.lake;

import static java.util.stream.Collectors.joining;

import dev.skep.servers.ClusterServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.servers.S3Server;
import dev.skep.servers.SparkConnectServer;
import dev.skep.testkit.S3Clients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A bucket, a metastore, and a Spark that works on both. */
final class S3Lake implements AutoCloseable {
  private final S3Server s3 = new S3Server();
  final Path bucket = s3.newBucket("lake");
  private final MetastoreServer metastore;
  private final ClusterServer cluster;

  S3Lake() throws IOException, InterruptedException {
    Map<String, String> settings = new HashMap<>(s3.settings());
    settings.put(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    // Spark's own client speaks to metastores before release 4.
    metastore = new MetastoreServer("2.3", settings, S3Clients.forHive(), Optional.empty());
    settings.put("hive.metastore.uris", metastore.url());
    cluster = new SparkConnectServer(S3Clients.forSpark(), settings);
  }

  /** The text of a skep.yaml whose tasks go to the cluster if they read more than {@code upTo}. */
  String yaml(String upTo) {
    return """
        warehouse: s3a://lake/warehouse
        catalog: {type: hive, url: '%s'}
        engine: auto
        engines:
          auto: {type: auto, large: cluster, up_to: %s}
          cluster: {type: spark, url: '%s', staging: 's3a://lake/staging'}
        set:
        %s"""
        .formatted(
            metastore.url(),
            upTo,
            cluster.url(cluster.port()),
            s3.settings().entrySet().stream()
                .map(setting -> "  %s: '%s'\n".formatted(setting.getKey(), setting.getValue()))
                .collect(joining()));
  }

  @Override
  public void close() {
    cluster.close();
    metastore.close();
    s3.close();
  }
}

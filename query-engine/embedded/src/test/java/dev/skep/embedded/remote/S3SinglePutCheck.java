package dev.skep.embedded.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.servers.FaultProxy;
import dev.skep.servers.FaultProxy.Fault;
import dev.skep.servers.S3Server;
import dev.skep.servers.StepRelay;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/**
 * A warehouse on S3 with multipart uploads turned off, where a commit renames hidden files. It runs
 * only by name: see docs/hdfs-and-s3.md.
 */
@Tag("server")
class S3SinglePutCheck extends RemoteWarehouseContract {
  private static final List<String> MULTIPART = new CopyOnWriteArrayList<>();

  @AutoClose private static S3Server s3;
  @AutoClose private static FaultProxy proxy;
  @AutoClose private static StepRelay relay;

  @BeforeAll
  static void start() throws Exception {
    s3 = new S3Server();
    s3.newBucket("lake");
    proxy = new FaultProxy(s3);
    proxy.follow(
        head -> {
          head.lines()
              .limit(1)
              .filter(line -> line.matches(".*[?&]upload.*"))
              .forEach(MULTIPART::add);
          return Fault.NONE;
        });
    relay = new StepRelay(proxy.port(), StepRelay.S3_CHANGES);
  }

  @AfterEach
  void noRequestWasForAMultipartUpload() {
    assertThat(MULTIPART).isEmpty();
  }

  @Override
  String server() {
    return "s3a://lake";
  }

  @Override
  Map<String, String> hadoopSettings() {
    Map<String, String> settings = proxy.settings();
    settings.put("fs.s3a.endpoint", "http://127.0.0.1:" + relay.port());
    settings.put("fs.s3a.multipart.uploads.enabled", "false");
    return settings;
  }

  /** Sending takes few requests here, and renaming many. */
  @Override
  int stepBeforeCommit(int steps) {
    return 2;
  }

  @Override
  StepRelay relay() {
    return relay;
  }
}

package dev.skep.embedded.remote;

import dev.skep.servers.StepRelay;
import dev.skep.testkit.HdfsServer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("server")
class HdfsWarehouseTest extends RemoteWarehouseContract {
  @AutoClose private static HdfsServer hdfs;
  @AutoClose private static StepRelay relay;

  @BeforeAll
  static void start() throws Exception {
    hdfs = new HdfsServer();
    relay = new StepRelay(hdfs.port(), StepRelay.HDFS_CHANGES);
  }

  @Override
  String server() {
    return "hdfs://127.0.0.1:" + relay.port();
  }

  @Override
  Map<String, String> hadoopSettings() {
    return Map.of();
  }

  @Override
  StepRelay relay() {
    return relay;
  }
}

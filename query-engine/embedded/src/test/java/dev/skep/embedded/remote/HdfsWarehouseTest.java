package dev.skep.embedded.remote;

import dev.skep.testkit.HdfsServer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("server")
class HdfsWarehouseTest extends RemoteWarehouseContract {
  @AutoClose private static HdfsServer hdfs;

  @BeforeAll
  static void start() throws Exception {
    hdfs = new HdfsServer();
  }

  @Override
  String server() {
    return hdfs.uri();
  }

  @Override
  Map<String, String> hadoopSettings() {
    return Map.of();
  }
}

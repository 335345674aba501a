package dev.skep.embedded.remote;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.servers.S3Server;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("server")
class S3WarehouseTest extends RemoteWarehouseContract {
  @AutoClose private static S3Server s3;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(S3Server.INSTALLATION.expected(), S3Server.INSTALLATION.howToInstall());
    s3 = new S3Server();
    s3.newBucket("lake");
  }

  @Override
  String server() {
    return "s3a://lake";
  }

  @Override
  Map<String, String> hadoopSettings() {
    return s3.settings();
  }
}

package dev.skep.hadoop;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.formats.io.FileIo.Ability;
import dev.skep.formats.io.FileIoContract;
import dev.skep.formats.io.HadoopExtension;
import dev.skep.servers.S3Server;
import dev.skep.servers.ServerProcesses;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("server")
class S3FileIoTest extends FileIoContract {
  @AutoClose private static S3Server server;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(S3Server.INSTALLATION.expected(), S3Server.INSTALLATION.howToInstall());
    server = new S3Server();
    server.newBucket("contract");
  }

  @Override
  protected Site newSite() {
    return new Site(
        HadoopExtension.files(server.settings()), "s3a://contract/" + UUID.randomUUID());
  }

  @Override
  protected Site unreachableSite() throws IOException {
    Map<String, String> settings = new HashMap<>(server.settings());
    settings.put("fs.s3a.endpoint", "http://127.0.0.1:" + ServerProcesses.freePort());
    settings.put("fs.s3a.attempts.maximum", "1");
    settings.put("fs.s3a.retry.limit", "0");
    return new Site(HadoopExtension.files(settings), "s3a://contract/t");
  }

  @Override
  protected Set<Ability> abilities() {
    return Set.of(Ability.ATOMIC_PUT, Ability.STAGED_UPLOAD);
  }
}

package dev.skep.tasks.guard;

import static dev.skep.testkit.ProjectFolder.DAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.servers.HiveServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.servers.StepRelay;
import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a metastore is asked must not grow with its tables, nor by a call for each partition. */
@Tag("server")
class MetastoreRequestsTest {
  private static final String TASK =
      """
      tasks:
        w:
          sql: |
            CREATE EXTERNAL TABLE IF NOT EXISTS %1$s (v STRING) PARTITIONED BY (dt STRING) LOCATION 'shared';
            INSERT OVERWRITE TABLE %1$s PARTITION (dt = '${dt}') SELECT '%1$s'
      """;

  private static MetastoreServer metastore;

  @TempDir Path folder;
  private final AtomicInteger messages = new AtomicInteger();

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(HiveServer.INSTALLATION.expected(), HiveServer.INSTALLATION.howToInstall());
    metastore = new MetastoreServer();
  }

  @AfterAll
  static void stop() {
    if (metastore != null) {
      metastore.close();
    }
  }

  /** Counts the requests that hold a text, and their answers. */
  private StepRelay counting(String text) throws IOException {
    StepRelay relay = new StepRelay(URI.create(metastore.url()).getPort(), Pattern.compile(text));
    relay.atEachStep(() -> messages.incrementAndGet() > 0);
    return relay;
  }

  private TestProject projectBehind(StepRelay relay) {
    return new TestProject(folder)
        .write(
            "config/skep.yaml",
            "catalog: {type: hive, url: 'thrift://127.0.0.1:" + relay.port() + "'}");
  }

  @Test
  void aFoldersOwnerIsFoundWithoutFetchingTablesThatNoTaskWrote() throws IOException {
    try (StepRelay relay = counting("bystander")) {
      TestProject project = projectBehind(relay);
      project.sql("CREATE TABLE bystander (n INT)");
      assertThat(messages.getAndSet(0)).isPositive();

      project.write("dags/a.yaml", TASK.formatted("a")).run("a", DAY).succeeded();
      project.write("dags/b.yaml", TASK.formatted("b")).run("b", DAY).failed("a.w for " + DAY);

      assertThat(project.rows("SELECT v FROM a")).containsExactly("a");
      assertThat(messages).hasValue(0);
    }
  }

  @Test
  void partitionsThatAreAppendedToOrAddedAreLookedUpTogether() throws IOException {
    try (StepRelay relay = counting("get_partition")) {
      TestProject project = projectBehind(relay);
      project.sql("CREATE TABLE many (n INT) PARTITIONED BY (k STRING)");
      project.sql(
          "INSERT INTO many SELECT n, n FROM (SELECT posexplode(split(space(29), ' ')) AS (n, blank)) numbers");
      assertThat(messages.getAndSet(0)).isBetween(1, 20);

      // Some exist already, and each is named twice.
      project.sql(
          IntStream.range(40, 120)
              .mapToObj(i -> "PARTITION (k = '" + i / 2 + "')")
              .collect(Collectors.joining(" ", "ALTER TABLE many ADD IF NOT EXISTS ", "")));
      assertThat(messages.get()).isBetween(1, 20);
      assertThat(project.rows("SHOW PARTITIONS many")).hasSize(60);
    }
  }
}

package dev.skep.embedded.remote;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.engine.EngineException;
import dev.skep.formats.io.FileEntry;
import dev.skep.servers.FaultProxy;
import dev.skep.servers.FaultProxy.Fault;
import dev.skep.servers.S3Server;
import dev.skep.servers.StepRelay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class S3WarehouseTest extends RemoteWarehouseContract {
  @AutoClose private static S3Server s3;
  @AutoClose private static FaultProxy proxy;
  @AutoClose private static StepRelay relay;
  private static Path bucket;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(S3Server.INSTALLATION.expected(), S3Server.INSTALLATION.howToInstall());
    s3 = new S3Server();
    bucket = s3.newBucket("lake");
    proxy = new FaultProxy(s3);
    relay = new StepRelay(proxy.port(), StepRelay.S3_CHANGES);
  }

  @Override
  String server() {
    return "s3a://lake";
  }

  @Override
  Map<String, String> hadoopSettings() {
    Map<String, String> settings = proxy.settings();
    settings.put("fs.s3a.endpoint", "http://127.0.0.1:" + relay.port());
    return settings;
  }

  @Override
  StepRelay relay() {
    return relay;
  }

  @AfterEach
  void heal() {
    proxy.follow(head -> Fault.NONE);
  }

  private static void fail(String requests, Fault fault) {
    Pattern pattern = Pattern.compile(requests);
    proxy.follow(head -> pattern.matcher(head).find() ? fault : Fault.NONE);
  }

  private void createWide(String format) {
    String columns =
        IntStream.range(0, 40).mapToObj(i -> "rand(" + i + ") AS c" + i).collect(joining(", "));
    project.sql(
        """
        CREATE TABLE t STORED AS %s AS SELECT n, array(named_struct('a', n, 'b', 'x')) AS nested, %s
        FROM (SELECT posexplode(split(space(4999), ' ')) AS (n, blank)) numbers
        """
            .formatted(format, columns));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void aScanFetchesOnlyItsColumnsAndOnlyOnce(String format) throws IOException {
    createWide(format);
    long stored = files.listVisible(warehouse + "/t").get(0).bytes();
    // Under a table of its own, the file is another program's.
    project.sql("CREATE EXTERNAL TABLE other LIKE t LOCATION '%s/t'".formatted(warehouse));
    String query = "SELECT sum(n), sum(nested[0].a), count(c39) FROM %s WHERE c39 >= 0";
    proxy.takeBytes();

    assertThat(project.rows(query.formatted("t"))).containsExactly("12497500|12497500|5000");
    assertThat(proxy.takeBytes()).isLessThan(stored / 10);

    fail("(?im)^range:", Fault.DENY);
    assertThat(project.rows(query.formatted("other"))).containsExactly("12497500|12497500|5000");
    assertThat(project.sql("SELECT count(*) FROM other")).containsExactly("5000");
    project.trySql("SELECT sum(c5) FROM t").failed("AccessDenied");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void aFileThatIsReplacedBetweenTwoRangesFailsTheScan(String format) throws IOException {
    createWide(format);
    FileEntry file = files.listVisible(warehouse + "/t").get(0);
    AtomicInteger ranges = new AtomicInteger();
    proxy.follow(
        head -> {
          if (head.contains("Range:") && ranges.incrementAndGet() == 2) {
            files.put(file.location(), out -> out.write(new byte[(int) file.bytes()]));
          }
          return Fault.NONE;
        });

    assertThatThrownBy(() -> project.sql("SELECT sum(c1) FROM t"))
        .hasMessageContaining(file.location() + " was changed or removed")
        .isInstanceOfSatisfying(
            EngineException.class,
            e -> assertThat(e.kind()).isEqualTo(EngineException.Kind.PLATFORM));
  }

  @ParameterizedTest
  @EnumSource(names = {"THROTTLE", "CUT", "LOSE_ANSWER"})
  void aFaultInEveryTransferAndChangeIsRetried(Fault fault) throws IOException {
    project.sql("CREATE TABLE t AS SELECT 1 AS n");
    Set<String> seen = ConcurrentHashMap.newKeySet();
    proxy.follow(
        head -> {
          boolean chosen = head.matches("(?s)(PUT|POST|DELETE) .*") || head.contains("Range:");
          return chosen && seen.add(head.lines().findFirst().orElseThrow()) ? fault : Fault.NONE;
        });

    project.sql("INSERT OVERWRITE TABLE t SELECT n + 1 FROM t");

    assertThat(project.sql("SELECT n FROM t")).containsExactly("2");
    assertThat(linesIn(warehouse + "/t")).containsExactly("2");
    project.restore("t");
    assertThat(project.sql("SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void newFilesArePublishedWithoutACopyAndARefusedUploadCommitsNothing() throws IOException {
    fail("(?im)^x-amz-copy-source:", Fault.DENY);
    project.sql("CREATE TABLE t (n INT) CLUSTERED BY (n) INTO 2 BUCKETS; INSERT INTO t VALUES (1)");
    assertThat(linesIn(warehouse + "/t")).containsExactlyInAnyOrder("1", "");

    List<String> aborted = new CopyOnWriteArrayList<>();
    proxy.follow(
        head -> {
          if (head.matches("(?s)DELETE \\S*uploadId=.*")) {
            aborted.add(head);
          }
          return head.contains("partNumber=") ? Fault.DENY : Fault.NONE;
        });
    project.trySql("INSERT OVERWRITE TABLE t VALUES (2)").failed("AccessDenied");

    assertThat(aborted).isNotEmpty();
    assertThat(project.sql("SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void aReplacedFileThatWasCopiedAsideButNotDeletedIsNotReadTwice() throws IOException {
    project.sql("CREATE TABLE t AS SELECT 1 AS n");
    fail("^(DELETE |POST \\S*delete)", Fault.DENY);
    project.trySql("INSERT OVERWRITE TABLE t SELECT 2").succeeded("not up to date");
    project.trySql("SELECT n FROM t").failed("AccessDenied");
    heal();

    assertThat(project.sql("SELECT n FROM t")).containsExactly("2");
  }

  @Test
  void anUploadThatExpiredAfterItsCommitIsSentAgain() throws IOException {
    project.sql("CREATE TABLE t (n INT)");
    List<String> keys = new CopyOnWriteArrayList<>();
    proxy.follow(
        head -> {
          Matcher completion = Pattern.compile("^POST /(\\S*)\\?uploadId=").matcher(head);
          return completion.find() && keys.add(completion.group(1)) ? Fault.DENY : Fault.NONE;
        });
    project.trySql("INSERT INTO t VALUES (1)").succeeded("not up to date");
    heal();
    files.abortUploads("s3a://" + keys.get(0));

    assertThat(project.sql("SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void aNewTableNeverFindsTheFilesOfADroppedOneThatAreStillToGo() {
    String table = "CREATE TABLE t (n INT) LOCATION '" + root + "/t';";
    project.sql(table + "INSERT INTO t VALUES (1)");
    fail("(?im)^x-amz-copy-source:", Fault.DENY);
    project.trySql("DROP TABLE t").succeeded("not up to date");
    heal();

    assertThat(project.sql(table + "INSERT INTO t VALUES (2); SELECT n FROM t"))
        .containsExactly("2");
  }

  @Test
  void aFileOfSeveralPartsArrivesWhole() throws IOException {
    int rows = 3_400_000;
    project.write("big.txt", "123456789\n".repeat(rows));

    project.sql("CREATE TABLE t (n BIGINT); LOAD DATA LOCAL INPATH 'big.txt' INTO TABLE t");

    assertThat(project.rows("SELECT count(n), min(n), max(n) FROM t"))
        .containsExactly(rows + "|123456789|123456789");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fs.s3a.encryption.algorithm", "fs.s3a.bucket.lake.encryption.algorithm"})
  void encryptionInTheClientIsRefusedBeforeAnythingIsSent(String setting) throws IOException {
    project
        .trySql(
            "SET %s=CSE-KMS; SET fs.s3a.encryption.key=none; CREATE TABLE t AS SELECT 1 AS n"
                .formatted(setting))
        .failed("fs.s3a.encryption.algorithm", "CSE-KMS");

    assertThat(allFiles(root)).isEmpty();
  }

  @Test
  void aMachineThatDoesNotShareTheLocksIsRefused() throws IOException {
    project.sql("CREATE TABLE t (n INT)");
    Path marker;
    try (Stream<Path> all = Files.walk(project.folder())) {
      marker = all.filter(file -> file.endsWith("last-commit")).findFirst().orElseThrow();
    }
    byte[] early = Files.readAllBytes(marker);
    project.sql("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)");
    Files.write(marker, early);

    project.trySql("SELECT n FROM t").failed("does not share the folder");
  }

  @Test
  void anObjectWithoutAnETagIsReadIfTheSettingsAllowThat() throws IOException {
    Files.writeString(Files.createDirectory(bucket.resolve("placed")).resolve("rows"), "1\n");

    assertThat(
            project.sql(
                """
 SET fs.s3a.change.detection.version.required=false;
 CREATE EXTERNAL TABLE x (n INT) LOCATION 's3a://lake/placed'; SELECT n FROM x
 """))
        .containsExactly("1");
  }

  @Test
  void aScanOfParquetLeavesOutTheRowGroupsThatItsConditionRulesOut() throws IOException {
    project.sql(
        """
        CREATE TABLE t STORED AS PARQUET AS SELECT if(n = 7, NULL, n - 5) AS n, rand(1) AS r
        FROM (SELECT posexplode(split(space(499999), ' ')) AS (n, blank)) numbers ORDER BY numbers.n
        """);
    long stored = files.listVisible(warehouse + "/t").get(0).bytes();
    proxy.takeBytes();

    assertThat(project.sql("SELECT count(r) FROM t WHERE n < 10")).containsExactly("14");
    assertThat(proxy.takeBytes()).isLessThan(stored / 3);
    assertThat(project.sql("SELECT count(r) FROM t WHERE n = 300000 OR n IS NULL"))
        .containsExactly("2");
    assertThat(project.sql("SELECT count(r) FROM t WHERE n > 600000")).containsExactly("0");
  }
}

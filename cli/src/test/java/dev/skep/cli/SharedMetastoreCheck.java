package dev.skep.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.cluster.client.ClusterClient;
import dev.skep.cluster.client.ClusterConnection;
import dev.skep.cluster.client.ClusterException;
import dev.skep.cluster.client.StatementMonitor;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.formats.extension.Extension;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.entry.Figure;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.servers.ClusterServer;
import dev.skep.servers.HiveServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.servers.SparkConnectServer;
import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The embedded engine beside real Hive and Spark on one metastore. It runs only by name: see
 * docs/metastore.md.
 */
@Tag("server")
class SharedMetastoreCheck {
  private static final List<String> FORMATS = List.of("TEXTFILE", "PARQUET", "ORC");
  private static final String COLUMNS =
      "(id INT, price DECIMAL(9,2), tags ARRAY<STRING>, at_time TIMESTAMP)";
  private static final String ROW =
      "SELECT %d, 1.5, array('a', 'b'), CAST('2021-03-01 10:00:00' AS TIMESTAMP)";
  private static final String READ =
      "SELECT id, CAST(price * 100 AS INT), tags[1], hour(at_time), dt FROM %s ORDER BY id";

  @TempDir Path folder;

  @Test
  void hiveAndTheEmbeddedEngineReadWhatTheOtherWrote() throws Exception {
    try (MetastoreServer metastore = new MetastoreServer();
        HiveServer server =
            new HiveServer(
                Map.of(
                    "hive.metastore.uris",
                    metastore.url(),
                    "hive.security.authorization.enabled",
                    "false"),
                Optional.empty());
        Peer hive = new Peer("hive", server)) {
      TestProject project = projectOn(metastore);
      exchange(project, hive);

      hive.run("CREATE TABLE strict (a INT NOT NULL, b STRING DEFAULT 'none')");
      assertThat(project.trySql("INSERT INTO strict VALUES (NULL, 'x')").messages())
          .contains("IS NOT NULL");
      project.sql("INSERT INTO strict (a) VALUES (1), (2)");
      assertThat(hive.run("SELECT count(*) FROM strict")).containsExactly("2");
      assertThat(hive.run("SELECT * FROM strict")).containsExactly("1|none", "2|none");

      hive.run("CREATE VIEW theirs AS SELECT * FROM strict WHERE a > 1");
      assertThat(project.rows("SELECT * FROM theirs")).containsExactly("2|none");
    }
  }

  /** Spark's own client speaks to metastores before release 4. */
  @Test
  void sparkAndTheEmbeddedEngineReadWhatTheOtherWrote() throws Exception {
    try (MetastoreServer metastore =
            new MetastoreServer("2.3", Map.of(), List.of(), Optional.empty());
        SparkConnectServer server =
            new SparkConnectServer(List.of(), Map.of("hive.metastore.uris", metastore.url()));
        Peer spark = new Peer("spark", server)) {
      TestProject project = projectOn(metastore);
      exchange(project, spark);

      spark.run("CREATE TABLE flat USING parquet AS SELECT 1 AS Id");
      spark.run("CREATE TABLE parts USING orc PARTITIONED BY (dt) AS SELECT 1 AS id, '1' AS dt");
      project.sql(
          "INSERT OVERWRITE TABLE flat SELECT id + 1 FROM flat; INSERT INTO parts PARTITION (dt = '2') SELECT id + 2 FROM parts");
      spark.run("REFRESH TABLE flat");
      spark.run("REFRESH TABLE parts");
      assertThat(spark.run("SELECT * FROM flat")).containsExactly("2");
      assertThat(spark.run("SELECT * FROM parts ORDER BY id")).containsExactly("1|1", "3|2");

      spark.run("CREATE TABLE lines (a INT) USING csv");
      spark.run("CREATE VIEW theirs AS SELECT * FROM flat");
      assertThat(project.trySql("SELECT * FROM `lines`").messages()).contains("USING csv");
      assertThat(project.trySql("SELECT * FROM theirs").messages()).contains("Spark's SQL");
    }
  }

  private void exchange(TestProject project, Peer peer) throws IOException {
    project.sql("CREATE DATABASE d");
    for (String format : FORMATS) {
      String table = "d.t_" + format;
      project.sql(
          "CREATE TABLE %s %s PARTITIONED BY (dt STRING) STORED AS %s"
              .formatted(table, COLUMNS, format));
      project.sql("INSERT INTO " + table + " PARTITION (dt = '1') " + ROW.formatted(0));
      project.sql("INSERT OVERWRITE TABLE " + table + " PARTITION (dt = '1') " + ROW.formatted(1));
      peer.run("INSERT INTO " + table + " PARTITION (dt = '2') " + ROW.formatted(2));
      project.sql("INSERT INTO " + table + " PARTITION (dt = '2') " + ROW.formatted(3));
      peer.run("MSCK REPAIR TABLE " + table);
      List<String> rows = List.of("1|150|b|10|1", "2|150|b|10|2", "3|150|b|10|2");
      assertThat(peer.run(READ.formatted(table))).as(format).isEqualTo(rows);
      assertThat(peer.run("SELECT count(*) FROM " + table)).as(format).containsExactly("3");
      assertThat(project.rows(READ.formatted(table))).as(format).isEqualTo(rows);
    }
    project.sql("USE d; CREATE VIEW v (n) AS SELECT id FROM t_orc WHERE dt = '1'");
    assertThat(peer.run("SELECT n FROM d.v")).containsExactly("1");
    readsHiddenFolders(project, peer);
  }

  /** A partition is in this state during an overwrite, and after a crash in one. */
  private void readsHiddenFolders(TestProject project, Peer peer) throws IOException {
    for (String format : FORMATS) {
      String table = "d.t_" + format;
      Path side;
      try (Stream<Path> all = Files.walk(folder)) {
        side =
            all.filter(path -> path.endsWith("new")).sorted().toList().get(FORMATS.indexOf(format));
      }
      project.sql("ALTER TABLE %s PARTITION (dt = '1') SET LOCATION '%s'".formatted(table, side));
      assertThat(peer.run("SELECT sum(id + 10) FROM " + table + " WHERE dt = '1'"))
          .as(format)
          .containsExactly("11");
    }
  }

  /**
   * Hive's release has no script for its transaction tables, so this makes the part that readers
   * use.
   */
  @Test
  void aTransactionalTableIsReadAtTheValidWritesAndNotChanged() throws Exception {
    String database = "jdbc:derby:" + folder.resolve("derby");
    prepare(
        database,
        "CREATE TABLE TXNS (TXN_ID BIGINT, TXN_STATE CHAR(1), TXN_TYPE INT, TXN_STARTED BIGINT, TXN_LAST_HEARTBEAT BIGINT)",
        "INSERT INTO TXNS VALUES (1, 'c', 0, 0, 0), (2, 'a', 0, 0, 0), (3, 'o', 0, 0, 0), (4, 'c', 0, 0, 0)",
        "CREATE TABLE TXN_TO_WRITE_ID (T2W_TXNID BIGINT, T2W_DATABASE VARCHAR(128), T2W_TABLE VARCHAR(256), T2W_WRITEID BIGINT)",
        "INSERT INTO TXN_TO_WRITE_ID SELECT TXN_ID, 'default', 'acid', TXN_ID FROM TXNS",
        "CREATE TABLE NEXT_WRITE_ID (NWI_DATABASE VARCHAR(128), NWI_TABLE VARCHAR(256), NWI_NEXT BIGINT)");
    try (MetastoreServer metastore =
            new MetastoreServer(
                MetastoreServer.LATEST,
                Map.of(
                    "javax.jdo.option.ConnectionURL",
                    database,
                    "metastore.metadata.transformer.class",
                    " "),
                List.of(),
                Optional.empty());
        MetastoreClient hive =
            new MetastoreClient(
                new MetastoreSettings(
                    List.of(URI.create(metastore.url())),
                    Optional.empty(),
                    "",
                    Duration.ZERO,
                    false))) {
      TestProject project =
          new TestProject(folder)
              .write("config/skep.yaml", "catalog: {type: hive, url: '" + metastore.url() + "'}");
      project.sql("CREATE TABLE plain (a INT)");
      MetastoreObject table =
          hive.get(ObjectName.of(TableName.parse("plain")))
              .orElseThrow()
              .in(TableName.parse("acid"));
      table
          .parameters()
          .putAll(Map.of("transactional", "true", "transactional_properties", "insert_only"));
      table.setLocation("file:" + metastore.warehouse().resolve("acid"));
      hive.create(List.of(table));
      for (int write = 1; write <= 4; write++) {
        project.write(
            metastore
                .warehouse()
                .resolve("acid/delta_%07d_%07d_0000/000000_0".formatted(write, write))
                .toString(),
            write + "\n");
      }
      assertThat(project.rows("SELECT a FROM acid ORDER BY a")).containsExactly("1", "4");
      for (String change :
          List.of(
              "INSERT INTO acid VALUES (5)",
              "DROP TABLE acid",
              "ALTER TABLE acid ADD COLUMNS (b INT)")) {
        assertThat(project.trySql(change).messages()).contains("default.acid is transactional");
      }
    }
  }

  private static void prepare(String database, String... statements) throws Exception {
    URL[] jars;
    try (Stream<Path> all = Files.list(HiveServer.INSTALLATION.folder().resolve("lib"))) {
      jars =
          new URL[] {
            all.filter(jar -> jar.getFileName().toString().startsWith("derby-"))
                .findFirst()
                .orElseThrow()
                .toUri()
                .toURL()
          };
    }
    System.setProperty("derby.stream.error.field", "java.lang.System.err");
    try (URLClassLoader loader = new URLClassLoader(jars)) {
      Driver derby =
          (Driver)
              loader
                  .loadClass("org.apache.derby.jdbc.EmbeddedDriver")
                  .getConstructor()
                  .newInstance();
      try (var connection = derby.connect(database + ";create=true", new Properties());
          var statement = connection.createStatement()) {
        for (String each : statements) {
          statement.execute(each);
        }
      }
      // Derby reports a clean shutdown as an error.
      assertThatThrownBy(() -> derby.connect(database + ";shutdown=true", new Properties()))
          .isInstanceOf(SQLException.class);
    }
  }

  private TestProject projectOn(MetastoreServer metastore) {
    return new TestProject(folder)
        .write(
            "config/skep.yaml",
            "warehouse: lake\ncatalog: {type: hive, url: '" + metastore.url() + "'}");
  }

  /** Sends statements to a cluster as they are. */
  private static final class Peer implements StatementMonitor, AutoCloseable {
    private final ClusterConnection connection;

    Peer(String type, ClusterServer server) {
      Thread.currentThread().setContextClassLoader(Extension.loader("skep-" + type));
      connection =
          Extension.load("skep-" + type, ClusterClient.class)
              .connect(
                  new ClusterClient.Address(
                      server.url(server.port()),
                      Optional.empty(),
                      Optional.empty(),
                      Optional.empty()));
      // A session on Spark begins with its settings.
      connection.set(Map.of());
      Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
    }

    List<String> run(String statement) {
      List<String> rows = new ArrayList<>();
      connection.execute(statement, row -> rows.add(String.join("|", row)), this);
      return rows;
    }

    @Override
    public void onCancel(Runnable stop) {}

    @Override
    public void advanced(OptionalDouble fraction) {}

    @Override
    public boolean measured() {
      return false;
    }

    @Override
    public void record(Figure figure, long value) {}

    @Override
    public void close() {
      try {
        connection.close();
      } catch (ClusterException ignored) {
        // The tests' Spark lacks the library that it needs to end a session.
      }
    }
  }
}

package dev.skep.tasks.jdbc;

import static dev.skep.testkit.ProjectFolder.DAY;
import static dev.skep.testkit.ProjectFolder.NEXT_DAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.store.TestDatabase;
import dev.skep.testkit.Outcome;
import dev.skep.testkit.Relay;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JdbcTest extends DatabaseScenario {
  private static final String EXPORT = "export: {from: src, connection: remote, table: copies}";

  private final TimeZone machineZone = TimeZone.getDefault();

  /** In this zone 02:30 on 14 March 2021 never happened. */
  @BeforeEach
  void moveTheJvm() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterEach
  void moveItBack() {
    TimeZone.setDefault(machineZone);
  }

  private Outcome query(String sql) {
    return run(
        DAY, "ingest:\n  connection: remote\n  into: t\n  query: |\n    " + sql + " /* '${dt}' */");
  }

  @ParameterizedTest
  @EnumSource
  void valuesGoBothWaysExactlyInAnyZoneOfTheJvm(TestDatabase database) throws SQLException {
    use(database);
    String time = database == TestDatabase.POSTGRESQL ? "TIMESTAMP" : "DATETIME(6)";
    // SQLite would make a double of it.
    String amount =
        database == TestDatabase.SQLITE ? "1234567890.12" : "1234567890123456789012345678.12";
    String columns = "(id INT, name VARCHAR(9), amount DECIMAL(30,2), born DATE, seen " + time;
    remote(
        "CREATE TABLE orders " + columns + ")",
        "CREATE TABLE copies " + columns + ", dt DATE)",
        "INSERT INTO orders VALUES (1, '北''京', %s, '1500-01-01', '2021-03-14 02:30:00.000001'), (2, NULL, NULL, NULL, '1500-01-01 00:00:00')"
            .formatted(amount));

    query("SELECT * FROM orders ORDER BY id").succeeded();
    run(DAY, EXPORT.replace("src", "t")).succeeded();

    assertThat(rows("t"))
        .containsExactly(
            "1|北'京|" + amount + "|1500-01-01|2021-03-14 02:30:00.000001|" + DAY,
            "2|NULL|NULL|NULL|1500-01-01 00:00:00|" + DAY);
    assertThat(
            remote(
                "SELECT * FROM orders INTERSECT SELECT id, name, amount, born, seen FROM copies"))
        .hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void instantsAreInThePipelinesZone(TestDatabase database) throws SQLException {
    use(database);
    boolean maria = database == TestDatabase.MARIADB;
    remote(
        maria ? "SET time_zone = '+00:00'" : "SET TIME ZONE 'UTC'",
        "CREATE TABLE events (seen " + (maria ? "TIMESTAMP" : "TIMESTAMPTZ") + ")",
        "INSERT INTO events VALUES ('2021-02-28 15:00:00'), ('2021-02-28 17:00:00')");
    project.write(
        "dags/p.yaml",
        """
        timezone: Asia/Shanghai
        tasks:
          t:
            ingest:
              connection: remote
              query: SELECT seen FROM events WHERE seen >= '${dt}'
              into: t
        """);

    project.run("p", DAY).succeeded();

    assertThat(rows("t")).containsExactly("2021-03-01 01:00:00|" + DAY);
  }

  @Test
  void mariaDbGetsInstantsAndNoTimeThatTheZoneSkips() throws SQLException {
    use(TestDatabase.MARIADB);
    remote("CREATE TABLE events (seen TIMESTAMP NULL, shown DATETIME, dt DATE)");
    String pipeline =
        """
        timezone: Europe/Berlin
        tasks:
          t:
            export:
              connection: remote
              table: events
              select: SELECT %s AS seen, %1$s AS shown
        """;

    project.write("dags/p.yaml", pipeline.formatted("TIMESTAMP '2021-03-28 02:30:00'"));
    assertThat(project.run("p", DAY).failed().messages()).contains("that Europe/Berlin skips");
    project.write("dags/p.yaml", pipeline.formatted("TIMESTAMPLOCALTZ '2021-10-31 01:30:00 UTC'"));
    assertThat(project.run("p", DAY).failed().messages()).contains("that Europe/Berlin repeats");
    project.write("dags/p.yaml", pipeline.formatted("TIMESTAMPLOCALTZ '2021-07-01 10:00:00 UTC'"));
    project.run("p", DAY).succeeded();

    assertThat(remote("SET time_zone = '+00:00'", "SELECT concat(seen, '|', shown) FROM events"))
        .containsExactly("2021-07-01 10:00:00|2021-07-01 12:00:00");
  }

  @Test
  void whatOnlyMariaDbHasIsKeptOrRejected() throws SQLException {
    use(TestDatabase.MARIADB);
    remote(
        "SET sql_mode = ''",
        "CREATE TABLE odd (flag TINYINT(1), big BIGINT UNSIGNED, y YEAR, b BIT, span TIME, d DATETIME)",
        "INSERT INTO odd VALUES (5, 18446744073709551615, 2021, 1, '30:00:00', '0000-00-00')");

    query("SELECT * FROM odd").failed("column d: '0000-00-00 00:00:00'");
    query("SELECT flag, big, y, b, span FROM odd").succeeded();
    assertThat(rows("t")).containsExactly("5|18446744073709551615|2021|true|30:00:00|" + DAY);
  }

  @Test
  void whatOnlyPostgreSqlHasIsKeptOrRejected() {
    use(TestDatabase.POSTGRESQL);

    query("SELECT 'NaN'::numeric n, 1 i").failed("column n: 'NaN'");
    query("SELECT 'infinity'::timestamp n").failed("column n:");
    query("SELECT ARRAY[1, NULL] a, '{\"k\": 1.10}'::jsonb j, 0.1::real r, true b").succeeded();
    assertThat(rows("t")).containsExactly("[1,null]|{\"k\": 1.10}|0.1|true|" + DAY);
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void aCutConnectionChangesNothingOnEitherSide(TestDatabase database)
      throws SQLException, IOException {
    use(database);
    String many =
        database == TestDatabase.MARIADB
            ? "SELECT CAST(seq AS SIGNED) AS id FROM seq_1_to_" + MANY
            : "SELECT generate_series(1, " + MANY + ") AS id";
    remote("CREATE TABLE copies (id INT, dt VARCHAR(10))");
    int port = URI.create(url.substring("jdbc:".length())).getPort();
    try (Relay relay = new Relay(port)) {
      connection(url.replace(":" + port, ":" + relay.port()));
      query(many).succeeded();
      run(DAY, EXPORT.replace("src", "t")).succeeded();

      relay.cutAfter(MANY * 4);
      assertHidden(TestDatabase.PASSWORD, query(many).failed("remote: "));
      run(DAY, EXPORT.replace("src", "t")).failed("remote: ");
    }

    assertThat(count()).isEqualTo(MANY);
    assertThat(remote("SELECT count(*) FROM copies")).containsExactly(Integer.toString(MANY));
  }

  @ParameterizedTest
  @EnumSource
  void anExportReplacesItsOwnPeriodOrNothing(TestDatabase database) throws SQLException {
    use(database);
    remote("CREATE TABLE copies (id INT UNIQUE, dt VARCHAR(10))", "CREATE TABLE whole (id INT)");
    source("id INT", "(1, '%s'), (2, '%1$s'), (3, '%s')".formatted(DAY, NEXT_DAY));
    String select = "export: {connection: remote, table: copies, select: '%s'}";
    run(DAY, EXPORT).succeeded();
    run(NEXT_DAY, EXPORT).succeeded();
    run(DAY, EXPORT).succeeded();

    run(DAY, select.formatted("SELECT id FROM src")).failed("remote: ");
    run(DAY, select.formatted("SELECT id + 5 AS id, dt FROM src")).failed("dt = " + NEXT_DAY);
    run(DAY, select.formatted("SELECT id FROM src WHERE id < 0")).failed("allow_empty");
    run(DAY, select.formatted("SELECT id AS idd FROM src")).failed("Did you mean id?");
    assertThat(remote("SELECT id FROM copies ORDER BY dt, id")).containsExactly("1", "2", "3");

    run(NEXT_DAY, EXPORT.replace("copies", "whole")).failed("no column dt", "partition_by: []");
    run(NEXT_DAY, EXPORT.replace("copies", "whole, partition_by: []")).succeeded();
    project.run("p", DAY).invalid("--force");
    assertThat(remote("SELECT id FROM whole")).containsExactly("3");
  }

  @Test
  void anExportRefusesToRoundOrToRiskATableWithoutTransactions() throws SQLException {
    use(TestDatabase.MARIADB);
    remote(
        "CREATE TABLE copies (n DECIMAL(5,1), dt DATE)",
        "CREATE TABLE old (n INT, dt DATE) ENGINE=MyISAM");
    source("n DOUBLE", "(0.25, '" + DAY + "')");

    run(DAY, EXPORT).failed("'0.25' would be rounded");
    run(DAY, EXPORT.replace("copies", "old")).failed("InnoDB");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void aTimeoutStopsTheQuery(TestDatabase database) {
    use(database);
    String sleep = database == TestDatabase.MARIADB ? "sleep" : "pg_sleep";

    run(
            DAY,
            "timeout: 500ms\ningest:\n  connection: remote\n  into: t\n  query: SELECT "
                + sleep
                + "(3600), '${dt}'")
        .failed("timeout");
  }

  @Test
  void aTableIsASnapshot() throws SQLException {
    use(TestDatabase.SQLITE);
    remote("CREATE TABLE shops (id INT)", "INSERT INTO shops VALUES (1)");

    run(DAY, "ingest: {connection: remote, table: shops, into: t}").invalid("--force");
    project.runLatest("p").succeeded();
    assertThat(count()).isEqualTo(1);
  }

  @Test
  void aDriverComesFromItsJarAndAMissingFileIsNotCreated() throws Exception {
    use(TestDatabase.MARIADB);
    Path jar =
        Path.of(
            DriverManager.getDriver(url)
                .getClass()
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    connection(url, "jars: " + jar);
    query("SELECT 1 AS id").succeeded();

    connection("jdbc:nosuch://127.0.0.1/shop");
    query("SELECT 1 AS id").invalid("jars");
    connection("jdbc:sqlite:shop.db");
    query("SELECT 1 AS id").failed("Cannot connect");
    assertThat(project.folder().resolve("shop.db")).doesNotExist();
  }
}

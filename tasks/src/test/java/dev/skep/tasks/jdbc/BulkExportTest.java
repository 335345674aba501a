package dev.skep.tasks.jdbc;

import static dev.skep.store.TestDatabase.MARIADB;
import static dev.skep.store.TestDatabase.POSTGRESQL;
import static dev.skep.testkit.ProjectFolder.DAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.store.TestDatabase;
import dev.skep.testkit.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * COPY and LOAD DATA must store, and refuse, just what INSERT does. A view is written by INSERT.
 */
class BulkExportTest extends DatabaseScenario {
  private static final String BULK = "in bulk";
  private static final String INSERT = "with INSERT";

  private Outcome export(String table, String select) {
    return project.runTask(
        DAY,
        "export:\n  connection: remote\n  table: %s\n  select: |\n    %s".formatted(table, select));
  }

  private void assertLogged(String table, String way) throws IOException {
    StringBuilder logs = new StringBuilder();
    try (Stream<Path> files = Files.walk(project.folder())) {
      for (Path log : files.filter(file -> file.toString().endsWith(".log")).toList()) {
        logs.append(Files.readString(log));
      }
    }
    assertThat(logs).contains("Writing to " + table + " " + way);
  }

  private static String ids(int count) {
    return "(SELECT pos + 1 AS id FROM (SELECT posexplode(split(space(%d), ' '))) p) ids"
        .formatted(count - 1);
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL,", "MARIADB,", "MARIADB, 'NO_BACKSLASH_ESCAPES,ANSI'"})
  void anyTextAndBytesArriveAsTheyAre(TestDatabase database, String mode) throws Exception {
    use(database);
    boolean maria = database == MARIADB;
    if (mode != null) {
      connection(url + "&sessionVariables=sql_mode='" + mode + "'");
    }
    List<String> parts =
        new ArrayList<>(
            List.of(
                "", "\t", "\\", "\n", "\r", "\\.", "\\N", "NULL", "\"", "'", " ", "\032", "é", "😀",
                "\\x41"));
    if (maria) {
      parts.add("\0");
    }
    List<String> texts = new ArrayList<>(parts);
    Random random = new Random(7);
    while (texts.size() < 150) {
      texts.add(random.ints(4, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining()));
    }
    List<String> hex =
        texts.stream()
            .map(text -> HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)))
            .toList();
    source(
        "id INT, h STRING",
        IntStream.range(0, hex.size())
            .mapToObj(id -> "(%d, '%s', '%s'), ".formatted(id, hex.get(id), DAY))
            .collect(Collectors.joining("", "", "(999, NULL, '" + DAY + "')")));
    remote(
        "CREATE TABLE copies (t TEXT, b %s, id INT, dt DATE)".formatted(maria ? "BLOB" : "BYTEA"));

    export("copies", "SELECT decode(unhex(h), 'UTF-8') t, unhex(concat(h, 'ff00')) b, id FROM src")
        .succeeded();

    assertLogged("copies", BULK);
    String both =
        maria
            ? "lower(concat(hex(t), ' ', hex(b)))"
            : "encode(convert_to(t, 'UTF8'), 'hex') || ' ' || encode(b, 'hex')";
    assertThat(remote("SELECT " + both + " FROM copies WHERE id < 999 ORDER BY id"))
        .isEqualTo(hex.stream().map(each -> each + " " + each + "ff00").toList());
    assertThat(remote("SELECT id FROM copies WHERE t IS NULL AND b IS NULL"))
        .containsExactly("999");
  }

  /** Each case is a column's type and a value. */
  private static final String BOTH =
      """
      bigint = -9223372036854775807L - 1
      bigint = 9007199254740992D * 512
      int = 2.00BD
      int = -1e9D
      smallint = cast(-7 AS float)
      decimal(38,0) = 99999999999999999999999999999999999999BD
      decimal(38,30) = -0.000000000000000000000000000001BD
      decimal(18,18) = cast(-0.05 AS decimal(18,18))
      decimal(30,2) = 1e20D
      decimal(9,2) = cast(NULL AS int)
      float8 = 1.7976931348623157e308D
      float8 = 4.9e-324D
      float8 = cast(0.1 AS float)
      float4 = cast(3.4e38D AS float)
      float4 = 0.1BD
      text = 1.50BD
      char(5) = -12
      text = map('k\\t', array(named_struct('a', 1.5, 'b', unhex('00'))))
      json = array('\\\\', '"', NULL)
      boolean = true
      boolean = false
      date = date '0001-01-01'
      date = date '9999-12-31'
      date = timestamp '1582-10-10 00:00:00'
      time(6) = '23:59:59.999999'
      """;

  private static final String ONLY_POSTGRESQL =
      """
      float8 = cast('NaN' AS double)
      float4 = cast('-Infinity' AS float)
      numeric = cast('Infinity' AS double)
      float8 = -0.0D
      timestamp = timestamp '9999-12-31 23:59:59.999999'
      timestamptz = timestamp '2021-03-14 02:30:00'
      timestamptz = cast('2021-03-01 10:00:00 Asia/Shanghai' AS timestamp with local time zone)
      date = 'infinity'
      text[] = array('a\\tb', '\\\\', '"', '', 'NULL', NULL, '{,}')
      int[] = array(array(1, NULL), array(3, 4))
      mood = 'so\\tso'
      uuid = '123e4567-e89b-12d3-a456-426614174000'
      interval = '1 day 02:00'
      """;

  private static final String ONLY_MARIADB =
      """
      bigint unsigned = 18446744073709551615BD
      datetime(6) = timestamp '9999-12-31 23:59:59.999999'
      timestamp(3) NULL = timestamp '2021-03-14 02:30:00.5'
      enum('0','1') = 1
      set('a','b') = 'b,a'
      year = '2021'
      varchar(3) CHARACTER SET latin1 = 'é'
      varbinary(9) = 'é'
      """;

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void oddValuesAreStoredAsByInsert(TestDatabase database) throws Exception {
    use(database);
    List<String> cases =
        (BOTH + (database == MARIADB ? ONLY_MARIADB : ONLY_POSTGRESQL)).lines().toList();
    List<String> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (String each : cases) {
      String name = "c" + columns.size();
      columns.add(name + " " + each.split(" = ")[0]);
      values.add(each.split(" = ")[1] + " AS " + name);
    }
    if (database == POSTGRESQL) {
      remote("CREATE TYPE mood AS ENUM (E'so\\tso')");
    }
    String definition = " (dt DATE, " + String.join(", ", columns) + ")";
    remote(
        "CREATE TABLE loaded" + definition,
        "CREATE TABLE base" + definition,
        "CREATE VIEW inserted AS SELECT * FROM base");

    export("loaded", "SELECT " + String.join(", ", values)).succeeded();
    export("inserted", "SELECT " + String.join(", ", values)).succeeded();

    assertLogged("loaded", BULK);
    assertLogged("inserted", INSERT);
    for (int i = 0; i < cases.size(); i++) {
      List<String> stored =
          remote("SELECT c%d FROM loaded UNION ALL SELECT c%1$d FROM base".formatted(i));
      assertThat(stored.get(0)).as(cases.get(i)).isEqualTo(stored.get(1));
    }
  }

  /** The bad row comes after MariaDB has loaded the first part. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MARIADB POSTGRESQL | varchar(2)        | 'abc'     | In row 2900\\b.*column .?v
          MARIADB POSTGRESQL | smallint          | '70000'   | In row 2900\\b.*column .?v
          MARIADB POSTGRESQL | int               | ''        | In row 2900\\b.*column [^ ]*v
          MARIADB POSTGRESQL | int               | '1.5'     | In row 2900, column v
          MARIADB POSTGRESQL | int NOT NULL      | NULL      | In row 2900\\b.*column .v
          POSTGRESQL         | text              | '\\0'     | In row 2900, column v.*NUL
          POSTGRESQL         | int CHECK (v < 2) | '2'       | In row 2900\\b.*copies_v_check
          MARIADB            | int CHECK (v < 2) | '2'       | rows \\d+ to 3000.*copies.v
          MARIADB            | enum('1')         | 'x'       | In row 2900\\b.*'v'
          MARIADB            | varchar(2) CHARACTER SET latin1 | '北' | In row 2900\\b.*`v`
          MARIADB POSTGRESQL | int, FOREIGN KEY (v) REFERENCES known (id) | '2' | foreign key
          """)
  void aBadRowInMidStreamIsNamedAndChangesNothing(
      String databases, String type, String bad, String message) throws Exception {
    for (String database : databases.split(" ")) {
      use(TestDatabase.valueOf(database));
      remote(
          "CREATE TABLE known (id INT PRIMARY KEY)",
          "INSERT INTO known VALUES (1)",
          "CREATE TABLE copies (dt DATE, pad TEXT, v " + type + ")",
          "INSERT INTO copies VALUES ('" + DAY + "', 'old', '1')");

      Outcome outcome =
          export(
              "copies",
              "SELECT space(1000) pad, if(id = 2900, %s, '1') v FROM %s ORDER BY id"
                  .formatted(bad, ids(3000)));

      assertThat(outcome.failed().messages()).containsPattern(message);
      assertThat(remote("SELECT pad FROM copies")).containsExactly("old");
    }
    assertLogged("copies", BULK);
  }

  @Test
  void whatLoadDataWouldOnlyWarnOfFails() throws SQLException {
    use(MARIADB);
    remote(
        "CREATE TABLE copies (dt DATE, id INT UNIQUE, v VARCHAR(1))",
        "CREATE TABLE needy (dt DATE, id INT, needed INT NOT NULL)",
        "CREATE TABLE audit (note VARCHAR(1))",
        "CREATE TRIGGER noting AFTER INSERT ON copies FOR EACH ROW INSERT INTO audit VALUES (NEW.id)");

    export("copies", "SELECT 1 id FROM " + ids(2)).failed("Duplicate entry");
    export("needy", "SELECT 1 id").failed("needed");
    export("copies", "SELECT 10 id").failed("note");
    connection(url + "&sessionVariables=max_error_count=0");
    export("copies", "SELECT 1 id, 'long' v").failed("refused");
    assertThat(remote("SELECT id FROM copies UNION ALL SELECT note FROM audit")).isEmpty();
  }

  @Test
  void insertServesWhereLoadDataIsForbidden() throws Exception {
    use(MARIADB);
    remote("CREATE TABLE by_server (dt DATE, id INT)", "CREATE TABLE by_user (dt DATE, id INT)");
    try {
      remote("SET GLOBAL local_infile = 0");
      export("by_server", "SELECT 1 id").succeeded();
    } finally {
      remote("SET GLOBAL local_infile = 1");
    }
    connection(url + "&allowLocalInfile=false");
    export("by_user", "SELECT 2 id").succeeded();

    assertLogged("by_server", INSERT);
    assertLogged("by_user", INSERT);
    assertThat(remote("SELECT id FROM by_server UNION ALL SELECT id FROM by_user"))
        .containsExactly("1", "2");
  }

  @Test
  void postgresRulesTriggersPoliciesAndIdentitiesHold() throws Exception {
    use(POSTGRESQL);
    remote(
        "CREATE TABLE audit (id INT)",
        "CREATE TABLE ruled (dt DATE, id INT)",
        "CREATE RULE noting AS ON INSERT TO ruled DO ALSO INSERT INTO audit VALUES (NEW.id)",
        "CREATE TABLE parted (dt DATE, id INT) PARTITION BY LIST (dt)",
        "CREATE TABLE rest PARTITION OF parted DEFAULT",
        "CREATE FUNCTION noting() RETURNS trigger LANGUAGE plpgsql AS"
            + " 'BEGIN INSERT INTO audit VALUES (NEW.id); RETURN NEW; END'",
        "CREATE TRIGGER noting AFTER INSERT ON parted FOR EACH ROW EXECUTE FUNCTION noting()",
        "CREATE TABLE numbered (dt DATE, v INT, id INT GENERATED ALWAYS AS IDENTITY)",
        "CREATE TABLE guarded (dt DATE, id INT)",
        "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY small ON guarded USING (id < 5)",
        "CREATE USER loader PASSWORD '" + TestDatabase.PASSWORD + "'",
        "GRANT ALL ON guarded TO loader");

    export("ruled", "SELECT 1 id").succeeded();
    export("parted", "SELECT 2 id").succeeded();
    export("numbered", "SELECT 3 id").failed("GENERATED ALWAYS");
    export("numbered", "SELECT 3 v").succeeded();
    connection(url.replace("user=skep", "user=loader"));
    export("guarded", "SELECT 4 id").succeeded();
    export("guarded", "SELECT 5 id").failed("row-level security");

    assertLogged("parted", BULK);
    assertLogged("numbered", BULK);
    assertThat(remote("SELECT id FROM audit UNION ALL SELECT id FROM guarded ORDER BY id"))
        .containsExactly("1", "2", "4");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void aTimeoutStopsALoadThatWaitsForALock(TestDatabase database) throws SQLException {
    use(database);
    remote("CREATE TABLE copies (dt DATE, id INT PRIMARY KEY)", "CREATE INDEX days ON copies (dt)");
    try (Connection other = DriverManager.getConnection(url);
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("INSERT INTO copies VALUES ('2000-01-01', 1)");

      run(DAY, "timeout: 1s\nexport: {connection: remote, table: copies, select: SELECT 1 id}")
          .failed("timeout");
    }
    assertThat(remote("SELECT id FROM copies")).isEmpty();
  }
}

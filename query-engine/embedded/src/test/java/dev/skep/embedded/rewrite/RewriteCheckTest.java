package dev.skep.embedded.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.Checkout;
import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rewrite is refused wherever it would alter what the statement does not name. */
class RewriteCheckTest {
  private static final String REFUSED = "without altering other values";
  private static final Path FOREIGN =
      Checkout.ROOT.resolve("query-engine/embedded/src/test/resources/storage");
  private static final String COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
  private static final String CSV = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";

  @TempDir Path folder;
  private TestProject project;

  @BeforeEach
  void open() throws IOException {
    project =
        new TestProject(folder).write("config/skep.yaml", "set: {skep.rewrite.delivered: true}");
    Files.createDirectory(folder.resolve("in"));
  }

  private void text(String type, String format, String properties, String lines)
      throws IOException {
    Files.writeString(folder.resolve("in/day.txt"), lines, ISO_8859_1);
    project.sql(
        "CREATE EXTERNAL TABLE t (id INT, v %s) %s LOCATION 'in' %s"
            .formatted(type, format, properties));
  }

  private void assertRefused(String reason) {
    project.trySql("DELETE FROM t WHERE id = 1").failed(REFUSED, reason);
    project.trySql("UPDATE t SET id = 0 WHERE id = 1").failed(REFUSED, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT                | many
          INT                | ''
          INT                | 1.5
          INT                | 00501
          INT                | 7,extra
          TINYINT            | 300
          DECIMAL(4,1)       | 1.25
          FLOAT              | 0.123456789012
          VARCHAR(2)         | long
          DATE               | 2021-03-04 05:06:07
          TIMESTAMP          | 2021-03-04 05:06:07.123456789
          STRING             | café
          STRUCT<a:INT>      | 'x'
          """)
  void textThatDoesNotReadAsItIsWritten(String type, String field) throws IOException {
    text(type, COMMAS, "", "1\n2," + field + "\n3\n");
    assertRefused("line 2");
    assertThat(project.rows("DELETE FROM t WHERE id = 2; SELECT id FROM t"))
        .containsExactly("1", "3");
  }

  @Test
  void textMayChangeItsSpelling() throws IOException {
    text(
        "DECIMAL(5,2)",
        COMMAS,
        "TBLPROPERTIES ('skip.header.line.count' = '1')",
        "id,v\r\n1,1\r\n2,1.5\r\n3\r\n4,1.500");
    project.sql("DELETE FROM t WHERE id = 1");
    assertThat(project.rows("SELECT * FROM t")).containsExactly("2|1.50", "3|NULL", "4|1.50");
  }

  @Test
  void aHeaderThatIsNotTheColumnsNames() throws IOException {
    text(
        "INT",
        COMMAS,
        "TBLPROPERTIES ('skip.header.line.count' = '1')",
        "Number,Value\n1,1\n2,2\n");
    assertRefused("Number,Value");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "2,\"open", "2,a,b"})
  void csvThatLacksOrHidesAField(String line) throws IOException {
    text("STRING", CSV, "", "1,a\n" + line + "\n");
    assertRefused("");
  }

  @Test
  void csvAndJsonMayChangeTheirLayout() throws IOException {
    text("STRING", CSV, "", "1,a\n2,\"b,c\"\n");
    assertThat(
            project.rows(
                "DELETE FROM t WHERE id = 1; SELECT * FROM t; TRUNCATE TABLE t FORCE; DROP TABLE t"))
        .containsExactly("2|b,c");
    text("DOUBLE", "STORED AS JSONFILE", "", "{\"id\":1}\n{ \"v\": 1e2, \"id\": 2 }\n{\"id\":3}\n");
    assertThat(project.rows("DELETE FROM t WHERE id = 1; SELECT * FROM t"))
        .containsExactly("2|100.0", "3|NULL");
  }

  @Test
  void jsonWithAKeyThatTheTableLacks() throws IOException {
    text("INT", "STORED AS JSONFILE", "", "{\"id\":1}\n{\"id\":2,\"more\":3}\n");
    assertRefused("line 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void columnsThatTheTableHidesOrNarrows(String format) {
    project.sql(
        """
        CREATE EXTERNAL TABLE wide (id INT, s STRING, m DECIMAL(5,2), r STRUCT<a:INT,b:INT>) STORED AS %s LOCATION 'in';
        INSERT INTO wide SELECT id, 'long', 1.25, named_struct('a', 1, 'b', 2) FROM (VALUES (1), (2)) v (id)"""
            .formatted(format));
    String create =
        "DROP TABLE IF EXISTS t; CREATE EXTERNAL TABLE t (id BIGINT, %s) STORED AS "
            + format
            + " LOCATION 'in'";
    project.sql(create.formatted("s STRING, m DECIMAL(5,2)"));
    assertRefused("does not show its column r");
    project.sql(create.formatted("s VARCHAR(2), m DECIMAL(5,2), r STRUCT<a:INT,b:INT>"));
    assertRefused("would be cut");
    project.sql(create.formatted("s STRING, m DECIMAL(5,1), r STRUCT<a:INT,b:INT>"));
    assertRefused("its column m");
    project.sql(create.formatted("s STRING, m DECIMAL(5,2), r STRUCT<a:INT>"));
    assertRefused("its column r");
    project.sql(create.formatted("s VARCHAR(4), m DECIMAL(7,3), r STRUCT<a:INT,b:INT>, note INT"));
    assertThat(
            project.rows("UPDATE t SET note = 7 WHERE id = 1; SELECT id, s, m, r.b, note FROM t"))
        .containsExactly("1|long|1.250|2|7", "2|long|1.250|2|NULL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SEQUENCEFILE", "RCFILE"})
  void recordFilesOfAnotherTableMustComeOutTheSame(String format) {
    String create = "CREATE EXTERNAL TABLE %s STORED AS " + format + " LOCATION 'in';";
    project.sql(
        create.formatted("wide (id INT, v INT)")
            + "INSERT INTO wide SELECT pos, 7 FROM (SELECT posexplode(split(space(19999), ' '))) n;"
            + create.formatted("t (id INT)"));
    assertRefused("other bytes");
    project.sql("DROP TABLE t;" + create.formatted("t (id INT, v INT)"));
    assertThat(project.rows("DELETE FROM t WHERE id = 1; SELECT count(*), sum(v) FROM t"))
        .containsExactly("19999|139993");
  }

  @Test
  void aColumnThatWasDroppedSinceTheFileWasWritten() {
    project.sql(
        "CREATE TABLE t (id INT, gone INT) STORED AS PARQUET; INSERT INTO t VALUES (1, 1), (2, 2); ALTER TABLE t REPLACE COLUMNS (id INT)");
    assertRefused("gone");
    assertThat(project.sql("DELETE FROM t; SELECT * FROM t")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"123456789,true", "123456000,false"})
  void parquetNanoseconds(String fraction, boolean refused) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT unnest([1, 2]) AS id, 5 AS file_row_number, [{'at': TIMESTAMP_NS '2021-03-04 05:06:07.%s'}] AS v) TO '%s'"
              .formatted(fraction, folder.resolve("in/a.parquet")));
    }
    project.sql(
        "CREATE EXTERNAL TABLE t (id INT, file_row_number INT, v ARRAY<STRUCT<at:TIMESTAMP>>) STORED AS PARQUET LOCATION 'in'");
    if (refused) {
      assertRefused("nanoseconds");
    } else {
      assertThat(project.rows("DELETE FROM t WHERE id = 1; SELECT id, v[0].at FROM t"))
          .containsExactly("2|2021-03-04 05:06:07.123456");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hive/parquet,PARQUET,false",
    "hive/orc,ORC,false",
    "hive/textfile,TEXTFILE,false",
    "spark/orc,ORC,false",
    "spark/parquet,PARQUET,true"
  })
  void filesOfHiveAndSparkKeepEveryValueUnlessTheyHoldInstants(
      String files, String format, boolean instants) throws IOException {
    PathUtils.copyDirectory(FOREIGN.resolve(files), folder.resolve("in"));
    project.sql(
        """
        CREATE EXTERNAL TABLE t (id INT, b BOOLEAN, t TINYINT, f FLOAT, m DECIMAL(5,2), w DECIMAL(38,10),
          s STRING, c CHAR(3), y BINARY, d DATE, ts TIMESTAMP, a ARRAY<INT>, p MAP<STRING,ARRAY<DATE>>,
          r STRUCT<x:TIMESTAMP,z:ARRAY<STRUCT<k:STRING>>>) STORED AS %s LOCATION 'in'"""
            .formatted(format));
    List<String> before = project.sql("SELECT * FROM t ORDER BY id");
    if (instants) {
      assertRefused("instants");
    } else {
      project.sql("UPDATE t SET b = true");
    }
    assertThat(project.sql("SELECT * FROM t ORDER BY id")).hasSize(3).isEqualTo(before);
  }

  /** Hive 4.0.1 wrote the files, and only their second row has nanoseconds. */
  @ParameterizedTest
  @ValueSource(strings = {"orc", "parquet"})
  void hivesNanoseconds(String format) throws IOException {
    PathUtils.copyDirectory(FOREIGN.resolve("hive/nanoseconds-" + format), folder.resolve("in"));
    project.sql(
        "CREATE EXTERNAL TABLE t (id INT, v ARRAY<TIMESTAMP>) STORED AS "
            + format
            + " LOCATION 'in'");
    assertRefused("it holds nanoseconds");
  }

  @Test
  void int96WithoutNanoseconds() {
    project.write("config/skep.yaml", "hive_version: 2\n");
    assertThat(
            project.rows(
                """
                CREATE TABLE t (id INT, ts TIMESTAMP, m DECIMAL(5,2)) STORED AS PARQUET;
                INSERT INTO t VALUES (1, NULL, 1), (2, '2021-03-04 23:06:07.123456', 2), (3, '1500-01-02 03:04:05', 3);
                UPDATE t SET m = 0 WHERE id = 3; DELETE FROM t WHERE id = 1; SELECT * FROM t"""))
        .containsExactly("2|2021-03-04 23:06:07.123456|2.00", "3|1500-01-02 03:04:05|0.00");
  }

  @Test
  void aFileThatMayBeDeliveredAgainKeepsItsName() throws IOException {
    project.write("config/skep.yaml", "{}");
    text("INT", COMMAS, "", "1,1\n2,2\n");
    project.trySql("DELETE FROM t WHERE id = 1").failed("day.txt", "skep.rewrite.delivered");

    Files.move(folder.resolve("in/day.txt"), folder.resolve("in/000000_0"));
    assertThat(project.rows("DELETE FROM t WHERE id = 1; SELECT id FROM t")).containsExactly("2");
  }

  @Test
  void rowsAreNotMovedOutOfTheirSubfolder() {
    project.write("in/dt=1/000000_0", "1\n2\n").write("in/000000_0", "3\n4\n");
    project.sql("CREATE EXTERNAL TABLE t (id INT) LOCATION 'in'; DELETE FROM t WHERE id = 3");
    project.trySql("DELETE FROM t WHERE id = 1").failed("out of their subfolder");
  }
}

package dev.skep.embedded.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.testkit.TestProject;
import dev.skep.work.MemoryGauge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row of a large scan must reach the ORC files once, in bounded memory. */
class LargeOrcWriteTest {
  private static final int ROWS = 90_000;

  private static TestProject project;

  @BeforeAll
  static void loadSource(@TempDir Path folder) {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    for (int id = 0; id < ROWS; id++) {
      byte[] noise = new byte[random.nextInt(200)];
      random.nextBytes(noise);
      text.append(id).append('\1').append(HexFormat.of().formatHex(noise)).append('\n');
    }
    project = new TestProject(folder).write("in", text.toString());
    project.sql("CREATE TABLE s (id INT, v STRING); LOAD DATA LOCAL INPATH 'in' INTO TABLE s");
  }

  @BeforeEach
  void dropTarget() {
    project.sql("DROP TABLE IF EXISTS t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PARTITIONED BY (k)"})
  void everyTypeArrivesWithItsNulls(String partitioning) {
    String values =
        """
        id % 2 = 0; tinyint(id % 256 - 128); smallint(id % 65536 - 32768); id * 100000000000L; float(id / 7); id / -7
        CAST(id % 99 AS DECIMAL(3,1)); CAST(-id / 100 AS DECIMAL(9,2)); CAST(id / 3 AS DECIMAL(18,9))
        CAST(id * 1e20 AS DECIMAL(38,4)); v; substr(v, 1, 2); concat('北', substr(v, 1, id % 14))
        CAST(substr(v, 1, 3) AS CHAR(5)); CAST(v AS VARCHAR(20)); unhex(v); date_add(DATE '1582-10-01', id)
        CAST(from_unixtime(id * 100000L - 2000000000) AS TIMESTAMP); array(id, NULL)
        map(substr(v, 1, 4), named_struct('d', date_add(DATE '2000-01-01', id)))
        """;
    StringBuilder query = new StringBuilder("SELECT id");
    int count = 0;
    for (String value : values.strip().split("\n|; ", -1)) {
      count++;
      query.append(", IF(id % " + (count + 2) + " = 0, NULL, " + value + ") AS c" + count);
    }
    query.append(", string(id % 7) AS k FROM s");
    project.sql("CREATE TABLE t " + partitioning + " STORED AS ORC AS " + query);
    assertHolds(query.toString());
  }

  /** With 256 MB DuckDB writes at most 85 temporary files at once. */
  @ParameterizedTest
  @CsvSource({
    "4096, id % 5, 5",
    "256, id % 20, 20",
    "256, id DIV 4500, 20",
    "256, id DIV 900, 100",
    "48, id % 2, 2"
  })
  void eachPartitionGetsOneFileWhateverTheMemory(int megabytes, String key, int partitions)
      throws IOException {
    String query = "SELECT id, v, " + key + " AS k FROM s";
    project.sql(
        "SET mapreduce.reduce.memory.mb=%s; CREATE TABLE t PARTITIONED BY (k) STORED AS ORC AS %s"
            .formatted(megabytes, query));
    assertHolds(query);
    assertThat(files()).hasSize(partitions);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, v FROM s WHERE v LIKE '%ab%' AND id % 3 = 0",
        "SELECT id, v FROM s LATERAL VIEW explode(split(space(id % 3), ' ')) x AS part",
        "SELECT id, v FROM s WHERE id < 10 UNION ALL SELECT 1, 'a' FROM s",
        "SELECT 1 AS id, 'a' AS v FROM s LIMIT 5000",
        "SELECT id, v FROM s WHERE rand() < 2",
        "SELECT id, v FROM s WHERE id < 0"
      })
  void onlyTheQuerysOwnRowsAreWritten(String query) {
    project.sql("CREATE TABLE t STORED AS ORC AS " + query);
    assertHolds(query);
    String keyed = "SELECT id, v, id % 2 AS a, substr(v, 1, 1) = 'a' AS b FROM (" + query + ") q";
    project.sql("DROP TABLE t; CREATE TABLE t PARTITIONED BY (a, b) STORED AS ORC AS " + keyed);
    assertHolds(keyed);
  }

  @Test
  void bucketsHoldTheRowsOfTheirHash() throws IOException {
    assertThat(
            project.sql(
                """
                CREATE TABLE t (id INT, v STRING) CLUSTERED BY (id) INTO 3 BUCKETS STORED AS ORC;
                INSERT INTO t SELECT * FROM s;
                SELECT count(*) FROM t
                WHERE INPUT__FILE__NAME LIKE concat('%/00000', (murmur_hash(id) & 2147483647) % 3, '_0%')
                """))
        .containsExactly(Integer.toString(ROWS));
    assertThat(files()).hasSize(3);
  }

  /** The rows are 13 MB of distinct text, which one stripe would hold all at once. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theWritersHeapIsReportedAndBoundedByTheStripeSize(int threads, @TempDir Path folder)
      throws IOException, SQLException {
    MemoryGauge heap = new MemoryGauge();
    OrcFiles.Layout layout =
        new OrcFiles.Layout(
            List.of(new Column("v", Primitive.STRING)),
            Map.of("orc.stripe.size", "1000000", "orc.compress.size", "32768"),
            heap);
    Path parquet = folder.resolve("in");
    Path orc = folder.resolve("out");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT md5(range::VARCHAR) AS v FROM range(400000)) TO '%s' (FORMAT parquet)"
              .formatted(parquet));
      OrcFiles.load()
          .write(OrcFiles.Copy.ofParquet(parquet, layout, orc), threads, duckDb, () -> true);
    }
    assertThat(OrcFiles.load().footer(orc).rows()).isEqualTo(400_000);
    assertThat(heap.peak()).isBetween(500_000L, threads * 3_000_000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id % 3", "id"})
  void theLimitOnPartitionsHolds(String key) {
    project
        .trySql(
            """
            SET hive.exec.max.dynamic.partitions=2;
            CREATE TABLE t PARTITIONED BY (k) STORED AS ORC AS SELECT id, %s AS k FROM s
            """
                .formatted(key))
        .failed("more than 2 dynamic partitions");
    assertThat(project.sql("SHOW TABLES")).containsExactly("s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "IF(id = 80000, TIMESTAMP '1969-12-31 23:59:59.5', NULL) | ORC cannot hold a timestamp",
        "id * 30000 | Integer overflow"
      })
  void aLateFailureGivesItsCauseAndLeavesNoTable(String value, String cause) {
    project
        .trySql("CREATE TABLE t STORED AS ORC AS SELECT v, " + value + " AS x FROM s")
        .failed(cause);
    assertThat(project.sql("SHOW TABLES")).containsExactly("s");
  }

  /** Compares the rows, and the count that the catalog holds. */
  private static void assertHolds(String query) {
    String digest = "SELECT count(*), sum(crc32(to_json(struct(*)))) FROM (%s) q";
    List<String> expected = project.sql(digest.formatted(query));
    assertThat(project.sql(digest.formatted("SELECT * FROM t"))).isEqualTo(expected);
    assertThat(expected.get(0)).startsWith(project.sql("SELECT count(*) FROM t").get(0) + "\t");
  }

  private static List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(project.folder().resolve("warehouse/t"))) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}

package dev.skep.embedded.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.TestProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes to more partitions than DuckDB can fill at once, compared with the rows in Java. */
class ManyPartitionsTest {
  private static final int KEYS = 60;

  private record Row(int id, String text, int key) {
    @Override
    public String toString() {
      return id + "|" + text + "|" + key;
    }
  }

  private static final List<Row> ROWS = new ArrayList<>();
  private static TestProject project;

  @BeforeAll
  static void loadSource(@TempDir Path folder) {
    Random random = new Random(3);
    StringBuilder text = new StringBuilder();
    for (int id = 0; id < 9000; id++) {
      // A few keys span DuckDB's chunks of 2,048 rows, and most share one.
      int key = id < KEYS ? id : random.nextInt(random.nextBoolean() ? 2 : KEYS);
      ROWS.add(new Row(id, random.nextInt(9) == 0 ? "NULL" : "v" + random.nextInt(), key));
      text.append(ROWS.get(id).toString().replace('|', '\1').replace("NULL", "\\N")).append('\n');
    }
    project = new TestProject(folder).write("in", text.toString());
    project.sql(
        "CREATE TABLE s (id INT, v STRING, k INT); LOAD DATA LOCAL INPATH 'in' INTO TABLE s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PARQUET | DISTRIBUTE BY k SORT BY k",
        "PARQUET | SORT BY k, id DESC",
        "ORC | CLUSTER BY k",
        "ORC | SORT BY id DESC",
        "ORC TBLPROPERTIES ('orc.row.index.stride' = '0', 'orc.create.index' = 'false') | SORT BY id DESC",
        "ORC TBLPROPERTIES ('orc.row.index.stride' = '1000', 'orc.bloom.filter.columns' = 'v') | SORT BY id DESC",
        "TEXTFILE | SORT BY id DESC",
        "AVRO | DISTRIBUTE BY k"
      })
  void eachPartitionGetsItsRowsInOneFile(String storage, String clause) {
    project.sql(
        """
        DROP TABLE IF EXISTS t;
        CREATE TABLE t (`rowid` INT, file_row_number STRING) PARTITIONED BY (k INT) STORED AS %s;
        SET mapreduce.reduce.memory.mb=64;
        INSERT INTO t SELECT id, v, k FROM s %s"""
            .formatted(storage, clause));
    List<String> rows = new ArrayList<>(project.rows("SELECT * FROM t"));
    if (!clause.endsWith("id DESC")) {
      rows.sort(Comparator.comparing(row -> -Integer.parseInt(row.substring(0, row.indexOf('|')))));
    }
    rows.sort(
        Comparator.comparing(row -> Integer.parseInt(row.substring(row.lastIndexOf('|') + 1))));
    Comparator<Row> order = Comparator.comparing(Row::key).thenComparing(row -> -row.id());
    assertThat(rows).isEqualTo(ROWS.stream().sorted(order).map(Row::toString).toList());
    assertThat(project.sql("SELECT DISTINCT INPUT__FILE__NAME FROM t")).hasSize(KEYS);
  }

  @ParameterizedTest
  @CsvSource({"ORC, ''", "PARQUET, SORT BY id DESC"})
  void rowsThatAreTooWideToSortAreStillWritten(String storage, String clause) {
    String columns =
        IntStream.range(0, 150)
            .mapToObj(i -> "id + %s AS n%1$s, concat('v', id) AS v%1$s".formatted(i))
            .collect(Collectors.joining(", "));
    project.sql(
        "DROP TABLE IF EXISTS t; SET mapreduce.reduce.memory.mb=256; CREATE TABLE t PARTITIONED BY (p) STORED AS %s AS SELECT %s, id %% 3 AS p FROM s %s"
            .formatted(storage, columns, clause));
    assertThat(project.rows("SELECT p, count(*), min(n149), max(v0) FROM t GROUP BY p ORDER BY p"))
        .containsExactly("0|3000|149|v999", "1|3000|150|v997", "2|3000|151|v998");
  }

  @Test
  void aRefusedValueIsReportedAsOnOneThread() {
    String insert =
        "DROP TABLE IF EXISTS t; CREATE TABLE t (v STRING, n INT) PARTITIONED BY (k INT); INSERT INTO t %s SELECT if(id = 5000, 'a\\nb', v), 1%s FROM s";
    project.trySql(insert.formatted("PARTITION (k = 1)", "")).failed("line break");
    project.trySql(insert.formatted("", ", k")).failed("line break");
  }

  @ParameterizedTest
  @CsvSource({"PARQUET", "ORC", "TEXTFILE"})
  void aPartitionWithMostOfTheRowsIsStillOneFile(String storage) {
    String rows =
        "SELECT id * 70 + pos AS n, if(id % 10 = 0, k, 30) AS k FROM s LATERAL VIEW posexplode(split(space(69), ' ')) x AS pos, part";
    project.sql(
        "DROP TABLE IF EXISTS t; SET mapreduce.reduce.memory.mb=256; CREATE TABLE t PARTITIONED BY (k) STORED AS "
            + storage
            + " AS "
            + rows);
    String digest = "SELECT k, count(*), sum(n) FROM (%s) q GROUP BY k ORDER BY k";
    List<String> expected = project.sql(digest.formatted(rows));
    assertThat(project.sql(digest.formatted("SELECT * FROM t"))).isEqualTo(expected);
    assertThat(project.sql("SELECT DISTINCT INPUT__FILE__NAME FROM t")).hasSameSizeAs(expected);
  }
}

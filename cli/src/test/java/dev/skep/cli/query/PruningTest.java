package dev.skep.cli.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which partitions a query reads, and that leaving out the others changes no answer. */
class PruningTest {
  @TempDir static Path folder;

  /**
   * Five days with three hours each, and one partition of NULLs. {@code flat} has the same rows.
   */
  @BeforeAll
  static void createTables() {
    project()
        .sql(
            """
            CREATE TABLE t (k INT) PARTITIONED BY (dt STRING, hr INT) STORED AS PARQUET;
            INSERT INTO t PARTITION (dt, hr)
            SELECT (d * 3 + h) % 4, concat('2021-03-0', d), h FROM (SELECT 1) one
              LATERAL VIEW explode(array(1, 2, 3, 4, 5)) a AS d
              LATERAL VIEW explode(array(2, 9, 10)) b AS h
            UNION ALL SELECT 1, NULL, NULL;
            CREATE TABLE flat STORED AS PARQUET AS SELECT * FROM t;
            CREATE VIEW daily AS SELECT dt AS day, count(*) AS n FROM t GROUP BY dt;
            """);
  }

  private static SkepProject project() {
    return new SkepProject(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          16    | SELECT * FROM t WHERE k = 1
          3     | SELECT * FROM t WHERE dt = '2021-03-02' AND k = 1
          5     | SELECT * FROM t WHERE hr > 9
          1     | SELECT * FROM t WHERE hr IS NULL
          0     | SELECT * FROM t WHERE 1 = 0
          6     | SELECT * FROM t WHERE dt >= date_sub('2021-03-05', 1)
          4     | SELECT * FROM t WHERE (dt = '2021-03-01' AND k = 1) OR (dt LIKE '%02' AND hr = 2)
          2     | SELECT * FROM t WHERE dt IN ('2021-03-01', '2021-03-04') AND hr = 9L
          3     | SELECT * FROM (SELECT substr(dt, 9) AS d FROM t) x WHERE d = '03'
          16    | SELECT * FROM (SELECT * FROM t LIMIT 5) x WHERE dt = '2021-03-02'
          3     | SELECT * FROM daily WHERE day = '2021-03-02'
          16    | SELECT * FROM (SELECT dt FROM t GROUP BY dt WITH ROLLUP) x WHERE dt = '2021-03-02'
          3     | SELECT * FROM (SELECT dt, sum(k) OVER (PARTITION BY dt) s FROM t) x WHERE dt = '2021-03-02'
          16    | SELECT * FROM (SELECT dt, sum(k) OVER (ORDER BY dt) s FROM t) x WHERE dt = '2021-03-02'
          3 3   | SELECT * FROM t a JOIN t b ON a.dt = b.dt WHERE a.dt = '2021-03-02'
          3 3   | SELECT * FROM (SELECT * FROM t WHERE dt = '2021-03-02') a LEFT JOIN t b ON a.dt = b.dt
          3 3   | SELECT * FROM t a JOIN t b ON b.dt = date_add(a.dt, 1) WHERE a.dt = '2021-03-02'
          16 3  | SELECT * FROM t a LEFT JOIN t b ON a.dt = '2021-03-01' AND b.dt = '2021-03-02'
          16 3  | SELECT * FROM t a LEFT JOIN t b ON a.k = b.k WHERE b.dt = '2021-03-02'
          16 16 | SELECT * FROM t a LEFT JOIN t b ON a.k = b.k WHERE b.dt IS NULL
          3 3   | SELECT * FROM t a WHERE dt = '2021-03-02' AND EXISTS (SELECT 1 FROM t b WHERE b.dt = a.dt)
          3 0   | SELECT * FROM (SELECT dt, 'a' s FROM t UNION ALL SELECT dt, 'b' FROM t) u WHERE dt = '2021-03-02' AND s = 'a'
          6     | WITH w AS (SELECT * FROM t) SELECT * FROM w a, w b WHERE a.dt = '2021-03-01' AND b.dt = '2021-03-02'
          """)
  void readsOnlyThePartitionsThatMatter(String counts, String query) {
    String read =
        project().sql("EXPLAIN " + query).stream()
            .map(String::strip)
            .filter(line -> line.startsWith("partitions read: "))
            .map(line -> line.substring("partitions read: ".length()))
            .collect(Collectors.joining(" "));
    assertThat(read).isEqualTo(counts);
  }

  @Test
  void aSubqueryChoosesThePartition() {
    String query = "SELECT count(*) FROM t WHERE dt = (SELECT max(dt) FROM t WHERE hr = 2)";
    assertThat(project().sql("EXPLAIN " + query)).anyMatch(line -> line.contains("by a subquery"));
    assertThat(project().sql(query)).containsExactly("3");
  }

  /** Set {@code -Dskep.pruning.queries} for a longer run. */
  @Test
  void randomQueriesGiveWhatTheyGiveWithoutPartitions() {
    RandomQueries random = new RandomQueries(new Random(3));
    List<String> queries = new ArrayList<>();
    StringBuilder script = new StringBuilder();
    for (int i = 0; i < Integer.getInteger("skep.pruning.queries", 60); i++) {
      String query =
          "SELECT count(*), sum(k), sum(hr), min(dt), count(dt) FROM " + random.relation(3) + " q";
      queries.add(query);
      script.append(query.replace("TABLE", "t") + ";" + query.replace("TABLE", "flat") + ";\n");
    }
    List<String> rows = project().sql(script.toString());
    for (int i = 0; i < queries.size(); i++) {
      assertThat(rows.get(2 * i)).as(queries.get(i)).isEqualTo(rows.get(2 * i + 1));
    }
    assertThat(rows.stream().distinct()).hasSizeGreaterThan(queries.size() / 4);
  }
}

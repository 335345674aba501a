package dev.skep.embedded.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pruning by join keys, skipping by bounds and sharing scans save work and change no answer. */
class SkippingTest {
  @TempDir Path folder;

  private TestProject project() {
    return new TestProject(folder);
  }

  /** Three rows for each of 24 days, of which the last has NULL keys and the first is in 1500. */
  private void create(String format) {
    project()
        .sql(
            """
            CREATE TABLE facts (id BIGINT, k INT, amount DECIMAL(7,2), name STRING, day DATE,
              ts TIMESTAMP, flag BOOLEAN) PARTITIONED BY (dt STRING, sk INT) STORED AS %s;
            CREATE VIEW numbers AS SELECT n, if(n = 23, NULL, n) sk, date_add('2021-03-01', n) day
            FROM (SELECT posexplode(split(space(23), ' ')) AS (n, unused)) x;
            INSERT INTO facts PARTITION (dt, sk)
            SELECT n * 3 + i, i, if(n %% 5 = 0, NULL, n + i / 4),
              CASE n WHEN 7 THEN NULL WHEN 8 THEN '😀' ELSE concat('n', n) END,
              if(n = 0, DATE '1500-02-28', day), CAST(concat(day, ' 00:00:00.00000', i) AS TIMESTAMP),
              n < 4 OR (n = 9 AND i = 0), if(sk IS NULL, NULL, CAST(day AS STRING)), sk
            FROM numbers LATERAL VIEW explode(array(0, 1, 2)) a AS i;
            CREATE TABLE days STORED AS %1$s AS
            SELECT sk, CAST(day AS STRING) dt, day, if(n = 20, NULL, n DIV 7) week FROM numbers
            UNION ALL SELECT 8, NULL, DATE '1500-02-28', 1;
            """
                .formatted(format));
  }

  private Path fileOf(int sk) throws IOException {
    Path partition = folder.resolve("warehouse/facts/dt=2021-03-%02d/sk=%d".formatted(sk + 1, sk));
    try (Stream<Path> files = Files.list(partition)) {
      return files.findFirst().orElseThrow();
    }
  }

  /** A query that opens the file then fails. The file's size and time stay, as do its bounds. */
  private void damage(int sk) throws IOException {
    Path file = fileOf(sk);
    FileTime time = Files.getLastModifiedTime(file);
    Files.write(file, new byte[(int) Files.size(file)]);
    Files.setLastModifiedTime(file, time);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void filesThatCannotMatterAreNotOpened(String format) throws IOException {
    create(format);
    damage(3);
    damage(18);
    project().trySql("SELECT sum(id) FROM facts").failed();
    List<String> queries =
        List.of(
            "facts f JOIN days d ON f.sk = d.sk WHERE d.week = 1 AND d.dt > ''",
            "days d LEFT JOIN facts f ON f.dt = d.dt WHERE d.week = 1",
            "facts f, days d WHERE f.dt = d.day AND d.week = 1",
            "facts f WHERE sk IN (SELECT sk FROM days WHERE week = 1)",
            "facts f WHERE EXISTS (SELECT 1 FROM days d WHERE d.dt = f.dt AND week = 1)",
            "facts f, days a, days b WHERE f.dt = a.dt AND a.week = b.week AND b.sk = 9",
            "facts f WHERE sk IN (SELECT sk FROM days WHERE week = (SELECT min(week) + 1 FROM days))",
            "facts f WHERE id BETWEEN 21 AND 41",
            "facts f WHERE day >= date_add('2021-03-01', 7) AND ts <= '2021-03-14 12:00:00'");
    for (String from : queries) {
      assertThat(project().sql("SELECT sum(f.id) FROM " + from)).as(from).containsExactly("651");
    }
  }

  @Test
  void keysSkipFilesByAnotherColumn() throws IOException {
    create("PARQUET");
    damage(3);
    String query = "SELECT sum(id) FROM facts f JOIN days d ON f.day = d.day WHERE d.week = 2";
    assertThat(project().sql(query)).containsExactly("909");
  }

  @Test
  void keysThatCannotBeComputedPruneNothing() {
    create("PARQUET");
    String query =
        """
        SELECT count(*) FROM facts f JOIN (SELECT * FROM days ORDER BY day LIMIT 2) d
        ON f.sk = d.sk * 200000000
        """;
    project().trySql("SELECT max(sk * 200000000) FROM days").failed();
    assertThat(project().sql(query)).containsExactly("3");
  }

  /** Set {@code -Dskep.pruning.queries} for a longer run. */
  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void randomQueriesGiveWhatTheyGiveOnOneTextFile(String format) throws IOException {
    create(format);
    RandomStarQueries random = new RandomStarQueries(new Random(format.length()));
    compare(random);

    Files.write(fileOf(2), Files.readAllBytes(fileOf(19)));
    Files.copy(fileOf(12), fileOf(4).resolveSibling("added"));
    project()
        .sql(
            """
            ALTER TABLE facts CHANGE id swapped BIGINT CASCADE;
            ALTER TABLE facts CHANGE k id BIGINT CASCADE;
            ALTER TABLE facts CHANGE swapped k BIGINT CASCADE;
            ALTER TABLE facts CHANGE amount amount DECIMAL(9,3) CASCADE;
            INSERT INTO facts PARTITION (dt = '2021-03-09', sk = 8)
            VALUES (1, 50, 2.001, 'n1', '2021-03-20', NULL, true);
            """);
    compare(random);
  }

  private void compare(RandomStarQueries random) {
    StringBuilder script = new StringBuilder();
    script.append("SET hive.strict.checks.type.safety=false;");
    script.append("DROP TABLE IF EXISTS plain; CREATE TABLE plain AS SELECT * FROM facts;\n");
    List<String> queries = new ArrayList<>();
    for (int i = 0; i < Integer.getInteger("skep.pruning.queries", 40); i++) {
      String query = random.query();
      queries.add(query);
      script.append(
          query.replace("FACTS", "facts") + ";" + query.replace("FACTS", "plain") + ";\n");
    }
    List<String> rows = project().sql(script.toString());
    for (int i = 0; i < queries.size(); i++) {
      assertThat(rows.get(2 * i)).as(queries.get(i)).isEqualTo(rows.get(2 * i + 1));
    }
    assertThat(rows.stream().distinct()).hasSizeGreaterThan(queries.size() / 4);
  }

  @Test
  void keysOnTheDaysThatOctober1582SkippedFindTheirRows() {
    project()
        .sql(
            """
            CREATE TABLE old (id INT, ts TIMESTAMP) PARTITIONED BY (day DATE) STORED AS PARQUET;
            INSERT INTO old PARTITION (day) VALUES (1, '1582-10-10 01:00:00', '1582-10-10'),
              (2, '1582-10-20 01:00:00', '1582-10-20'), (4, '0001-01-01 00:00:00', '0001-01-01');
            CREATE TABLE wanted STORED AS PARQUET AS SELECT day, ts FROM old WHERE id <> 2;
            """);
    for (String condition :
        List.of(
            "day IN (SELECT day FROM wanted WHERE ts IS NOT NULL)",
            "day <= (SELECT max(day) FROM wanted)",
            "day <= date_add('1582-10-09', 1)",
            "ts <= CAST(concat('1582-10-10', ' 01:00:00') AS TIMESTAMP)",
            "NOT ts >= CAST(concat('1582-10-10', ' 02:00:00') AS TIMESTAMP)")) {
      assertThat(project().sql("SELECT sum(id) FROM old WHERE " + condition))
          .as(condition)
          .containsExactly("5");
    }
  }

  @Test
  void aBloomFilterDoesNotHideNegativeZero() {
    project()
        .sql(
            """
            CREATE TABLE zeros STORED AS PARQUET AS SELECT x, CAST(x AS FLOAT) f FROM (
              SELECT CAST(if(n % 3 = 0, '-0.0', '1') AS DOUBLE) x
              FROM (SELECT posexplode(split(space(299), ' ')) AS (n, unused)) a) b;
            CREATE TABLE zero STORED AS PARQUET AS SELECT CAST(0 AS DOUBLE) z;
            """);
    for (String rest : List.of("WHERE x = 0", "WHERE f IN (0)", "JOIN zero ON x = z")) {
      assertThat(project().sql("SELECT count(*) FROM zeros " + rest))
          .as(rest)
          .containsExactly("100");
    }
  }

  /** Arrow wrote the file: 1, NaN and 2, with the bounds 1 and 2. */
  @Test
  void boundsDoNotHideNaN() throws IOException {
    try (InputStream file = getClass().getResourceAsStream("/storage/arrow-nan.parquet")) {
      Files.copy(file, Files.createDirectory(folder.resolve("in")).resolve("a.parquet"));
    }
    project()
        .sql(
            "CREATE EXTERNAL TABLE t (x DOUBLE, s STRUCT<a:DOUBLE>) STORED AS PARQUET LOCATION 'in'");
    assertThat(project().sql("SELECT max(x) FROM t")).containsExactly("NaN");
    assertThat(project().sql("SELECT count(*) FROM t WHERE x > 5")).containsExactly("1");
    assertThat(project().sql("SELECT count(*) FROM t WHERE s.a > 5")).containsExactly("1");
  }
}

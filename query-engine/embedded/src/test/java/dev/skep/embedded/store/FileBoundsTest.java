package dev.skep.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.embedded.tableformat.ColumnBounds;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.store.Store;
import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bounds that writes record for their files. */
class FileBoundsTest {
  @TempDir Path folder;

  private List<DataFile> files(String table) {
    try (TestWarehouse warehouse =
            new TestWarehouse(folder, Store.sqlite(folder.resolve(".skep/skep.db")));
        TestWarehouse.Work work = warehouse.begin()) {
      return work.files("default." + table).values().stream().flatMap(List::stream).toList();
    }
  }

  /** Each column's NULLs, lower bound and upper bound. */
  private static Map<String, List<Object>> bounds(DataFile file) {
    Map<Integer, ColumnBounds> bounds = file.bounds();
    return file.layout().columns().stream()
        .filter(column -> bounds.containsKey(column.id()))
        .collect(
            Collectors.toMap(column -> column.name(), column -> parts(bounds.get(column.id()))));
  }

  private static List<Object> parts(ColumnBounds bounds) {
    return List.of(bounds.nulls(), bounds.lower().orElse("?"), bounds.upper().orElse("?"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "STORED AS PARQUET",
        "STORED AS ORC",
        "CLUSTERED BY (i) INTO 1 BUCKETS STORED AS ORC",
        "CLUSTERED BY (i) SORTED BY (s) INTO 1 BUCKETS STORED AS PARQUET"
      })
  void simpleTypesHaveBounds(String storage) {
    new TestProject(folder)
        .sql(
            """
        CREATE TABLE t (i int, f double, d decimal(30,2), b boolean, day date, ts timestamp,
          a array<int>, s string, n bigint) %s;
        INSERT INTO t SELECT -3, 1, -10.5, true, '0001-02-03', '2020-01-01 00:00:00', array(1), 'b', NULL
        UNION ALL SELECT 20, 2, 9, false, NULL, '2020-01-02 03:04:05.678', array(2), repeat('c', 300), NULL
        """
                .formatted(storage));
    LocalDate day = LocalDate.of(1, 2, 3);
    assertThat(bounds(files("t").get(0)))
        .isEqualTo(
            Map.of(
                "i", List.of(Nulls.NONE, -3L, 20L),
                "d", List.of(Nulls.NONE, new BigDecimal("-10.50"), new BigDecimal("9.00")),
                "b", List.of(Nulls.NONE, false, true),
                "day", List.of(Nulls.SOME, day, day),
                "ts",
                    List.of(
                        Nulls.NONE,
                        LocalDateTime.parse("2020-01-01T00:00"),
                        LocalDateTime.parse("2020-01-02T03:04:05.678")),
                "s", List.of(Nulls.NONE, "b", "c".repeat(19) + "d"),
                "n", List.of(Nulls.ALL, "?", "?")));
  }

  @Test
  void boundsSpanAllRowGroups() {
    new TestProject(folder)
        .sql(
            """
        CREATE TABLE t STORED AS PARQUET AS
        SELECT 9 - pos AS i, cast(9 - pos AS decimal(38,2)) AS d, cast(pos - 200000 AS decimal(9,1)) AS e,
          pos > 200000 AS b, cast(pos AS string) AS s, if(pos < 200000, NULL, pos) AS late
        FROM (SELECT posexplode(split(space(300000), ' '))) n""");
    Map<String, List<Object>> bounds = bounds(files("t").get(0));
    assertThat(bounds)
        .containsEntry("i", List.of(Nulls.NONE, -299_991L, 9L))
        .containsEntry(
            "d", List.of(Nulls.NONE, new BigDecimal("-299991.00"), new BigDecimal("9.00")))
        .containsEntry(
            "e", List.of(Nulls.NONE, new BigDecimal("-200000.0"), new BigDecimal("100000.0")))
        .containsEntry("b", List.of(Nulls.NONE, false, true))
        .containsEntry("s", List.of(Nulls.NONE, "0", "99999"));
    assertThat(bounds.get("late"))
        .isIn(List.of(Nulls.SOME, "?", "?"), List.of(Nulls.SOME, 200_000L, 300_000L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void shortenedStringsStillEncloseTheValues(String format) {
    Random random = new Random(7);
    int[] letters = {'a', 'z', 0x7f, 0xe9, 0xd7ff, 0xffee, 0x1f600, 0x10ffff};
    List<int[]> values =
        IntStream.range(0, 120)
            .mapToObj(
                i ->
                    random
                        .ints(
                            random.nextInt(i < 100 ? 40 : 300),
                            i / 3 % letters.length,
                            letters.length)
                        .map(n -> letters[n])
                        .toArray())
            .toList();
    String rows =
        IntStream.range(0, values.size())
            .mapToObj(
                i ->
                    "('%s', %d)"
                        .formatted(new String(values.get(i), 0, values.get(i).length), i / 3))
            .collect(Collectors.joining(","));
    new TestProject(folder)
        .sql(
            "SET mapreduce.reduce.memory.mb=64; CREATE TABLE t (s string) PARTITIONED BY (p int) STORED AS "
                + format
                + "; INSERT INTO t VALUES "
                + rows);
    List<DataFile> files = files("t");
    assertThat(files).hasSize(40);
    for (DataFile file : files) {
      int first = 3 * Integer.parseInt(file.location().replaceAll(".*/p=(\\d+)/.*", "$1"));
      ColumnBounds bounds = file.bounds().values().iterator().next();
      for (int[] value : values.subList(first, first + 3)) {
        bounds.lower().ifPresent(lower -> assertThat(compare(lower, value)).isNotPositive());
        bounds.upper().ifPresent(upper -> assertThat(compare(upper, value)).isNotNegative());
      }
    }
  }

  private static int compare(Object bound, int[] value) {
    return Arrays.compare(((String) bound).codePoints().toArray(), value);
  }

  @Test
  void boundsFollowAFileToAnotherTableAndEndWithAnEdit() throws IOException {
    TestProject project = new TestProject(folder);
    project.sql(
        """
        CREATE TABLE t (a int, b int) PARTITIONED BY (p int) STORED AS PARQUET;
        CREATE TABLE u (b int, a int) PARTITIONED BY (p int) STORED AS PARQUET;
        ALTER TABLE u CHANGE a a int FIRST;
        INSERT INTO t PARTITION (p = 1) VALUES (1, 2);
        ALTER TABLE u EXCHANGE PARTITION (p = 1) WITH TABLE t""");
    DataFile file = files("u").get(0);
    assertThat(bounds(file))
        .isEqualTo(Map.of("a", List.of(Nulls.NONE, 1L, 1L), "b", List.of(Nulls.NONE, 2L, 2L)));

    Files.write(file.localFile(), Files.readAllBytes(file.localFile()));
    assertThat(files("u").get(0).bounds()).isEmpty();
  }

  @Test
  void aWideFileHasBoundsForItsFirstColumns() {
    String columns =
        IntStream.range(0, 300).mapToObj(i -> i + " AS c" + i).collect(Collectors.joining(","));
    new TestProject(folder).sql("CREATE TABLE t STORED AS PARQUET AS SELECT " + columns);
    assertThat(bounds(files("t").get(0))).hasSize(32).containsKey("c31");
  }
}

package dev.skep.cli.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result that may be large comes by the vector, and one with a small LIMIT row by row. */
class LargeResultTest {
  private static final int ROWS = 100;
  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          ",",
          "\\t",
          "\\n",
          "\\r",
          "\"",
          "\\'",
          "\\\\",
          "§",
          "©",
          "北",
          "NULL",
          "\\001",
          "a longer text");
  private static final String COLUMNS =
      """
      n, cast(n % 128 AS tinyint) tiny, cast(n % 1e9BD AS int) / 7 ratio, cast(n / 1000BD AS decimal(18,3)) d,
      cast(n % 100 / 100BD AS decimal(2,2)) share, cast(n AS decimal(38,10)) wide, n > 0 flag, t,
      cast(t AS char(3)) c, cast(t AS binary) b, array(t, NULL) a, map(nvl(t, ''), n) m, NULL nothing,
      date_add('1970-01-01', cast(n % 700000 AS int)) dy, cast('-Infinity' AS float) f
      """;

  private static SkepProject project;

  @BeforeAll
  static void fill(@TempDir Path folder) {
    project = new SkepProject(folder);
    Random random = new Random(3);
    StringJoiner rows = new StringJoiner(", ", "INSERT INTO t VALUES (NULL, NULL), ", "");
    for (int row = 1; row < ROWS; row++) {
      String text =
          TEXTS.get(random.nextInt(TEXTS.size())) + TEXTS.get(random.nextInt(TEXTS.size()));
      rows.add("(%d, '%s')".formatted(random.nextLong() >> random.nextInt(Long.SIZE), text));
    }
    project.sql("CREATE TABLE t (n BIGINT, t STRING) STORED AS PARQUET; " + rows);
  }

  private static String print(String options, String query) {
    List<String> words = new ArrayList<>(List.of("sql", "-S", "-e", query));
    words.addAll(List.of(("--outputformat=" + options).split(" ")));
    return project.skep(words.toArray(String[]::new)).exited(0).out();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"hive", "csv2", "tsv", "dsv --delimiterForDSV=§", "json", "table", "vertical"})
  void bothPrintTheSame(String options) {
    String query = "SELECT " + COLUMNS + " FROM t";
    assertThat(print(options, query)).isEqualTo(print(options, query + " LIMIT " + ROWS));
  }

  @Test
  void onlyAValueWithTheSeparatorIsQuoted() {
    String query = "SELECT explode(array('©', '§', '\"'))";
    assertThat(print("dsv --delimiterForDSV=§", query)).isEqualTo("col\n©\n\"§\"\n\"\"\"\"\n");
    assertThat(print("dsv --delimiterForDSV=.", "SELECT explode(array(1.5BD))"))
        .isEqualTo("col\n\"1.5\"\n");
  }

  @Test
  void aTableKeepsItsWidthsAfterTheRowsThatItMeasured() {
    String query =
        "SELECT pos, if(pos < 3000, 'abcd', '北\\t') v FROM (SELECT posexplode(split(space(3000), ' '))) p";
    List<String> lines = print("table", query).lines().toList();
    assertThat(lines.subList(3, 3003))
        .isEqualTo(IntStream.range(0, 3000).mapToObj("| %-3d | abcd |"::formatted).toList());
    assertThat(lines.get(3003)).isEqualTo("| 3000 | 北\\t |");
  }
}

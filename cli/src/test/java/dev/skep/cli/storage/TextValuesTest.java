package dev.skep.cli.storage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values of random strings, taken in a text file's scan, after a Parquet scan, and by a model. */
class TextValuesTest {
  private static final String NUMBER = "[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)";
  private static final String EXPONENT = "([eE][+-]?[0-9]+)?";

  private SkepProject project;

  @BeforeEach
  void newProject(@TempDir Path folder) {
    project = new SkepProject(folder);
  }

  @Test
  void castsToNumbersFollowHivesRules() {
    List<String> parts =
        List.of(
            "0 1 5 9 49 127 128 99999999 2147483647 9223372036854775807 9223372036854775808 . . - + e2 E-3 _ x d"
                .split(" ", -1));
    Random random = new Random(4);
    List<String> texts = new ArrayList<>();
    while (texts.size() < 6000) {
      String text =
          random
              .ints(1 + random.nextInt(4), 0, parts.size())
              .mapToObj(parts::get)
              .collect(joining());
      if (!text.matches(".*[eE]-?[0-9]{3}.*")) {
        texts.add(random.nextInt(9) == 0 ? " " + text + "\t" : text);
      }
    }

    assertRows(
        texts,
        """
        CAST(s AS TINYINT), CAST(s AS INT), CAST(s AS BIGINT), CAST(s AS DECIMAL(6,2)),
        CAST(s AS DECIMAL(18,0)), CAST(s AS DECIMAL(30,4)), hash(CAST(s AS DOUBLE)), hash(CAST(s AS FLOAT))
        """,
        padded -> {
          String text = padded.strip();
          boolean floating = text.matches(NUMBER + EXPONENT + "d?");
          return List.of(
              integer(text, 8),
              integer(text, 32),
              integer(text, 64),
              decimal(text, 6, 2),
              decimal(text, 18, 0),
              decimal(text, 30, 4),
              floating ? Double.hashCode(Double.parseDouble(text)) : 0,
              floating ? Float.hashCode(Float.parseFloat(text)) : 0);
        });
  }

  private static String integer(String text, int bits) {
    BigInteger whole = text.matches(NUMBER) ? new BigDecimal(text).toBigInteger() : null;
    return whole != null && whole.bitLength() < bits ? whole.toString() : "NULL";
  }

  private static String decimal(String text, int precision, int scale) {
    BigDecimal value =
        text.matches(NUMBER + EXPONENT)
            ? new BigDecimal(text).setScale(scale, RoundingMode.HALF_UP)
            : null;
    return value != null && value.precision() <= precision ? value.toPlainString() : "NULL";
  }

  @Test
  void jsonPathsShareAParseAndKeepTheirRows() {
    Map<String, List<Object>> answers =
        Map.of(
            "{\"a\":1,\"b\":\"a text of some length\"}", List.of(1, "a text of some length"),
            "{\"b\":\"\\u5317\",\"a\":1.50}", List.of(1.5, "北"),
            "{\"a\":1,\"a\":{\"c\": 2}}", List.of("{\"c\":2}", "NULL"),
            "{\"a\":\"x\\u001fy\",\"b\":\"\\u001e\"}", List.of("x\u001fy", "\u001e"),
            "{\"a\":\"\"}", List.of("", "NULL"),
            "{\"a\":1,", List.of("NULL", "NULL"),
            "\\N", List.of("NULL", "NULL"));
    List<String> documents = answers.keySet().stream().sorted().toList();

    assertRows(
        new Random(5).ints(5000, 0, documents.size()).mapToObj(documents::get).toList(),
        "get_json_object(s, '$.a'), get_json_object(s, '$.b')",
        answers::get);
  }

  private void assertRows(List<String> texts, String values, Function<String, List<Object>> model) {
    project.write("in", String.join("\n", texts));
    project.sql(
        """
        CREATE TABLE lines (s STRING); LOAD DATA LOCAL INPATH 'in' INTO TABLE lines;
        CREATE TABLE stored_rows STORED AS PARQUET AS SELECT s FROM lines
        """);
    List<String> expected =
        texts.stream()
            .map(text -> model.apply(text).stream().map(String::valueOf).collect(joining("\t")))
            .toList();

    assertThat(project.sql("SELECT " + values + " FROM lines")).isEqualTo(expected);
    assertThat(project.sql("SELECT " + values + " FROM stored_rows")).isEqualTo(expected);
  }
}

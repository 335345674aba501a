package dev.skep.placeholder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.period.Grain;
import dev.skep.period.Partitioning;
import dev.skep.period.Period;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlaceholdersTest {
  private final Secrets secrets =
      new Secrets(Map.of("TOKEN", "it's-secret", "N", "7"), Path.of("."));

  private String sql(String text, String value) {
    Period period = Partitioning.of(Grain.DAY, ZoneOffset.UTC).period("2021-03-31");
    return new Placeholders(secrets, Optional.of(period), Map.of("p", () -> value), Set.of())
        .hiveQl(SqlText.ofFile(text, "q.sql"))
        .text();
  }

  @Test
  void shiftsAndFormatsThePeriod() {
    assertThat(
            sql(
                "'${dt}' '${dt-6d}' ${dt-1M:yyyyMM} '${dt+1h:yyyy-MM-dd''HH}' t_${dt:yyyyMMdd}",
                ""))
        .isEqualTo("'2021-03-31' '2021-03-25' 202102 '2021-03-31\\'01' t_20210331");
  }

  @Test
  void aValueStaysText() {
    assertThat(sql("-- it's ${nothing}\nSELECT '${p}', ${hivevar:x}", "'; ${dt}"))
        .isEqualTo("-- it's ${nothing}\nSELECT '\\'\\073 \\044\\173dt}', ${hivevar:x}");
    assertThat(sql("1-${p}", "-5")).isEqualTo("1- -5");
    assertThatThrownBy(() -> sql("x = ${p}", "1 OR 1=1"))
        .hasMessageContaining("q.sql:1:5", "Put it in quotes");
    assertThatThrownBy(() -> sql("`${p}`", "a`b"))
        .hasMessageContaining("neither a name nor a number");
    assertThatThrownBy(() -> sql("dt = ${dt}", "")).hasMessageContaining("Put it in quotes");
    assertThatThrownBy(() -> sql("'\\${p}'", "'")).hasMessageContaining("backslash");
  }

  /** Whatever stands before it, a placeholder is found where the parser finds a string. */
  @Test
  void agreesWithTheParserOnStringsAndComments() {
    List<String> between =
        List.of(
            "# don't ${x}\n",
            "SET a=/data/*.csv;",
            "ADD JAR a`b.jar;",
            "-- ' ${\r",
            "/* ${ ' */",
            "\n");
    List<String> within =
        List.of(
            "-- it's\r",
            "/* \" ${x} */",
            "'\\'--',",
            "\"/*\",",
            "`a'b`,",
            "'${dt:'a'}',",
            "/*+ it's */");
    Random random = new Random(7);
    for (int round = 0; round < 500; round++) {
      StringBuilder script = new StringBuilder();
      random.ints(3, 0, between.size()).forEach(i -> script.append(between.get(i)));
      script.append("SELECT 1,");
      random.ints(3, 0, within.size()).forEach(i -> script.append(within.get(i)));
      String filled = sql(script + "'${p}'", "a b'");
      List<SqlText> statements = Scripts.split(SqlText.ofFile(filled, "q.sql"));
      assertThat(statements.get(statements.size() - 1).text())
          .startsWith("SELECT")
          .endsWith("'a b\\''");
      assertThatThrownBy(() -> sql(script + "${p}", "a b"))
          .hasMessageContaining("Put it in quotes");
    }
  }

  @Test
  void anUnknownNameIsAnErrorUnlessTheScriptSetsIt() {
    assertThatThrownBy(() -> sql("'${dtt}'", "")).hasMessageContaining("Did you mean dt?");
    assertThatThrownBy(() -> sql("'${env:UNSET}'", "")).hasMessageContaining("UNSET is not set");
    assertThatThrownBy(() -> sql("-- SET hivevar:x=1;\nSELECT '${x}'", ""))
        .hasMessageContaining("Unknown placeholder");
    assertThat(sql("SET hivevar:x=1; SELECT ${x}", "")).endsWith("${x}");
  }

  @Test
  void secretsAreMaskedAsTheyAreAndAsQuoted() {
    assertThat(secrets.mask(sql("'${env:TOKEN}', ${env:N}, 170", "") + " it's-secret"))
        .isEqualTo("'***', ***, 170 ***");
  }
}

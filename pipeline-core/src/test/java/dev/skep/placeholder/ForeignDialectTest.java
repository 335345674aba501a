package dev.skep.placeholder;

import static dev.skep.placeholder.ForeignDialect.MYSQL;
import static dev.skep.placeholder.ForeignDialect.OTHER;
import static dev.skep.placeholder.ForeignDialect.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.hiveql.SqlText;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ForeignDialectTest {
  private static String sql(ForeignDialect dialect, String text, String value) {
    Secrets none = new Secrets(Map.of(), Path.of("."));
    return new Placeholders(none, Optional.empty(), Map.of("p", () -> value), Set.of())
        .foreignSql(SqlText.ofFile(text, "q.sql"), dialect);
  }

  @Test
  void whereNothingCanBeEscapedOnlyNamesNumbersAndDatesPass() {
    Map.of(
            "\"${p}\"", MYSQL,
            "/*! '${p}' */", MYSQL,
            "$$ '${p}' $$", POSTGRESQL,
            "q'[it's]' || '${p}'", OTHER,
            "'it\\'s' || ${p}", OTHER)
        .forEach(
            (text, dialect) -> {
              assertThat(sql(dialect, text, "2021-03-01"))
                  .isEqualTo(text.replace("${p}", "2021-03-01"));
              assertThatThrownBy(() -> sql(dialect, text, "1 OR 1"))
                  .hasMessageContaining("q.sql:1");
            });
  }

  @Test
  void anUnknownDatabaseGetsNoBackslash() {
    assertThat(sql(OTHER, "'${p}'", "it's")).isEqualTo("'it''s'");
    assertThatThrownBy(() -> sql(OTHER, "'${p}'", "\\'")).hasMessageContaining("backslash");
  }

  @Test
  void aLongStringDoesNotOverflowTheStack() {
    String text = "'" + "\\\\a''".repeat(200_000) + "', '${p}'";
    assertThat(sql(MYSQL, text, "\\")).endsWith(", '\\\\'");
  }
}

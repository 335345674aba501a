package dev.skep.embedded.function.hive;

import dev.skep.embedded.expression.AggregateTemplate;
import dev.skep.embedded.expression.SqlTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries all the rows of a group to Java as one text, since DuckDB takes no aggregate in Java. A
 * value is its length in characters, a colon and its text, or a dash for NULL. A semicolon ends a
 * row. DuckDB gathers this in a fraction of the time and memory that a list of lists takes.
 */
final class GroupText {
  private GroupText() {}

  /** The aggregate of rows of VARCHAR values, which is NULL for a group without rows. */
  static AggregateTemplate gather(List<String> values) {
    StringJoiner row = new StringJoiner(", ", "string_agg(concat(", "), '')");
    for (String value : values) {
      row.add(SqlTemplate.fill("coalesce(length({0}) || ':' || {0}, '-')", value));
    }
    return AggregateTemplate.of(row.add("';'").toString());
  }

  static <T> List<T> rows(@Nullable String text, Function<List<@Nullable String>, T> reader) {
    List<T> rows = new ArrayList<>();
    List<@Nullable String> row = new ArrayList<>();
    for (int at = 0; text != null && at < text.length(); ) {
      char first = text.charAt(at);
      if (first == ';') {
        rows.add(reader.apply(row));
        row.clear();
        at++;
      } else if (first == '-') {
        row.add(null);
        at++;
      } else {
        int start = text.indexOf(':', at) + 1;
        at = text.offsetByCodePoints(start, Integer.parseInt(text, at, start - 1, 10));
        row.add(text.substring(start, at));
      }
    }
    return rows;
  }
}

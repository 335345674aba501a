package dev.skep.embedded.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How DuckDB computes an aggregate or window function, in {@link SqlTemplate}s.
 *
 * @param parts single DuckDB calls over the arguments, such as {@code sum({0})}; each gets the
 *     query's DISTINCT, ORDER BY, FILTER and OVER
 * @param finish the result, over the parts
 * @param condition over the arguments: the rows that count, if not all
 */
public record Aggregation(List<String> parts, String finish, @Nullable String condition) {
  public static Aggregation of(String... parts) {
    return new Aggregation(List.of(parts), "{0}", null);
  }

  public Aggregation then(String finish) {
    return new Aggregation(parts, finish, condition);
  }

  public Aggregation where(String condition) {
    return new Aggregation(parts, finish, condition);
  }
}

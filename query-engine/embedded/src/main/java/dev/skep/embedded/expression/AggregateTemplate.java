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
public record AggregateTemplate(List<String> parts, String finish, @Nullable String condition) {
  public static AggregateTemplate of(String... parts) {
    return new AggregateTemplate(List.of(parts), "{0}", null);
  }

  public AggregateTemplate then(String finish) {
    return new AggregateTemplate(parts, finish, condition);
  }

  public AggregateTemplate where(String condition) {
    return new AggregateTemplate(parts, finish, condition);
  }
}

package dev.skep.pipelinetest;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.TableName;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows differ from those expected, in any order.
 *
 * @param missing expected, but not there
 * @param unexpected there, but not expected
 */
public record RowDiff(
    String table,
    List<String> columns,
    int matched,
    List<List<String>> missing,
    List<List<String>> unexpected) {
  /** Sums of doubles depend on the order of their terms in the last digits. */
  private static final MathContext DOUBLE_DIGITS = new MathContext(12);

  static RowDiff of(
      TableName table,
      List<Column> columns,
      List<List<@Nullable String>> expected,
      List<List<@Nullable String>> actual) {
    List<List<String>> unexpected = new ArrayList<>();
    actual.forEach(row -> unexpected.add(shown(row, columns)));
    List<List<String>> missing = new ArrayList<>();
    for (List<@Nullable String> values : expected) {
      List<String> row = shown(values, columns);
      if (!unexpected.remove(row)) {
        missing.add(row);
      }
    }
    unexpected.sort(Comparator.comparing(List::toString));
    List<String> names = columns.stream().map(Column::name).toList();
    return new RowDiff(
        table.toString(), names, expected.size() - missing.size(), missing, unexpected);
  }

  private static List<String> shown(List<@Nullable String> row, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> shown(row.get(i), columns.get(i).type()))
        .toList();
  }

  private static String shown(@Nullable String value, HiveType type) {
    return value != null && type.isFloating() && Double.isFinite(Double.parseDouble(value))
        ? new BigDecimal(value).round(DOUBLE_DIGITS).stripTrailingZeros().toPlainString()
        : shown(value);
  }

  /** Quotes text that could be misread, such as a trailing space or the word NULL. */
  public static String shown(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    boolean padded = !value.equals(value.strip());
    boolean misleads = padded || value.isEmpty() || value.equals("NULL") || value.startsWith("\"");
    return misleads ? '"' + value + '"' : value;
  }

  boolean differs() {
    return !missing.isEmpty() || !unexpected.isEmpty();
  }
}

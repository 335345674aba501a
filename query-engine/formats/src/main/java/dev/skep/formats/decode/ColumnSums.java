package dev.skep.formats.decode;

import dev.skep.formats.decode.Sample.Row;
import dev.skep.formats.value.Amount;
import dev.skep.formats.value.ValueKind;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sums of the columns of some rows, to tell whether another row is their total. */
final class ColumnSums {
  /**
   * How a row's numbers compare with the sums.
   *
   * @param equal how many of them equal their column's sum
   * @param addends the most numbers other than zero that one of those sums has
   * @param digits the significant digits of the equal ones, which measure how unlikely chance is
   */
  record Match(int numbers, int equal, long addends, int digits) {}

  private static final double NOISE = 1e-11;

  /** How far a sum of rounded numbers may be from their rounded sum, as a part of it. */
  private static final double MOST_ROUNDING = 5e-3;

  private static final class Sum {
    double withPoint;
    double withComma;
    double first;
    double largest;
    boolean signed;
    long addends;
  }

  private final Sum[] sums;

  ColumnSums(int width) {
    sums = Stream.generate(Sum::new).limit(width).toArray(Sum[]::new);
  }

  void add(int column, Amount amount) {
    Sum sum = sums[column];
    if (amount.value() != 0) {
      sum.withPoint += amount.withPoint();
      sum.withComma += amount.withComma();
      sum.first = sum.addends++ == 0 ? amount.value() : sum.first;
      sum.largest = Math.max(sum.largest, Math.abs(amount.value()));
      sum.signed |= amount.value() < 0;
    }
  }

  /**
   * @param rounded whether the numbers may have been rounded after they were added up
   */
  Match match(Row row, boolean rounded) {
    int numbers = 0;
    int equal = 0;
    long addends = 0;
    int digits = 0;
    for (int i = 0; i < sums.length; i++) {
      Amount amount = amount(row, i);
      Sum sum = sums[i];
      if (amount == null || (amount.value() == 0 && sum.addends == 0)) {
        continue;
      }
      numbers++;
      double slack =
          rounded && sum.addends > 1 ? (sum.addends + 1) * Math.pow(10, -amount.places()) / 2 : 0;
      if (isNear(sum.withPoint, amount.withPoint(), slack, sum)
          || isNear(sum.withComma, amount.withComma(), slack, sum)) {
        equal++;
        addends = Math.max(addends, sum.addends);
        // 1.25, 2.50, 3.75 is a series.
        boolean series = sum.addends == 2 && isNear(3 * sum.first, amount.value(), 0, sum);
        digits +=
            series
                ? 0
                : row.cells().get(i).replaceAll("\\D", "").replaceAll("^0+|0+$", "").length();
      }
    }
    return new Match(numbers, equal, addends, digits);
  }

  private static boolean isNear(double sum, double total, double slack, Sum column) {
    double size = Math.abs(total);
    return Math.abs(sum - total)
        <= Math.max(NOISE * Math.max(size, column.largest), Math.min(slack, size * MOST_ROUNDING));
  }

  /** Whether a number of the row is already too small to be the sum of these rows and more. */
  boolean outgrow(Row row) {
    for (int i = 0; i < sums.length; i++) {
      Amount amount = amount(row, i);
      Sum sum = sums[i];
      if (amount != null) {
        double size =
            Math.abs(
                Double.isNaN(amount.withComma())
                    ? amount.value()
                    : Math.max(amount.value(), amount.withComma()));
        double reached = Double.isNaN(sum.withPoint) ? sum.withComma : sum.withPoint;
        if (sum.signed ? size < sum.largest : size < reached * (1 - NOISE)) {
          return true;
        }
      }
    }
    return false;
  }

  private static @Nullable Amount amount(Row row, int column) {
    return row.kind(column) == ValueKind.NUMBER
        ? Amount.of(row.cells().get(column)).orElse(null)
        : null;
  }
}

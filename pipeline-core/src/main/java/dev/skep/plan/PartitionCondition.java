package dev.skep.plan;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.tree.Expression;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Judges, from a filter's text alone, whether a scan may read a partition. It says no only where
 * comparisons with constants prove it, so it needs no catalog and no engine.
 */
public final class PartitionCondition {
  static final Predicate<PartitionSpec> ANY = spec -> true;

  private final Predicate<String> ownsQualifier;

  private PartitionCondition(Predicate<String> ownsQualifier) {
    this.ownsQualifier = ownsQualifier;
  }

  /**
   * The test for one scan. A spec may lack columns, which then may have any value.
   *
   * @param ownsQualifier whether a column with this qualifier, or with "" for none, is the scan's
   */
  public static Predicate<PartitionSpec> of(Expression filter, Predicate<String> ownsQualifier) {
    return new PartitionCondition(ownsQualifier).test(filter);
  }

  private Predicate<PartitionSpec> test(Expression filter) {
    if (filter instanceof Expression.And and) {
      return all(and.operands().stream().map(this::test).toList());
    } else if (filter instanceof Expression.Or or) {
      return any(or.operands().stream().map(this::test).toList());
    } else if (filter instanceof Expression.Between between) {
      return compare(between.value(), ">=", between.low())
          .and(compare(between.value(), "<=", between.high()));
    } else if (filter instanceof Expression.InList in) {
      return any(in.list().stream().map(item -> compare(in.value(), "=", item)).toList());
    } else if (filter instanceof Expression.Binary binary) {
      String operator = binary.operator();
      String mirrored = operator.replace('<', '?').replace('>', '<').replace('?', '>');
      return compare(binary.left(), operator, binary.right())
          .and(operator.equals("like") ? ANY : compare(binary.right(), mirrored, binary.left()));
    }
    return ANY;
  }

  private static Predicate<PartitionSpec> all(List<Predicate<PartitionSpec>> tests) {
    return spec -> tests.stream().allMatch(test -> test.test(spec));
  }

  private static Predicate<PartitionSpec> any(List<Predicate<PartitionSpec>> tests) {
    return spec -> tests.stream().anyMatch(test -> test.test(spec));
  }

  private Predicate<PartitionSpec> compare(Expression subject, String operator, Expression bound) {
    Optional<String> column = column(subject);
    Optional<String> constant = constant(bound);
    if (column.isEmpty() || constant.isEmpty()) {
      return ANY;
    }
    Predicate<String> admits = admits(operator, constant.get());
    return spec -> {
      String value = spec.values().get(column.get());
      return value == null || admits.test(value);
    };
  }

  private static Predicate<String> admits(String operator, String constant) {
    if (operator.equals("like")) {
      String prefix = constant.split("[%_\\\\]", 2)[0];
      return value -> value.startsWith(prefix);
    }
    IntPredicate holds =
        switch (operator) {
          case "=" -> order -> order == 0;
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          case ">" -> order -> order > 0;
          case ">=" -> order -> order >= 0;
          default -> order -> true;
        };
    return value -> !sameShape(value, constant) || holds.test(value.compareTo(constant));
  }

  /**
   * Texts with digits in the same places sort alike as strings, numbers and dates. For others it
   * would depend on the column's type, unless the value just goes on, as an hour does after its
   * day.
   */
  private static boolean sameShape(String value, String constant) {
    int length = constant.length();
    if (value.length() < length || (value.length() > length && value.charAt(length) != '-')) {
      return value.chars().noneMatch(Character::isDigit);
    }
    for (int i = 0; i < length; i++) {
      if (Character.isDigit(value.charAt(i)) != Character.isDigit(constant.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private Optional<String> column(Expression expression) {
    if (expression instanceof Expression.Name name && ownsQualifier.test("")) {
      return Optional.of(name.name());
    }
    if (expression instanceof Expression.Dereference field
        && field.base() instanceof Expression.Name table
        && ownsQualifier.test(table.name())) {
      return Optional.of(field.field());
    }
    return Optional.empty();
  }

  private static Optional<String> constant(Expression expression) {
    if (expression instanceof Expression.StringLiteral string) {
      return Optional.of(string.value());
    } else if (expression instanceof Expression.NumberLiteral number) {
      return Optional.of(number.digits()).filter(digits -> digits.matches("\\d{1,18}"));
    } else if (expression instanceof Expression.TypedLiteral typed) {
      return Optional.of(typed.text()).filter(text -> text.matches("\\d{4}-\\d\\d-\\d\\d"));
    } else if (expression instanceof Expression.Call call
        && call.arguments().size() == 2
        && (call.name().equals("date_add") || call.name().equals("date_sub"))) {
      return shiftedDate(call);
    }
    return Optional.empty();
  }

  private static Optional<String> shiftedDate(Expression.Call call) {
    Expression days = call.arguments().get(1);
    int sign = call.name().equals("date_add") ? 1 : -1;
    if (days instanceof Expression.Unary unary && unary.operator().equals("-")) {
      days = unary.operand();
      sign = -sign;
    }
    try {
      LocalDate date = LocalDate.parse(constant(call.arguments().get(0)).orElse(""));
      return Optional.of(
          date.plusDays(sign * (long) Integer.parseInt(constant(days).orElse(""))).toString());
    } catch (DateTimeException | NumberFormatException e) {
      return Optional.empty();
    }
  }
}

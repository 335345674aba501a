package dev.skep.hiveql.pruning;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Node;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Decides from a filter's syntax alone whether a scan may read a partition. It rules one out only
 * if comparisons with constants prove that for every column type, so it needs no catalog or engine.
 *
 * @param admits a spec may lack columns, which then may have any value
 * @param admitsOnward whether it admits a spec, or one with greater values of the same shape
 */
public record PartitionCondition(
    Predicate<PartitionSpec> admits, Predicate<PartitionSpec> admitsOnward) {
  public static final PartitionCondition ANY = new PartitionCondition(spec -> true, spec -> true);

  /**
   * The test for one scan.
   *
   * @param owns whether a column with this qualifier, or with "" for none, is the scan's
   */
  public static PartitionCondition of(Expression filter, Predicate<String> owns) {
    if (filter instanceof Expression.And and) {
      return all(and.operands().stream().map(part -> of(part, owns)).toList());
    } else if (filter instanceof Expression.Or or) {
      return any(or.operands().stream().map(part -> of(part, owns)).toList());
    } else if (filter instanceof Expression.Between between) {
      Optional<String> column = column(between.value(), owns);
      return all(
          List.of(compare(column, ">=", between.low()), compare(column, "<=", between.high())));
    } else if (filter instanceof Expression.InList in) {
      return any(
          in.list().stream().map(item -> compare(column(in.value(), owns), "=", item)).toList());
    } else if (filter instanceof Expression.Binary binary) {
      String operator = binary.operator();
      String mirrored = operator.replace('<', '?').replace('>', '<').replace('?', '>');
      return all(
          List.of(
              compare(column(binary.left(), owns), operator, binary.right()),
              operator.equals("like")
                  ? ANY
                  : compare(column(binary.right(), owns), mirrored, binary.left())));
    }
    return ANY;
  }

  /** The condition of a filter's HiveQL, as engines report it for a scan. Empty admits anything. */
  public static PartitionCondition parse(Optional<String> filter) {
    return filter
        .map(text -> SqlText.generated(text, Position.startOf("the ledger")))
        .map(text -> of(new SqlParser().expression(text), String::isEmpty))
        .orElse(ANY);
  }

  public static PartitionCondition all(List<PartitionCondition> parts) {
    return new PartitionCondition(
        spec -> parts.stream().allMatch(part -> part.admits.test(spec)),
        spec -> parts.stream().allMatch(part -> part.admitsOnward.test(spec)));
  }

  public static PartitionCondition any(List<PartitionCondition> parts) {
    return new PartitionCondition(
        spec -> parts.stream().anyMatch(part -> part.admits.test(spec)),
        spec -> parts.stream().anyMatch(part -> part.admitsOnward.test(spec)));
  }

  private static PartitionCondition compare(
      Optional<String> column, String operator, Expression bound) {
    Optional<String> constant = constant(bound);
    if (column.isEmpty() || constant.isEmpty()) {
      return ANY;
    }
    Predicate<String> admits = admits(operator, constant.get());
    Predicate<String> onward =
        switch (operator) {
          case "=", "<", "<=" -> admits("<=", constant.get());
          case "like" -> admits.or(value -> value.compareTo(likePrefix(constant.get())) < 0);
          default -> value -> true;
        };
    return new PartitionCondition(on(column.get(), admits), on(column.get(), onward));
  }

  private static Predicate<PartitionSpec> on(String column, Predicate<String> test) {
    return spec -> {
      String value = spec.values().get(column);
      return value == null || test.test(value);
    };
  }

  /** The text with which every match of a LIKE pattern starts. */
  public static String likePrefix(String pattern) {
    return pattern.split("[%_\\\\]", 2)[0];
  }

  private static Predicate<String> admits(String operator, String constant) {
    if (operator.equals("like")) {
      String prefix = likePrefix(constant);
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
   * Whether two texts compare the same as strings, numbers and dates. They do if their digits are
   * in the same positions, or if the value continues the constant, as an hour does its day.
   */
  private static boolean sameShape(String value, String constant) {
    int length = constant.length();
    if (constant.startsWith("-")) {
      // As numbers -5 comes before -3, and as texts after it.
      return false;
    }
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

  /** The column that an expression names, if the column belongs to the scan. */
  public static Optional<String> column(Node expression, Predicate<String> owns) {
    if (expression instanceof Expression.Name name && owns.test("")) {
      return Optional.of(name.name());
    }
    if (expression instanceof Expression.Dereference field
        && field.base() instanceof Expression.Name table
        && owns.test(table.name())) {
      return Optional.of(field.field());
    }
    return Optional.empty();
  }

  static Optional<String> constant(Expression expression) {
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

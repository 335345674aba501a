package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.grammar.HiveQlParser;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Hive's variables, which are replaced by their raw text, inside strings too. */
public final class Variables {
  /** Hive's own default for how often a value may name another variable. */
  private static final int MAX_ROUNDS = 40;

  private static final int MAX_GROWTH = 64 << 20;

  private static final Pattern YEAR_AND_MONTH = Pattern.compile("(19|20)\\d\\d[-/](0[1-9]|1[0-2])");

  private Variables() {}

  /**
   * The value of what stands between the braces: {@code hivevar:x} or a bare {@code x}, {@code
   * hiveconf:x}, {@code system:x} or {@code env:x}.
   */
  public static Function<String, @Nullable String> lookup(
      Map<String, String> hivevars, Function<String, @Nullable String> settings) {
    return reference -> {
      int colon = reference.indexOf(':');
      String name = reference.substring(colon + 1);
      return switch (reference.substring(0, colon + 1)) {
        case "hivevar:" -> hivevars.get(name);
        case "hiveconf:" -> settings.apply(name);
        case "system:" -> name.isEmpty() ? null : System.getProperty(name);
        case "env:" -> System.getenv(name);
        default -> hivevars.get(reference);
      };
    };
  }

  /** As in Hive, a variable without a value stays as it is written. */
  public static SqlText substitute(SqlText statement, Function<String, @Nullable String> values) {
    SqlText current = statement;
    for (int round = 0; round <= MAX_ROUNDS; round++) {
      SqlText next = substituteOnce(current, values, (long) statement.text().length() + MAX_GROWTH);
      if (next == null) {
        return current;
      }
      current = next;
    }
    throw new HiveQlException(
        Code.LIMIT_EXCEEDED,
        statement.positionOf(statement.text().indexOf("${")),
        "Variables name other variables more than "
            + MAX_ROUNDS
            + " deep. Look for one that names itself.");
  }

  /**
   * Checks for variables without a value. Hive leaves one in its string, where it matches nothing
   * or is stored as text. That gets a warning, or an error in a statement that changes data. An
   * unquoted date from a variable is always an error.
   */
  public static void checkUnset(SqlText text, Statement statement, Consumer<String> warnings) {
    if (statement instanceof Statement.SetValue) {
      return;
    }
    refuseUnquotedDates(text, statement);
    boolean changesData =
        statement instanceof Insert
            || statement instanceof RowChange
            || statement instanceof Statement.Load
            || statement instanceof AlterTable
            || statement instanceof Statement.Truncate
            || statement instanceof Statement.CreateView
            || statement instanceof CreateTable;
    if (changesData) {
      refuseUnset(text);
    }
    for (SqlText variable : leftInStrings(text)) {
      warnings.accept(
          "warning: %s: %s%s. It stays as it is written."
              .formatted(variable.positionOf(0), SyntaxError.UNSET_VARIABLE, variable));
    }
  }

  /**
   * As {@link #checkUnset} judges an INSERT, for a query whose rows a task exports, stores or
   * tests.
   */
  public static void checkOutput(SqlText text, Node query) {
    refuseUnquotedDates(text, query);
    refuseUnset(text);
  }

  private static void refuseUnset(SqlText text) {
    List<SqlText> left = leftInStrings(text);
    if (!left.isEmpty()) {
      SqlText variable = left.get(0);
      throw new HiveQlException(
          Code.NOT_FOUND,
          variable.positionOf(0),
          SyntaxError.UNSET_VARIABLE
              + variable
              + ". Give it one with --hivevar, --hiveconf or SET, or write \\044 for a plain $.");
    }
  }

  /** Hive computes 2021-03-01 as 2017. All parts of a variable's value have one position. */
  private static void refuseUnquotedDates(SqlText text, Node parsed) {
    if (!YEAR_AND_MONTH.matcher(text.text()).find()) {
      return;
    }
    parsed.walk(
        node -> {
          if (node instanceof Expression.Binary sum
              && sum.left() instanceof Expression.NumberLiteral year
              && sum.right() instanceof Expression.NumberLiteral month
              && year.position().equals(month.position())
              && YEAR_AND_MONTH
                  .matcher(year.digits() + sum.operator() + month.digits())
                  .matches()) {
            throw year.invalid(
                "This variable holds a date, which outside quotes is arithmetic on numbers. Put it in quotes, as '${hivevar:dt}'.");
          }
          return true;
        });
  }

  /** The variables that are still inside strings, other than those of COMMENT clauses. */
  private static List<SqlText> leftInStrings(SqlText statement) {
    List<SqlText> left = new ArrayList<>();
    if (!statement.text().contains("${")) {
      return left;
    }
    Matcher variable = Pattern.compile("\\$\\{[^}$ ]+}").matcher(statement.text());
    int previous = Token.INVALID_TYPE;
    for (Token token : Tokens.of(statement)) {
      if (token.getType() == HiveQlParser.STRING && previous != HiveQlParser.COMMENT) {
        variable.region(token.getStartIndex(), token.getStopIndex());
        while (variable.find()) {
          left.add(statement.slice(variable.start(), variable.end()));
        }
      }
      previous = token.getType();
    }
    return left;
  }

  /** Null if there was nothing to replace. */
  private static @Nullable SqlText substituteOnce(
      SqlText statement, Function<String, @Nullable String> values, long longest) {
    String text = statement.text();
    SqlText.Builder result = SqlText.builder(statement.positionOf(0));
    long length = text.length();
    int copied = 0;
    for (int start = text.indexOf("${"); start >= 0; start = text.indexOf("${", start + 2)) {
      int end = start + 2;
      while (end < text.length() && "}$ ".indexOf(text.charAt(end)) < 0) {
        end++;
      }
      String value =
          text.startsWith("}", end) ? values.apply(text.substring(start + 2, end)) : null;
      if (value != null) {
        length += value.length();
        if (length > longest) {
          throw new HiveQlException(
              Code.LIMIT_EXCEEDED,
              statement.positionOf(start),
              "Variables add more than "
                  + (MAX_GROWTH >> 20)
                  + " MB to this statement. Look for one that names itself.");
        }
        result
            .append(statement.slice(copied, start))
            .append(SqlText.generated(value, statement.positionOf(start)));
        copied = end + 1;
      }
    }
    return copied == 0 ? null : result.append(statement.slice(copied, text.length())).build();
  }
}

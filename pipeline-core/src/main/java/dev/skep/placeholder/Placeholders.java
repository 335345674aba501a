package dev.skep.placeholder;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.SqlText;
import dev.skep.period.Period;
import dev.skep.yaml.DefinitionException;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Template;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${...}}: the period, parameters and secrets. A value is never expanded again. */
public final class Placeholders {
  private static final Pattern PERIOD =
      Pattern.compile("dt(?: *([+-]) *(\\d{1,5})([hdwMy]))?(?::(.+))?");
  private static final Pattern HIVE_VARIABLE = Pattern.compile("(hivevar|hiveconf|system):.*");
  private static final Pattern PLAIN =
      Pattern.compile("[\\p{L}\\d_]++(\\.[\\p{L}\\d_]++)*+|-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final Pattern SET_VARIABLE = Pattern.compile("(?i)\\bset\\s+hivevar:([^\\s=]+)");

  private final Secrets secrets;
  private final Optional<Period> period;
  private final Map<String, Supplier<String>> parameters;
  private final Set<String> hiveVariables;

  /** For settings, which know only secrets. */
  public Placeholders(Secrets secrets) {
    this(secrets, Optional.empty(), Map.of(), Set.of());
  }

  /**
   * For one period.
   *
   * @param parameters each is evaluated only if it is used
   * @param hiveVariables bare names that HiveQL leaves for Hive's own substitution
   */
  public Placeholders(
      Secrets secrets,
      Optional<Period> period,
      Map<String, Supplier<String>> parameters,
      Set<String> hiveVariables) {
    this.secrets = secrets;
    this.period = period;
    this.parameters = parameters;
    this.hiveVariables = hiveVariables;
  }

  /** Whether the text refers to the period in any form. */
  public static boolean mentionsPeriod(String text) {
    return Pattern.compile("\\$\\{dt[-+:} ]").matcher(text).find();
  }

  /** Whether a value is a name or a number, and so safe in SQL without quotes. */
  public static boolean isPlain(String value) {
    return PLAIN.matcher(value).matches();
  }

  public String text(Template template) {
    SqlText source = template.source();
    String text = source.text();
    StringBuilder filled = new StringBuilder();
    int from = 0;
    for (int at = text.indexOf("${"); at >= 0; at = text.indexOf("${", from)) {
      int end = end(source, at);
      filled.append(text, from, at).append(value(name(text, at, end), source.positionOf(at)));
      from = end;
    }
    return filled.append(text, from, text.length()).toString();
  }

  public SqlText hiveQl(SqlText source) {
    Set<String> variables = new HashSet<>(hiveVariables);
    SET_VARIABLE.matcher(source.text()).results().forEach(set -> variables.add(set.group(1)));
    variables.removeAll(parameters.keySet());
    variables.remove("dt");
    return sql(
        source,
        SqlScanner.hive(source.text()),
        Quoting::escape,
        name -> variables.contains(name) || HIVE_VARIABLE.matcher(name).matches());
  }

  public String foreignSql(SqlText source, UnaryOperator<String> escape) {
    // Escaping is the only evidence of whether a backslash is special in this dialect.
    SqlScanner scanner = SqlScanner.foreign(source.text(), !escape.apply("\\").equals("\\"));
    return sql(source, scanner, escape, name -> false).text();
  }

  private SqlText sql(
      SqlText source, SqlScanner scanner, UnaryOperator<String> escape, Predicate<String> foreign) {
    String text = source.text();
    SqlText.Builder filled = SqlText.builder(source.positionOf(0));
    int from = 0;
    for (int at = text.indexOf("${"); at >= 0; at = text.indexOf("${", at + 2)) {
      SqlScanner.Place place = scanner.placeOf(at);
      if (place == SqlScanner.Place.COMMENT || at < from) {
        continue;
      }
      int end = end(source, at);
      String name = name(text, at, end);
      if (foreign.test(name)) {
        continue;
      }
      Position position = source.positionOf(at);
      String value = value(name, position);
      String written =
          switch (place) {
            case STRING -> escape.apply(value);
            case AFTER_BACKSLASH ->
                throw new DefinitionException(
                    position,
                    "A backslash before a placeholder would escape its value. Double it.");
            default -> plain(value, name, position);
          };
      filled.append(source.slice(from, at)).append(SqlText.generated(written, position));
      scanner.skipTo(end);
      from = end;
    }
    return from == 0 ? source : filled.append(source.slice(from, text.length())).build();
  }

  private String plain(String value, String name, Position position) {
    if (!isPlain(value)) {
      throw new DefinitionException(
          position,
          "${%s} is '%s', which is neither a name nor a number. Put it in quotes: '${%s}'."
              .formatted(name, secrets.mask(value), name));
    }
    // After a minus, a negative number would start a comment.
    return value.startsWith("-") ? " " + value : value;
  }

  private static int end(SqlText source, int start) {
    int close = source.text().indexOf('}', start);
    if (close < 0) {
      throw new DefinitionException(source.positionOf(start), "This placeholder lacks its }.");
    }
    return close + 1;
  }

  private static String name(String text, int start, int end) {
    return text.substring(start + 2, end - 1);
  }

  private String value(String name, Position position) {
    Supplier<String> parameter = parameters.get(name);
    if (parameter != null) {
      return parameter.get();
    }
    Matcher form = PERIOD.matcher(name);
    if (period.isPresent() && form.matches()) {
      try {
        return shifted(period.get(), form);
      } catch (InvalidValueException e) {
        throw new DefinitionException(position, String.valueOf(e.getMessage()));
      }
    }
    return secrets
        .resolve(name, position)
        .orElseThrow(
            () ->
                new DefinitionException(
                    position, "Unknown placeholder ${" + name + "}." + mend(name)));
  }

  private static String shifted(Period period, Matcher form) {
    Optional<String> format = Optional.ofNullable(form.group(4));
    if (form.group(1) == null) {
      return period.shifted(0, ChronoUnit.DAYS, format);
    }
    ChronoUnit unit =
        switch (form.group(3)) {
          case "h" -> ChronoUnit.HOURS;
          case "d" -> ChronoUnit.DAYS;
          case "w" -> ChronoUnit.WEEKS;
          case "M" -> ChronoUnit.MONTHS;
          default -> ChronoUnit.YEARS;
        };
    return period.shifted(Integer.parseInt(form.group(1) + form.group(2)), unit, format);
  }

  private String mend(String name) {
    if (period.isEmpty()) {
      return " Only ${env:NAME} and ${file:PATH} work here.";
    }
    if (name.startsWith("dt-") || name.startsWith("dt+")) {
      return " Shift dt by a number and one of h, d, w, M or y, as ${dt-6d}.";
    }
    Set<String> known = new HashSet<>(parameters.keySet());
    known.add("dt");
    String hint = Spelling.didYouMean(name, known);
    return hint.isEmpty() ? " Declare it under params." : hint;
  }
}

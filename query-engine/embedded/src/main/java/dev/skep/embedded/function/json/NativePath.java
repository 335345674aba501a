package dev.skep.embedded.function.json;

import dev.skep.embedded.function.json.JsonPath.Step;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A path that DuckDB can follow, and the documents on which its answer might not be Hive's. Those
 * are told by RE2 patterns over the raw text, which may match too much but never too little.
 *
 * @param syntax the path as DuckDB spells it
 */
record NativePath(String syntax, Set<String> doubts) {
  /** What DuckDB reads though it is not JSON, and what is plainly neither object nor array. */
  static final String NOT_JSON =
      ",\\s*[}\\]]|[:,\\[]\\s*-?(?i:nan|inf)|^\\s*(?:[^{\\[\\s]|$)|[^}\\]\\s]\\s*$";

  /** A fraction that Java may print with an exponent. */
  private static final String ODD_FRACTION = "-?(?:\\d{8,}\\.|0\\.000|[\\d.]+[eE])";

  private static final String ANY_ODD_FRACTION = ".*[:,\\[]\\s*" + ODD_FRACTION;

  /** Members of one object, with objects followed two levels down and deeper ones guessed at. */
  private static final String SAME_OBJECT =
      members("\\{" + members("\\{" + members("\\{.*") + "\\}") + "\\}");

  private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\w\\-: ]+");

  private static String members(String nested) {
    return "(?:[^{}\"]|\"(?:[^\"\\\\]|\\\\.)*\"|" + nested + ")*";
  }

  static Optional<NativePath> of(JsonPath path) {
    if (path.steps().isEmpty()) {
      return Optional.empty();
    }
    StringBuilder syntax = new StringBuilder("$");
    Set<String> doubts = new LinkedHashSet<>();
    String start = "^\\s*";
    for (int i = 0; i < path.steps().size(); i++) {
      Step step = path.steps().get(i);
      if (step.key().isPresent()) {
        String key = step.key().get();
        if (!PLAIN_KEY.matcher(key).matches()) {
          return Optional.empty();
        }
        if (i > 0) {
          // Hive looks for a key in each element of an array.
          doubts.add(
              start
                  + (path.steps().get(i - 1).subscripts().isEmpty()
                      ? "\\["
                      : "\\[(?:.*,)?\\s*\\["));
        }
        syntax.append(".\"").append(key).append('"');
        start = "\"" + key + "\"\\s*:\\s*";
        // Of two members with one name, Hive takes the last and DuckDB the first.
        doubts.add(start + SAME_OBJECT + start);
      } else if (step.subscripts().isEmpty()) {
        return Optional.empty();
      }
      if (step.subscripts().contains(JsonPath.EVERY)) {
        return Optional.empty();
      }
      step.subscripts().forEach(subscript -> syntax.append('[').append(subscript).append(']'));
    }
    doubts.add(
        start
            + "(?:"
            + ODD_FRACTION
            + "|\\[\\s*"
            + ODD_FRACTION
            + "|[{\\[]"
            + ANY_ODD_FRACTION
            + ")");
    return Optional.of(new NativePath(syntax.toString(), doubts));
  }
}

package dev.skep.embedded.function.regex;

import static dev.skep.embedded.resolution.Parameter.INT;
import static dev.skep.embedded.resolution.Parameter.PRINTABLE;
import static dev.skep.embedded.resolution.Parameter.STRING;
import static dev.skep.embedded.resolution.Parameter.TEXT;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.expression.MapSql;
import dev.skep.embedded.expression.SqlTemplate;
import dev.skep.embedded.function.callback.ValueText;
import dev.skep.embedded.function.regex.Re2Pattern.Hazard;
import dev.skep.embedded.resolution.CallSite;
import dev.skep.embedded.resolution.FunctionFamily;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hive's regular expression functions, which use Java's syntax. A constant pattern is translated
 * for DuckDB's engine, RE2, if both engines give the same answer. Other patterns, and the rare
 * texts on which the engines differ, run in {@link JavaRegex}.
 */
public final class RegexFunctions extends FunctionFamily {
  private static final HiveType STRINGS = new ArrayType(Primitive.STRING);

  /** The highest group number that DuckDB's regexp_extract accepts. */
  private static final int MAX_GROUP = 9;

  private static final Pattern REPLACEMENT_PIECE =
      Pattern.compile("(?s)\\$(\\d)(?!\\d)|\\\\(.)|[^$\\\\]");

  /** Matches a pattern in which ^ comes only first and $ only last. */
  private static final Pattern ANCHORED_AT_ENDS = Pattern.compile("\\^?[^^$]*\\$?");

  @Override
  protected void declare() {
    scalar(
            "rlike regexp",
            "s _FUNC_ pattern - whether a Java regular expression matches anywhere in s")
        .by(RegexFunctions::matches);
    scalar(
            "regexp_extract",
            "_FUNC_(s, pattern[, group]) - a group of the first match, by default group 1")
        .sql(Primitive.STRING, RegexFunctions::extract, STRING, STRING)
        .sql(Primitive.STRING, RegexFunctions::extract, STRING, STRING, INT);
    scalar(
            "regexp_replace",
            "_FUNC_(s, pattern, replacement) - s with each match replaced; $1 names a group")
        .sql(Primitive.STRING, RegexFunctions::replace, STRING, STRING, STRING);
    scalar(
            "split",
            "_FUNC_(s, pattern) - the parts of s around the matches of a regular expression")
        .sql(STRINGS, RegexFunctions::split, PRINTABLE, PRINTABLE);
    scalar(
            "str_to_map",
            "_FUNC_(s[, between_pairs[, within_pair]]) - a map from text such as a:1,b:2")
        .by(RegexFunctions::toMap);
  }

  private static @Nullable Expr matches(CallSite call) {
    // Hive 1 also matched numbers and dates.
    List<Expr> arguments = call.match(call.session().version().major() < 2 ? STRING : TEXT, TEXT);
    if (arguments == null) {
      return null;
    }
    JavaRegex regex = new JavaRegex(call.executor());
    Supplier<String> java =
        () -> "CAST(" + call.inJava(regex::matches, "{0}", "{1}") + " AS BOOLEAN)";
    String template =
        pattern(call, 1)
            .filter(pattern -> !pattern.syntax().isEmpty())
            .map(pattern -> guarded(pattern, test(pattern), java))
            .orElseGet(java);
    return call.sql(Primitive.BOOLEAN, template, arguments);
  }

  private static String test(Re2Pattern pattern) {
    // DuckDB's optimizer wrongly rewrites a^ as a suffix test and $a as a prefix test. It leaves
    // a pattern alone that is wrapped in a group.
    return pattern.anchored() && !ANCHORED_AT_ENDS.matcher(pattern.syntax()).matches()
        ? "regexp_matches({0}, " + DuckDbSql.string("(" + pattern.syntax() + ")") + ")"
        : either(pattern, "contains", "regexp_matches");
  }

  /** Calls the faster {@code ofLiteral} if the pattern is plain text, else {@code ofPattern}. */
  private static String either(Re2Pattern pattern, String ofLiteral, String ofPattern) {
    return (pattern.literal().isPresent() ? ofLiteral : ofPattern)
        + "({0}, "
        + DuckDbSql.string(pattern.literal().orElse(pattern.syntax()))
        + ")";
  }

  private static String extract(CallSite call) {
    boolean named = call.size() == 3;
    long group = named ? call.constantInteger(2).orElse(-1L) : 1;
    JavaRegex regex = new JavaRegex(call.executor());
    Supplier<String> java = () -> call.inJava(regex::extract, "{0}", "{1}", named ? "{2}" : "1");
    return pattern(call, 1)
        .filter(pattern -> group >= 0 && group <= Math.min(pattern.groups(), MAX_GROUP))
        .map(pattern -> extraction(pattern, (int) group, java))
        .orElseGet(java);
  }

  /** A group that took no part in the match is NULL in Hive and empty in DuckDB. */
  private static String extraction(Re2Pattern pattern, int group, Supplier<String> java) {
    String found = "regexp_extract({0}, " + DuckDbSql.string(pattern.syntax()) + ", " + group + ")";
    String inDuckDb =
        pattern.optionalGroups().contains(group)
            ? "CASE WHEN NOT %s THEN '' ELSE coalesce(nullif(%s, ''), %s) END"
                .formatted(test(pattern), found, java.get())
            : found;
    return guarded(pattern, inDuckDb, java);
  }

  private static String replace(CallSite call) {
    Supplier<String> java =
        () -> call.inJava(new JavaRegex(call.executor())::replace, "{0}", "{1}", "{2}");
    Re2Pattern pattern = pattern(call, 1).orElse(null);
    if (pattern == null || (pattern.matchesEmpty() && !pattern.once())) {
      return java.get();
    }
    return call.constantText(2)
        .flatMap(replacement -> replacing(pattern, replacement))
        .map(sql -> guarded(pattern, sql, java))
        .orElseGet(java);
  }

  private static Optional<String> replacing(Re2Pattern pattern, String replacement) {
    StringBuilder rewrite = new StringBuilder();
    Matcher piece = REPLACEMENT_PIECE.matcher(replacement);
    for (int at = 0; at < replacement.length(); at = piece.end()) {
      if (!piece.region(at, replacement.length()).lookingAt()) {
        return Optional.empty();
      } else if (piece.group(1) == null) {
        rewrite.append(
            Objects.requireNonNullElse(piece.group(2), piece.group()).replace("\\", "\\\\"));
      } else if (Integer.parseInt(piece.group(1)) <= pattern.groups()) {
        rewrite.append('\\').append(piece.group(1));
      } else {
        return Optional.empty();
      }
    }
    String text = DuckDbSql.string(rewrite.toString());
    if (pattern.literal().isPresent() && !text.contains("\\")) {
      return Optional.of(
          "replace({0}, " + DuckDbSql.string(pattern.literal().get()) + ", " + text + ")");
    }
    String regex = DuckDbSql.string(pattern.syntax());
    return Optional.of(
        "regexp_replace({0}, %s, %s%s)".formatted(regex, text, pattern.once() ? "" : ", 'g'"));
  }

  private static String split(CallSite call) {
    JavaRegex regex = new JavaRegex(call.executor());
    Supplier<String> java =
        () -> ValueText.decodeSql(call.inJava(regex::split, "{0}", "{1}"), STRINGS);
    // DuckDB looks for each separator in the remaining text alone, so an anchor would match in
    // the wrong places.
    return pattern(call, 1)
        .filter(pattern -> !pattern.matchesEmpty() && !pattern.anchored())
        .map(
            pattern ->
                guarded(pattern, either(pattern, "string_split", "string_split_regex"), java))
        .orElseGet(java);
  }

  private static @Nullable Expr toMap(CallSite call) {
    if (call.size() < 1 || call.size() > 3 || !call.allAre(TEXT)) {
      return null;
    }
    Optional<String> within =
        call.size() < 3 ? Optional.of(":") : pattern(call, 2).flatMap(Re2Pattern::literal);
    if (within.isEmpty() || (call.size() > 1 && call.constantText(1).orElse("").isEmpty())) {
      return null;
    }
    MapType type = new MapType(Primitive.STRING, Primitive.STRING);
    Optional<String> between =
        call.size() < 2 ? Optional.of(",") : pattern(call, 1).flatMap(Re2Pattern::literal);
    if (between.isPresent() && !between.get().isEmpty() && !within.get().isEmpty()) {
      String template = PairsReader.template(call, between.get(), within.get());
      return call.sql(type, template, call.allAs(Primitive.STRING));
    }
    Expr pairs =
        call.call("split", call.argument(0), call.size() > 1 ? call.argument(1) : Constant.of(","));
    // Unlike split, str_to_map drops trailing empty pairs, and gives an empty map for NULL.
    String entries =
        """
        list_transform(CASE WHEN len({0}) = 1 OR {0}[-1] <> '' THEN {0} \
        ELSE coalesce(list_slice({0}, 1, list_max(list_transform({0}, lambda p$, i$: if(p$ = '', 0, i$)))), []) END, \
        lambda p$: struct_pack(key := split_part(p$, %1$s, 1), \
        value := substring(p$, nullif(instr(p$, %1$s), 0) + length(%1$s))))\
        """
            .formatted(DuckDbSql.string(within.get()));
    return call.sql(
        type, SqlTemplate.fill(MapSql.FROM_ENTRIES, entries), pairs, Constant.of(within.get()));
  }

  private static Optional<Re2Pattern> pattern(CallSite call, int index) {
    try {
      return call.constantText(index).map(Pattern::compile).flatMap(Re2Translator::translate);
    } catch (PatternSyntaxException e) {
      throw call.invalid(JavaRegex.explain(e));
    }
  }

  private static String guarded(Re2Pattern pattern, String inDuckDb, Supplier<String> inJava) {
    String hazards =
        pattern.hazards().stream()
            .map(RegexFunctions::condition)
            .collect(Collectors.joining(" OR "));
    return hazards.isEmpty()
        ? inDuckDb
        : "CASE WHEN " + hazards + " THEN " + inJava.get() + " ELSE " + inDuckDb + " END";
  }

  private static String condition(Hazard hazard) {
    return switch (hazard) {
      case FINAL_LINE_END -> anyOf("suffix", '\n', '\r', 0x85, 0x2028, 0x2029);
      case NON_ASCII -> "strlen({0}) <> length({0})";
      case ASCII_LOOKALIKE -> anyOf("contains", 0x17f, 0x212a);
    };
  }

  private static String anyOf(String test, int... characters) {
    return IntStream.of(characters)
        .mapToObj(character -> test + "({0}, chr(" + character + "))")
        .collect(Collectors.joining(" OR "));
  }
}

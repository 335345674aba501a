package dev.skep.embedded.function.datetime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Java date pattern in terms of DuckDB's strftime and strptime, where they agree with Java. */
final class DatePattern {
  private static final Pattern TOKEN =
      Pattern.compile("([a-zA-Z])\\1*+|''|'((?:[^']|'')++)'|[^a-zA-Z'\\[\\]{}#]");

  /** What each field prints as, for the years 1000 to 9999, in both of Java's formatters. */
  private static final Map<String, String> FIELDS =
      table(
          "y %Y yy %y yyyy %Y M %-m MM %m MMM %b MMMM %B d %-d dd %d D %-j DDD %j E %a EE %a EEE %a EEEE %A a %p H %-H HH %H h %-I hh %I m %-M mm %M s %-S ss %S SSS %g");

  private static final Map<String, String> DATETIME_FIELDS = table("u %Y uu %y uuuu %Y SSSSSS %f");
  private static final Map<String, String> SIMPLE_FIELDS = table("u %u");

  /** The texts that DuckDB reads for a field as Java does. */
  private static final Map<String, String> SHAPES =
      table(
          "%Y [1-9]\\d{3} %m \\d\\d %-m \\d\\d? %b [A-Z][a-z][a-z] %d \\d\\d %-d \\d\\d? %H \\d\\d %-H \\d\\d? %M [0-5]\\d %-M [0-5]?\\d %S [0-5]\\d %-S [0-5]?\\d %g \\d{3} %f \\d{6}");

  private static final Map<String, String> OFFSET_SHAPES =
      Map.of("Z", "[+-](?:0\\d|1[0-4])[0-5]\\d", "XXX", "[+-](?:0\\d|1[0-4]):[0-5]\\d");

  /** A run of one pattern letter, or else literal text. */
  private record Token(String text, boolean field) {}

  /** A strptime format, and an RE2 pattern for the texts that it is to be trusted with. */
  record Parser(String format, String shape, boolean hasOffset) {}

  private final List<Token> tokens;
  private final boolean simple;

  private DatePattern(List<Token> tokens, boolean simple) {
    this.tokens = tokens;
    this.simple = simple;
  }

  static Optional<DatePattern> of(String pattern, boolean simple) {
    List<Token> tokens = new ArrayList<>();
    Matcher token = TOKEN.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = token.end()) {
      if (!token.region(at, pattern.length()).lookingAt()) {
        return Optional.empty();
      }
      String text = token.group(2) != null ? token.group(2) : token.group();
      tokens.add(new Token(text.replace("''", "'"), token.group(1) != null));
    }
    return tokens.isEmpty() ? Optional.empty() : Optional.of(new DatePattern(tokens, simple));
  }

  Optional<String> strftime() {
    StringBuilder format = new StringBuilder();
    for (Token token : tokens) {
      String piece = piece(token);
      if (piece == null) {
        return Optional.empty();
      }
      format.append(piece);
    }
    return Optional.of(format.toString());
  }

  /** Only for a whole date and a time that leaves out no larger unit, as Java has no defaults. */
  Optional<Parser> parser() {
    StringBuilder format = new StringBuilder();
    StringBuilder shape = new StringBuilder();
    List<Character> letters = new ArrayList<>();
    boolean hasOffset = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      String piece = piece(token);
      if (!token.field() && token.text().chars().noneMatch(Character::isDigit)) {
        token
            .text()
            .codePoints()
            .forEach(c -> shape.append("\\x{").append(Integer.toHexString(c)).append('}'));
      } else if (i == tokens.size() - 1 && OFFSET_SHAPES.containsKey(token.text())) {
        piece = "%z";
        hasOffset = true;
        shape.append(OFFSET_SHAPES.get(token.text()));
      } else if (piece != null
          && SHAPES.containsKey(piece)
          && (token.text().length() > 1 || standsAlone(i))) {
        shape.append(SHAPES.get(piece));
        letters.add(token.text().replace('u', 'y').charAt(0));
      } else {
        return Optional.empty();
      }
      format.append(piece);
    }
    String order = "yMdHmsS";
    String units =
        letters.stream()
            .sorted(Comparator.comparing(order::indexOf))
            .map(String::valueOf)
            .collect(Collectors.joining());
    return order.startsWith(units) && units.length() >= (hasOffset ? 4 : 3)
        ? Optional.of(new Parser(format.toString(), shape.toString(), hasOffset))
        : Optional.empty();
  }

  /** Whether a field of varying width has no other right beside it. */
  private boolean standsAlone(int index) {
    return (index == 0 || !tokens.get(index - 1).field())
        && (index == tokens.size() - 1 || !tokens.get(index + 1).field());
  }

  private @Nullable String piece(Token token) {
    if (!token.field()) {
      return token.text().replace("%", "%%");
    }
    return FIELDS.getOrDefault(
        token.text(), (simple ? SIMPLE_FIELDS : DATETIME_FIELDS).get(token.text()));
  }

  private static Map<String, String> table(String pairs) {
    String[] words = pairs.split(" ");
    Map<String, String> table = new HashMap<>();
    for (int i = 0; i < words.length; i += 2) {
      table.put(words[i], words[i + 1]);
    }
    return table;
  }
}

package dev.skep.hiveql.parser;

import dev.skep.hiveql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into statements without parsing, so a mistake affects only one of them. */
public final class Scripts {
  /** Commands with raw arguments, where a slash and a star start a glob and not a comment. */
  private static final Set<String> COMMANDS =
      Set.of("set", "reset", "add", "list", "delete", "dfs", "source");

  /**
   * A progress message, on one line. One that redirects or pipes needs a shell, and is not this.
   */
  private static final Pattern ECHO =
      Pattern.compile("![ \\t]*echo(?:[ \\t]([^;\\r\\n>|`]*))?(?=;|\\s*\\z)");

  private Scripts() {}

  /** The statements for an engine: as {@link #splitWithEchoes}, but without {@code !echo}. */
  public static List<SqlText> split(SqlText script) {
    return splitWithEchoes(script).stream().filter(each -> echoed(each).isEmpty()).toList();
  }

  /** What the statement prints, if it is {@code !echo}. */
  public static Optional<String> echoed(SqlText statement) {
    Matcher echo = ECHO.matcher(statement.text());
    return echo.lookingAt()
        ? Optional.of(Objects.toString(echo.group(1), "").strip())
        : Optional.empty();
  }

  /** The statements, without their semicolons, the comments before them, or empty ones. */
  public static List<SqlText> splitWithEchoes(SqlText script) {
    List<SqlText> statements = new ArrayList<>();
    forEachStatement(script.text(), (start, end) -> statements.add(script.slice(start, end)));
    return statements;
  }

  /** Gives the offsets at which each statement starts and ends. */
  static void forEachStatement(String text, BiConsumer<Integer, Integer> action) {
    for (int start = skipBlank(text, 0); start < text.length(); ) {
      int end = endOfStatement(text, start);
      if (end > start) {
        action.accept(start, end);
      }
      start = skipBlank(text, end + 1);
    }
  }

  /** Whether every statement in the text has its semicolon. */
  public static boolean isComplete(String text) {
    for (int start = skipBlank(text, 0); start < text.length(); ) {
      int end = endOfStatement(text, start);
      if (end == text.length()) {
        return false;
      }
      start = skipBlank(text, end + 1);
    }
    return true;
  }

  /** The text after a command such as {@code source}, if the statement is that command. */
  public static Optional<String> argumentOf(String command, SqlText statement) {
    String text = statement.text();
    return wordAt(text, 0).equals(command)
        ? Optional.of(withoutComments(text.substring(command.length())).strip())
        : Optional.empty();
  }

  /** Skips what may stand between statements: space, a byte order mark, comments and # lines. */
  static int skipBlank(String text, int from) {
    int at = from;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
        at++;
      } else if (c == '#' || text.startsWith("--", at)) {
        at = endOfLine(text, at);
      } else if (text.startsWith("/*", at) && text.indexOf("*/", at + 2) >= 0) {
        at = text.indexOf("*/", at + 2) + 2;
      } else {
        break;
      }
    }
    return at;
  }

  /** Whether the statement at an offset has raw arguments. DELETE FROM is SQL. */
  static boolean isCommand(String text, int start) {
    String word = wordAt(text, start);
    return COMMANDS.contains(word)
        && !(word.equals("delete")
            && wordAt(text, skipBlank(text, start + word.length())).equals("from"));
  }

  /** The word that starts at an offset, in lower case. */
  static String wordAt(String text, int from) {
    int end = from;
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end)) || text.charAt(end) == '_')) {
      end++;
    }
    return text.substring(from, end).toLowerCase(Locale.ROOT);
  }

  /** A command's text without its {@code --} comments, and with {@code \;} as a semicolon. */
  static String withoutComments(String text) {
    StringBuilder kept = new StringBuilder();
    for (int at = 0; at < text.length(); ) {
      int next = endOfUnit(text, at, false);
      if (!text.startsWith("--", at)) {
        kept.append(text, at, next);
      }
      at = next;
    }
    return kept.toString().replace("\\;", ";");
  }

  private static int endOfStatement(String text, int start) {
    // Dashes and quotes in a message must not hide its semicolon.
    Matcher echo = ECHO.matcher(text).region(start, text.length());
    if (echo.lookingAt()) {
      return text.startsWith(";", echo.end()) ? echo.end() : text.length();
    }
    boolean sql = !isCommand(text, start);
    int at = start;
    while (at < text.length() && text.charAt(at) != ';') {
      at = endOfUnit(text, at, sql);
    }
    return at;
  }

  /** The end of the comment, quoted text or single character that starts at an offset. */
  static int endOfUnit(String text, int start, boolean sql) {
    char c = text.charAt(start);
    if (c == '\'' || c == '"' || (c == '`' && sql)) {
      int at = start + 1;
      while (at < text.length() && text.charAt(at) != c) {
        at += text.charAt(at) == '\\' && c != '`' ? 2 : 1;
      }
      return Math.min(at + 1, text.length());
    } else if (c == '-' && text.startsWith("--", start)) {
      return endOfLine(text, start);
    } else if (c == '/' && sql && text.startsWith("/*", start)) {
      int close = text.indexOf("*/", start + 2);
      return close < 0 ? text.length() : close + 2;
    }
    return start + (c == '\\' && text.startsWith("\\;", start) ? 2 : 1);
  }

  private static int endOfLine(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
      at++;
    }
    return at;
  }
}

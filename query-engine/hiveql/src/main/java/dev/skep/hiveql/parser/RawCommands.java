package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.tree.Statement;
import dev.skep.hiveql.tree.Statement.Resource;
import dev.skep.hiveql.tree.Statement.ResourceCommand;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SET, RESET, ADD, LIST and DELETE, whose arguments are raw text and not SQL. */
final class RawCommands {
  private static final Pattern TIME_ZONE = Pattern.compile("(?i)time\\s+zone\\s+(\\S+)");

  private RawCommands() {}

  /** Null if the text is SQL. */
  static @Nullable Statement parse(SqlText statement) {
    String text = statement.text();
    int start = Scripts.skipBlank(text, 0);
    Position position = statement.positionOf(start);
    if (text.startsWith("!", start)) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          "Commands that start with ! are not supported. Use a shell task.");
    }
    String command = Scripts.wordAt(text, start);
    if (!Scripts.isCommand(text, start)) {
      return null;
    }
    String rest = Scripts.withoutComments(text.substring(start + command.length())).strip();
    return switch (command) {
      case "set" -> set(position, rest);
      case "reset" ->
          new Statement.Reset(
              position, words(rest).stream().filter(name -> !name.equals("-d")).toList());
      case "add", "list", "delete" -> resources(position, command, words(rest));
      default -> null;
    };
  }

  private static @Nullable Statement set(Position position, String rest) {
    Matcher zone = TIME_ZONE.matcher(rest);
    if (zone.matches()) {
      return new Statement.SetValue(position, "hive.local.time.zone", unquoted(zone.group(1)));
    }
    int equals = rest.indexOf('=');
    String name = equals < 0 ? rest : rest.substring(0, equals).strip();
    if (equals < 0 && Scripts.wordAt(rest, 0).equals("role")) {
      return null;
    } else if (equals == 0 || words(name).size() > 1) {
      throw new HiveQlException(
          Code.SYNTAX, position, "Write SET name=value, and end it with a semicolon.");
    } else if (equals < 0) {
      return new Statement.ShowSettings(
          position, name.isEmpty() || name.equals("-v") ? null : name);
    }
    return new Statement.SetValue(position, name, rest.substring(equals + 1).strip());
  }

  private static Statement resources(Position position, String command, List<String> words) {
    String noun = words.isEmpty() ? "" : words.get(0).toUpperCase(Locale.ROOT);

    var action = ResourceCommand.Action.valueOf(command.toUpperCase(Locale.ROOT));
    for (Resource.Kind kind : Resource.Kind.values()) {
      if ((noun.equals(kind.name()) || noun.equals(kind.name() + "S"))
          && (words.size() > 1 || action != ResourceCommand.Action.ADD)) {
        return new ResourceCommand(
            position, action, kind, words.stream().skip(1).map(RawCommands::unquoted).toList());
      }
    }
    throw new HiveQlException(
        Code.SYNTAX, position, "Write " + action + " JAR, FILE or ARCHIVE, and then the paths.");
  }

  private static String unquoted(String path) {
    return path.matches("(['\"]).*\\1") ? path.substring(1, path.length() - 1) : path;
  }

  private static List<String> words(String text) {
    return Collections.list(new StringTokenizer(text)).stream().map(String::valueOf).toList();
  }
}

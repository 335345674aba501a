package dev.skep.cli.sql;

import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.Scripts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The settings that steer the command line. The engine holds them, and is asked only for those that
 * the user has mentioned, so an ordinary script pays nothing.
 */
final class ClientSettings {
  static final String PRINT_HEADER = "hive.cli.print.header";
  static final String IGNORE_ERRORS = "hive.cli.errors.ignore";
  static final String PARALLEL = "hive.exec.parallel";

  private static final List<String> NAMES = List.of(PRINT_HEADER, IGNORE_ERRORS, PARALLEL);

  private final SqlSession session;
  private final Set<String> mentioned = new HashSet<>();
  private final Set<String> on = new HashSet<>();

  ClientSettings(SqlSession session, Set<String> given) {
    this.session = session;
    NAMES.stream().filter(given::contains).forEach(mentioned::add);
    refresh();
  }

  static boolean mayChange(SqlText statement) {
    return Scripts.argumentOf("set", statement).isPresent()
        || Scripts.argumentOf("reset", statement).isPresent();
  }

  void changedBy(SqlText statement) {
    NAMES.stream().filter(statement.text()::contains).forEach(mentioned::add);
    refresh();
  }

  boolean isOn(String name) {
    return on.contains(name);
  }

  private void refresh() {
    on.clear();
    for (String name : mentioned) {
      if (session.valueOf(name).filter("true"::equalsIgnoreCase).isPresent()) {
        on.add(name);
      }
    }
  }
}

package dev.skep.cli;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The commands, in the order of the help. */
enum Subcommand {
  RUN("pipeline.Run"),
  BACKFILL("pipeline.Backfill"),
  REFRESH("pipeline.Refresh"),
  RESTORE("restore.Restore"),
  VALIDATE("pipeline.Validate"),
  SQL("sql.Sql"),
  STATUS("pipeline.Status"),
  LOGS("pipeline.Logs"),
  LINEAGE("lineage.Lineage"),
  DOCTOR("monitoring.Doctor"),
  TEST("test.Test"),
  INIT("install.Init"),
  SERVE("pipeline.Serve"),
  CANCEL("pipeline.Cancel"),
  PAUSE("pipeline.Pause"),
  RESUME("pipeline.Resume"),
  AIRFLOW("airflow.Airflow"),
  SCHEMA("install.Schema"),
  COMPLETION("Completion"),
  WORKER("pipeline.Worker");

  private final String type;

  Subcommand(String name) {
    type = "dev.skep.cli." + name + "Command";
  }

  /** Describing a command to picocli is slow, so only one that is called is loaded. */
  static List<Subcommand> neededFor(List<String> arguments) {
    int first = 0;
    while (first < arguments.size() && arguments.get(first).startsWith("-")) {
      first += List.of("-C", "--config").contains(arguments.get(first)) ? 2 : 1;
    }
    for (Subcommand command : values()) {
      if (first < arguments.size() && command.word().equals(arguments.get(first))) {
        return List.of(command);
      }
    }
    return Arrays.stream(values())
        .filter(c -> Skep.class.getResource("/" + c.type.replace('.', '/') + ".class") != null)
        .toList();
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  Object create(Workspace workspace) {
    try {
      return Class.forName(type).getConstructor(Workspace.class).newInstance(workspace);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}

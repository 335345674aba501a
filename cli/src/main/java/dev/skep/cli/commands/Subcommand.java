package dev.skep.cli.commands;

import dev.skep.cli.Workspace;
import dev.skep.cli.airflow.AirflowCommand;
import dev.skep.cli.control.CancelCommand;
import dev.skep.cli.control.ScheduleSwitch;
import dev.skep.cli.control.SkipCommand;
import dev.skep.cli.diff.DiffCommand;
import dev.skep.cli.install.InitCommand;
import dev.skep.cli.install.SchemaCommand;
import dev.skep.cli.lineage.LineageCommand;
import dev.skep.cli.monitoring.DoctorCommand;
import dev.skep.cli.restore.RestoreCommand;
import dev.skep.cli.run.BackfillCommand;
import dev.skep.cli.run.RefreshCommand;
import dev.skep.cli.run.RunCommand;
import dev.skep.cli.run.ServeCommand;
import dev.skep.cli.run.ValidateCommand;
import dev.skep.cli.run.WorkerCommand;
import dev.skep.cli.sql.SqlCommand;
import dev.skep.cli.status.LogsCommand;
import dev.skep.cli.status.StatusCommand;
import dev.skep.cli.test.TestCommand;
import java.util.List;
import java.util.Locale;

/** The commands, in the order of the help. */
enum Subcommand {
  RUN,
  BACKFILL,
  REFRESH,
  RESTORE,
  VALIDATE,
  DIFF,
  SQL,
  STATUS,
  LOGS,
  LINEAGE,
  DOCTOR,
  TEST,
  INIT,
  SERVE,
  CANCEL,
  SKIP,
  PAUSE,
  RESUME,
  AIRFLOW,
  SCHEMA,
  COMPLETION,
  WORKER;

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
    return List.of(values());
  }

  boolean parsesHiveQl() {
    return List.of(RUN, BACKFILL, REFRESH, VALIDATE, DIFF, SQL, LINEAGE, TEST, WORKER)
        .contains(this);
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  Object create(Workspace workspace) {
    return switch (this) {
      case RUN -> new RunCommand(workspace);
      case BACKFILL -> new BackfillCommand(workspace);
      case REFRESH -> new RefreshCommand(workspace);
      case RESTORE -> new RestoreCommand(workspace);
      case VALIDATE -> new ValidateCommand(workspace);
      case DIFF -> new DiffCommand(workspace);
      case SQL -> new SqlCommand(workspace);
      case STATUS -> new StatusCommand(workspace);
      case LOGS -> new LogsCommand(workspace);
      case LINEAGE -> new LineageCommand(workspace);
      case DOCTOR -> new DoctorCommand(workspace);
      case TEST -> new TestCommand(workspace);
      case INIT -> new InitCommand(workspace);
      case SERVE -> new ServeCommand(workspace);
      case CANCEL -> new CancelCommand(workspace);
      case SKIP -> new SkipCommand(workspace);
      case PAUSE -> new ScheduleSwitch.Pause(workspace);
      case RESUME -> new ScheduleSwitch.Resume(workspace);
      case AIRFLOW -> new AirflowCommand(workspace);
      case SCHEMA -> new SchemaCommand(workspace);
      case COMPLETION -> new BuiltInCommands.Completion(workspace);
      case WORKER -> new WorkerCommand(workspace);
    };
  }
}

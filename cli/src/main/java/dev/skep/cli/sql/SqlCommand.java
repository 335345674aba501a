package dev.skep.cli.sql;

import dev.skep.cli.ExitStatus;
import dev.skep.cli.Workspace;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.SessionOptions;
import dev.skep.project.Project;
import dev.skep.session.ScriptRunner;
import dev.skep.session.SqlSession;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code skep sql}: the {@code hive} command line. */
@Command(
    name = "sql",
    sortOptions = false,
    description = "Run HiveQL, as the hive command does. With neither -e nor -f, open a shell.")
public final class SqlCommand implements Callable<Integer> {
  private final Workspace workspace;

  @Mixin private ScriptOptions script = new ScriptOptions();

  @Option(
      names = {"-S", "--silent"},
      description = "Print only rows and failures.")
  private boolean silent;

  @Option(names = "-v", description = "Print each statement before it runs.")
  private boolean echo;

  @Option(names = "--force", description = "Go on after a statement fails.")
  private boolean force;

  @Option(
      names = "--outputformat",
      paramLabel = "FORMAT",
      description =
          "hive, table, vertical, csv2, tsv2, dsv, csv, tsv or json. Default: table on a terminal, else hive.")
  private Layout.@Nullable Format format;

  @Option(
      names = "--showHeader",
      arity = "0..1",
      paramLabel = "BOOLEAN",
      description = "Whether to print column names.")
  private @Nullable Boolean header;

  @Option(
      names = "--delimiterForDSV",
      paramLabel = "CHAR",
      description = "The separator of dsv. Default: |.")
  private char delimiter = '|';

  @Option(names = "--engine", paramLabel = "NAME", description = "An engine from the settings.")
  private @Nullable String engine;

  public SqlCommand(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Integer call() throws IOException {
    Project project = workspace.project();
    ScriptOptions.Loaded scripts = script.read(project);
    boolean terminal = workspace.console().terminal();
    Layout.Format usual = terminal ? Layout.Format.TABLE : Layout.Format.HIVE;
    Layout layout = new Layout(format != null ? format : usual, header, delimiter);
    ConsoleClient client =
        new ConsoleClient(workspace, new ScriptFiles(project.folder()), layout, silent, echo);
    SessionOptions options = script.sessionOptions(project, client::note);
    QueryEngine chosen = project.engine(engine == null ? project.defaultEngine() : engine);

    try (SqlSession session = new SqlSession(chosen, options)) {
      ScriptRunner runner = new ScriptRunner(session, client, force);
      if (scripts.run(runner) && !script.hasWork()) {
        if (terminal) {
          new Shell(runner, project.stateFolder().resolve("sql_history"), project.secrets())
              .run(new NameCompleter(session));
          return ExitStatus.DONE;
        }
        ScriptFiles.runStream(workspace.console().in(), runner);
      }
      return client.anyFailed() ? ExitStatus.FAILED : ExitStatus.DONE;
    }
  }
}

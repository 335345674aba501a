package dev.skep.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code skep completion}. */
@Command(description = "Print completion for bash and zsh. Use it as: source <(skep completion)")
public final class CompletionCommand implements Callable<Integer> {
  private final Workspace workspace;

  public CompletionCommand(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Integer call() {
    workspace
        .console()
        .out()
        .print(
            AutoComplete.bash(
                "skep", Skep.commandLine(workspace, Subcommand.neededFor(List.of()))));
    return ExitStatus.DONE;
  }
}

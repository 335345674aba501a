package dev.skep.cli.pipeline;

import dev.skep.cli.ExitStatus;
import dev.skep.cli.Json;
import dev.skep.cli.TextTable;
import dev.skep.cli.Workspace;
import dev.skep.hiveql.HiveQlException;
import dev.skep.ledger.Run;
import dev.skep.ledger.RunRequest;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Planner;
import dev.skep.refresh.StaleTask;
import dev.skep.refresh.Staleness;
import dev.skep.yaml.DefinitionException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code skep refresh}. */
@Command(description = "Rerun the tasks whose inputs or definition have changed since they ran.")
public final class RefreshCommand implements Callable<Integer> {
  /** A rerun may write a partition that is new, whose readers only the next look can find. */
  private static final int MAX_ROUNDS = 5;

  private record Entry(
      String pipeline, String dt, String task, String reason, Optional<String> withheld) {}

  private record Report(List<Entry> stale, RunTally result) {}

  private final Workspace workspace;
  private final Map<List<String>, Entry> found = new LinkedHashMap<>();
  private final List<Run> runs = new ArrayList<>();
  private int status = ExitStatus.DONE;

  @Parameters(
      paramLabel = "PIPELINE",
      arity = "0..*",
      description = "Names or paths. Default: all in dags/.")
  private List<String> pipelines = new ArrayList<>();

  @Option(names = "--dry-run", description = "Say what is stale and why, and run nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  public RefreshCommand(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Integer call() {
    Foreground foreground = new Foreground(workspace);
    List<Staleness.Window> windows = windows(foreground.planner());
    for (int round = 0; round < MAX_ROUNDS; round++) {
      List<StaleTask> stale =
          Staleness.find(
              workspace.project(),
              foreground.ledger(),
              foreground.planner(),
              windows,
              this::unreachable);
      list(stale);
      List<RunRequest> requests = StaleTask.requests(stale);
      if (dryRun || requests.isEmpty()) {
        break;
      }
      int outcome =
          foreground.run(
              requests,
              OptionalInt.empty(),
              new PeriodProgress(workspace, requests.size()),
              runs::addAll);
      status = Math.max(status, outcome);
      if (outcome != ExitStatus.DONE) {
        break;
      }
    }
    report();
    return status;
  }

  /** Of all pipelines, a broken one is reported and stops no other. */
  private List<Staleness.Window> windows(Planner planner) {
    List<Staleness.Window> windows = new ArrayList<>();
    for (Supplier<Pipeline> file : planner.folder().select(pipelines).values()) {
      try {
        Pipeline pipeline = file.get();
        planner.latest(pipeline);
        windows.add(Staleness.Window.all(pipeline));
      } catch (DefinitionException | HiveQlException e) {
        status = workspace.report(e);
      }
    }
    return windows;
  }

  private void unreachable(String message) {
    workspace.tell("error: " + message);
    status = Math.max(status, ExitStatus.FAILED);
  }

  private void list(List<StaleTask> stale) {
    TextTable table = new TextTable("PIPELINE", "DT", "TASK", "WHY", "NOT RERUN, BECAUSE");
    int known = found.size();
    for (StaleTask task : stale) {
      Entry entry =
          new Entry(
              task.plan().pipeline().name(),
              task.plan().period().dt(),
              task.task(),
              task.reason(),
              task.withheld());
      if (found.putIfAbsent(List.of(entry.pipeline(), entry.dt(), entry.task()), entry) == null) {
        table.row(
            entry.pipeline(),
            entry.dt(),
            entry.task(),
            entry.reason(),
            entry.withheld().orElse(""));
      }
    }
    if (!json && found.size() > known) {
      table.print(workspace.console().out());
      workspace.console().out().flush();
    }
  }

  private void report() {
    RunTally tally = RunTally.of(runs, 0);
    if (json) {
      Json.print(workspace.console(), new Report(List.copyOf(found.values()), tally));
    } else if (!runs.isEmpty()) {
      tally.print(workspace.console().out());
    } else if (found.isEmpty() && status == ExitStatus.DONE) {
      workspace.console().out().println("Nothing is stale.");
    }
    if (found.values().stream().anyMatch(entry -> entry.withheld().isPresent())) {
      workspace.tell(
          "To rerun a task that refresh leaves alone: skep run PIPELINE --dt D --task T");
    }
  }
}

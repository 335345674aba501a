package dev.skep.cli.pipeline;

import dev.skep.cli.Workspace;
import dev.skep.ledger.Attempt;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.Run;
import dev.skep.ledger.State;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows one run. A terminal also shows each running task with its time and how far it is. */
final class TaskProgress extends Narrator {
  private static final int MAX_LINES = 10;

  private final Ledger ledger;
  private final Clock clock;
  private final int tasks;
  private long runId;
  private int finished;

  TaskProgress(Workspace workspace, Ledger ledger, int tasks) {
    super(workspace);
    this.ledger = ledger;
    this.clock = workspace.project().clock();
    this.tasks = tasks;
  }

  @Override
  protected String name(String pipeline, String dt, String task) {
    return task;
  }

  @Override
  protected boolean tells(State state) {
    return state != State.RUNNING || !screen.terminal();
  }

  @Override
  public void taskChanged(
      Run run, String task, State state, String note, Optional<Attempt> attempt) {
    runId = run.id();
    finished += state.finished() ? 1 : 0;
    super.taskChanged(run, task, state, note, attempt);
  }

  @Override
  public void runFinished(Run run) {}

  @Override
  public void tick() {
    if (screen.terminal()) {
      List<String> lines = new ArrayList<>();
      for (Attempt attempt : ledger.history().runningAttempts()) {
        if (attempt.runId() == runId && lines.size() < MAX_LINES) {
          lines.add(
              "  %s  %s  %s"
                  .formatted(
                      attempt.task(),
                      RunReport.took(
                          Optional.of(attempt.startedAt()), Optional.of(clock.instant())),
                      attempt.percentDone().map(percent -> percent + "%").orElse("")));
        }
      }
      lines.add(PeriodProgress.bar(finished, tasks) + " tasks");
      screen.show(lines);
    }
  }
}

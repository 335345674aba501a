package dev.skep.attempt;

import dev.skep.engine.CommitHook;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.State;
import dev.skep.period.Period;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Planner;
import dev.skep.preview.Preview;
import dev.skep.project.Project;
import dev.skep.rerun.Takeback;
import dev.skep.task.Checkpoint;
import dev.skep.task.Footprint;
import dev.skep.task.TaskFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Runs tasks of one period on a {@link Preview}, one after another, so that each reads what those
 * before it computed. Nothing is recorded, and no task runs that acts outside the warehouse.
 */
public final class PreviewRun {
  private final Project project;
  private final Planner planner;
  private final Preview engine;
  private final Takeback takeback;
  private final List<String> notes = new ArrayList<>();
  private final List<String> doubts = new ArrayList<>();
  private final Set<String> failed = new HashSet<>();

  public PreviewRun(Project project, Planner planner, Preview engine, Takeback takeback) {
    this.project = project;
    this.planner = planner;
    this.engine = engine;
    this.takeback = takeback;
  }

  /** Whether a preview runs the task. Commands, waits and exports write no table. */
  public static boolean runs(PlannedTask task) {
    Footprint footprint = task.footprint();
    return footprint.nature() != Footprint.Nature.OPAQUE
        && !task.waitsOnly()
        && (!task.access().writes().stream().allMatch(Access.Write::isOutside)
            || task.definition().type().equals("sql"));
  }

  /** The tasks that were left out, and the warnings of the others. */
  public List<String> notes() {
    return notes;
  }

  /** The failures, and whatever else keeps the result from being that of a real run. */
  public List<String> doubts() {
    return doubts;
  }

  public void run(PlannedTask task) {
    if (!Collections.disjoint(failed, task.access().after())) {
      failed.add(task.name());
      notes.add(
          "The task %s was not run, because it follows one that failed.".formatted(task.name()));
    } else if (!runs(task)) {
      notes.add("The %s task %s was not run.".formatted(task.definition().type(), task.name()));
    } else {
      try (Execution execution = new PreviewedExecution(task)) {
        takeback
            .apply(task.name(), engine, execution::transaction)
            .ifPresent(
                why ->
                    doubts.add(
                        "The task %s met its own earlier rows: %s.".formatted(task.name(), why)));
        execution.stage();
        execution.begun().ifPresent(transaction -> transaction.commit(CommitHook.NONE));
      } catch (RuntimeException e) {
        failed.add(task.name());
        doubts.add("The task %s failed: %s".formatted(task.name(), TaskFailure.of(e).getMessage()));
      }
    }
  }

  private final class PreviewedExecution extends Execution {
    private final Ledger ledger = takeback.ledger();

    PreviewedExecution(PlannedTask task) {
      super(task, planner, () -> engine, null, project.secrets());
    }

    /** Rejects go with the transaction's other scratch files. */
    @Override
    public Path keptFolder() {
      return transaction().newStagingFolder();
    }

    @Override
    public void warn(String text) {
      notes.add(task() + ": " + text);
    }

    @Override
    public Optional<Checkpoint> checkpoint() {
      return takeback.checkpoint(task());
    }

    @Override
    boolean isSkippedPeriod(String pipeline, Period period) {
      return ledger
          .history()
          .period(pipeline, period.key())
          .filter(known -> known.state() == State.SKIPPED)
          .isPresent();
    }
  }
}

package dev.skep.attempt;

import dev.skep.auto.EngineChoice;
import dev.skep.engine.Activity;
import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import dev.skep.ledger.Attempts;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.Attempt;
import dev.skep.ledger.entry.Figure;
import dev.skep.ledger.entry.PeriodRecord;
import dev.skep.ledger.entry.Run;
import dev.skep.ledger.entry.State;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.period.Period;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Planner;
import dev.skep.project.Project;
import dev.skep.rerun.Rerun;
import dev.skep.task.Checkpoint;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs recorded attempts, in a command's process or in a worker. */
public final class AttemptRunner implements AutoCloseable {
  /** Receives what a person watching should see at once. Secrets are masked. */
  public interface Observer {
    Observer NONE = (attempt, text) -> {};

    void warning(Attempt attempt, String text);

    default void waiting(Attempt attempt, String what) {}

    /** A task keeps running although it was cancelled. Only ending its process can stop it. */
    default void stuck(Attempt attempt, String why) {
      warning(attempt, why + " It has not stopped yet.");
    }

    default void thrown(Throwable cause) {}
  }

  private final Project project;
  private final Ledger ledger;
  private final Planner planner;
  private final Observer observer;
  private final Watchdog watchdog;

  public AttemptRunner(Project project, Ledger ledger, Planner planner, Observer observer) {
    this.project = project;
    this.ledger = ledger;
    this.planner = planner;
    this.observer = observer;
    this.watchdog = new Watchdog(ledger.attempts());
  }

  /**
   * Runs an attempt that the ledger records as running, and records its outcome. The task has
   * stopped when this returns. It throws only if the ledger cannot be written.
   */
  public void run(Attempt attempt, Run run, Supplier<Plan> plan, Cancellation cancellation) {
    try (AttemptLog log =
        new AttemptLog(ledger.logs().log(attempt), project.secrets(), project.clock())) {
      new RunningAttempt(attempt, run, cancellation, log, Optional.empty()).run(plan);
    }
  }

  @Override
  public void close() {
    watchdog.close();
  }

  private final class RunningAttempt {
    private Attempt attempt;
    private Optional<EngineChoice> choice;
    private final Run run;
    private final Cancellation cancellation;
    private final AttemptLog log;
    private final AttemptRecorder recorder = new AttemptRecorder(project.secrets());
    private Optional<Activity> activity = Optional.empty();
    private String awaited = "";
    private Supplier<Optional<Checkpoint>> lastCheckpoint = Optional::empty;
    private volatile Optional<Checkpoint> savedCheckpoint = Optional.empty();

    /** The task of another period whose missing result makes this attempt fail, if any. */
    private volatile Optional<TaskPeriod> cause = Optional.empty();

    /** Whether something may have left the transaction, so that the task must not start over. */
    private boolean published;

    RunningAttempt(
        Attempt attempt,
        Run run,
        Cancellation cancellation,
        AttemptLog log,
        Optional<EngineChoice> choice) {
      this.choice = choice;
      this.attempt = attempt;
      this.run = run;
      this.cancellation = cancellation;
      this.log = log;
    }

    void run(Supplier<Plan> planned) {
      try {
        Plan plan = planned.get();
        PlannedTask task = plan.task(attempt.task());
        if (project.auto(task.engine()).isPresent()) {
          choice = choice.or(() -> EngineChoice.of(project, task));
          choice.ifPresent(side -> attempt = ledger.attempts().setEngine(attempt, side.name()));
        }
        try (Execution execution = new RecordedExecution(task)) {
          Supplier<Transaction> begin = execution::transaction;
          Rerun rerun =
              new Rerun(project, ledger, planner, run, plan, attempt, begin, execution::warn);
          lastCheckpoint = rerun::checkpoint;
          try {
            stage(task, execution, rerun);
            choice
                .filter(side -> side.name().equals(Project.EMBEDDED_ENGINE))
                .ifPresent(side -> log.add(side.explanation()));
            commit(execution, rerun);
          } catch (Rerun.Overtaken e) {
            conflict(String.valueOf(e.getMessage()));
          } catch (RuntimeException e) {
            cause = rerun.cause().or(() -> cause);
            throw e;
          }
        }
      } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError e) {
        if (!published
            && cancellation.reason().isEmpty()
            && choice.isPresent()
            && choice.get().handOver(e)) {
          log.add("Nothing was published. " + choice.get().explanation());
          new RunningAttempt(attempt, run, cancellation, log, choice).run(planned);
        } else {
          fail(e);
        }
      }
    }

    private void stage(PlannedTask task, Execution execution, Rerun rerun) {
      if (rerun.isSuperseded()) {
        log.add("Nothing to do: later periods have replaced all that it writes.");
        return;
      }
      Consumer<String> stuck = why -> observer.stuck(attempt, why);
      TaskContext.Registration watched =
          watchdog.guard(attempt.id(), task, execution, cancellation, stuck);
      try (watched) {
        rerun.prepare(project.clock().instant());
        choice.filter(side -> rerun.needsHistory()).ifPresent(EngineChoice::keepEmbeddedForRerun);
        List<Activity.Read> reads;
        try {
          execution.runTask();
          reads = execution.begun().map(begun -> begun.activity().reads()).orElse(List.of());
          rerun.checkInputs(reads);
          execution.runChecks();
        } finally {
          activity = execution.begun().map(Transaction::activity);
        }
        rerun.settle(execution.begun(), reads);
        if (execution.publishesOutside()) {
          requireStillRunning();
          published = true;
          execution.publishOutside();
        }
      }
    }

    /**
     * Checks for a cancel or a lost lease just before publishing outside the warehouse, which the
     * commit cannot guard.
     */
    private void requireStillRunning() {
      refuseIfCancelled();
      Optional<State> state = ledger.history().attempt(attempt.id()).map(Attempt::state);
      if (!state.equals(Optional.of(State.RUNNING))) {
        throw lost();
      }
    }

    private void refuseIfCancelled() {
      if (ledger.attempts().cancelRequested(attempt)) {
        throw Cancellation.Reason.cancelled().failure();
      }
    }

    private void commit(Execution execution, Rerun rerun) {
      if (execution.begun().isEmpty()) {
        ledger.atomically(() -> succeed(rerun));
        return;
      }
      List<Activity.Write> staged = activity.map(Activity::writes).orElse(List.of());
      CommitHook recordSuccess =
          (store, committed) -> {
            activity = Optional.of(committed.plus(rerun.unchangedAmong(staged)));
            refuseIfCancelled();
            succeed(rerun);
          };
      CommitOutcome outcome = execution.transaction().commit(recordSuccess);
      if (outcome instanceof CommitOutcome.Conflict conflict) {
        conflict(conflict.reason());
      } else if (outcome instanceof CommitOutcome.Unknown unknown) {
        // Success is recorded in the commit itself, so this changes nothing if the commit was made.
        throw TaskFailure.platform(unknown.reason(), null);
      }
    }

    private void conflict(String reason) {
      log.add("Conflict: " + reason);
      end(State.CONFLICT, Optional.empty(), reason);
    }

    private boolean succeed(Rerun rerun) {
      rerun.record(recorder.detail(activity), savedCheckpoint);
      if (!end(
          State.SUCCEEDED, Optional.empty(), choice.map(EngineChoice::explanation).orElse(""))) {
        throw lost();
      }
      return true;
    }

    private static TaskFailure lost() {
      return TaskFailure.platform("The attempt lost its lease, so it published nothing.", null);
    }

    private void fail(Throwable thrown) {
      Cancellation.Reason stop = cancellation.reason().orElse(null);
      TaskFailure failure = stop != null ? stop.failure() : TaskFailure.of(thrown);
      State own = failure.kind() == TaskFailure.Kind.CANCELLED ? State.CANCELLED : State.FAILED;
      State state = stop != null ? stop.state() : own;
      String waiting =
          stop == null || awaited.isEmpty() ? "" : " It was waiting for " + awaited + ".";
      String message = failure.getMessage() + waiting;
      log.add(message);
      observer.thrown(thrown);
      boolean failed = state == State.FAILED;
      ledger.atomically(
          () -> {
            boolean ended =
                end(state, failed ? Optional.of(failure.kind()) : Optional.empty(), message);
            if (ended && failed) {
              ledger.runs().noteGap(run, attempt.task(), state, cause);
            }
            return ended;
          });
    }

    private boolean end(State state, Optional<TaskFailure.Kind> failure, String message) {
      Map<Figure, Long> figures = recorder.figures(activity);
      if (state != State.SUCCEEDED) {
        figures.keySet().removeAll(List.of(Figure.BYTES_WRITTEN, Figure.FILES_WRITTEN));
      }
      String masked = project.secrets().mask(message);

      Attempts.Ending ending =
          new Attempts.Ending(state, failure, masked, figures, recorder.detail(activity));
      return ledger.attempts().finish(attempt, ending);
    }

    /** The task's context, which writes to the attempt's log and answers from the ledger. */
    private final class RecordedExecution extends Execution {
      RecordedExecution(PlannedTask task) {
        super(
            task,
            planner,
            () ->
                choice.map(EngineChoice::engine).orElseGet(() -> project.engine(attempt.engine())),
            ledger.logs().kept(attempt),
            new Author(Optional.of(Long.toString(run.id())), Optional.of(run.dt())),
            cancellation,
            recorder);
      }

      @Override
      public boolean forced() {
        return run.forced();
      }

      @Override
      public void log(String text) {
        log.add(text);
      }

      @Override
      public void warn(String text) {
        log.add("Warning: " + text);
        observer.warning(attempt, project.secrets().mask(text));
      }

      @Override
      void starting(SqlText text) {
        log.add(text.text().strip());
      }

      @Override
      public void waitingFor(String what) {
        if (!what.equals(awaited)) {
          awaited = what;
          log("Waiting for " + what);
          String note = project.secrets().mask(what);
          ledger.attempts().setNote(attempt, "Waiting for " + note + ".");
          observer.waiting(attempt, note);
        }
      }

      @Override
      public Optional<Checkpoint> checkpoint() {
        return lastCheckpoint.get();
      }

      @Override
      public void saveCheckpoint(Checkpoint checkpoint) {
        savedCheckpoint = Optional.of(checkpoint);
      }

      @Override
      boolean isComplete(Pipeline pipeline, Period period) {
        boolean done = ledgerOf(pipeline.name(), period).periods().isDone(pipeline, period);
        if (!done) {
          cause = Optional.of(new TaskPeriod(pipeline.name(), period.key(), ""));
        }
        return done;
      }

      /** A trial sees its base's periods until it has run them itself. */
      private Ledger ledgerOf(String pipeline, Period period) {
        return ledger
            .base()
            .filter(base -> ledger.history().period(pipeline, period.key()).isEmpty())
            .orElse(ledger);
      }

      @Override
      boolean isSkippedPeriod(String pipeline, Period period) {
        Optional<PeriodRecord> known =
            ledgerOf(pipeline, period).history().period(pipeline, period.key());
        return known.filter(record -> record.state() == State.SKIPPED).isPresent();
      }

      @Override
      public boolean runsAgain(Author author) {
        return author
            .run()
            .flatMap(id -> ledger.history().run(Long.parseLong(id)))
            .filter(other -> other.span().compareEnd(run.span()) > 0)
            .map(other -> new TaskPeriod(run.pipeline(), other.periodKey(), attempt.task()))
            .filter(ledger.runs()::isPending)
            .isPresent();
      }
    }
  }
}

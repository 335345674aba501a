package dev.skep.ledger;

import dev.skep.ledger.entry.Attempt;
import dev.skep.ledger.entry.AttemptDetail;
import dev.skep.ledger.entry.Event;
import dev.skep.ledger.entry.Figure;
import dev.skep.ledger.entry.LedgerSql;
import dev.skep.ledger.entry.Run;
import dev.skep.ledger.entry.State;
import dev.skep.pipeline.TaskOptions;
import dev.skep.plan.PlannedTask;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.ByteSize;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Records attempts. An attempt may commit only while its state is RUNNING, so changing that state,
 * after a lost lease or a dead worker, keeps the attempt from publishing.
 */
public record Attempts(LedgerSql sql, Clock clock, RunHistory history, Events events) {
  /** The pool of an attempt that takes no slot. */
  private static final String NO_POOL = "";

  /** How an attempt ended. */
  public record Ending(
      State state,
      Optional<TaskFailure.Kind> failure,
      String message,
      Map<Figure, Long> figures,
      AttemptDetail detail) {
    public static Ending interrupted(String message) {
      return new Ending(State.INTERRUPTED, Optional.empty(), message, Map.of(), AttemptDetail.NONE);
    }
  }

  /** Counts the attempts that are running in a pool, in all processes. */
  public int runningIn(String pool) {
    return sql.list(row -> true, "SELECT id FROM ledger_attempt WHERE running_in = ?", pool).size();
  }

  /** Records an attempt as running. */
  public Attempt start(Run run, PlannedTask task, int number, Duration queued) {
    TaskOptions options = task.options();
    Instant now = clock.instant();
    return sql.inTransaction(
        () -> {
          long id =
              sql.insert(
                  "INSERT INTO ledger_attempt (run_id, pipeline, dt, task, task_type,"
                      + " attempt_number, engine, running_in, definition, state, started_at,"
                      + " queue_millis, timeout_millis, memory_limit_bytes, message, detail)"
                      + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'RUNNING', ?, ?, ?, ?, '', '')",
                  run.id(),
                  run.pipeline(),
                  run.dt(),
                  task.name(),
                  task.definition().type(),
                  number,
                  task.engine(),
                  task.waitsOnly() ? NO_POOL : options.poolName(),
                  task.hash(),
                  now,
                  Math.max(0, queued.toMillis()),
                  options.timeout().map(Duration::toMillis),
                  task.memory().map(ByteSize::bytes));
          State state = task.waitsOnly() ? State.WAITING : State.RUNNING;
          String update =
              "UPDATE ledger_task SET state = ?, attempts = ?, attempt_id = ?, note = ''"
                  + " WHERE run_id = ? AND task = ?";
          sql.update(update, state, number, id, run.id(), task.name());
          return history.attempt(id).orElseThrow();
        });
  }

  /** Records a timed-out attempt for a task that waited too long for another run. */
  public void recordTimedOutWait(Run run, PlannedTask task, int number, String message) {
    Optional<TaskFailure.Kind> timeout = Optional.of(TaskFailure.Kind.TIMEOUT);
    Ending ending = new Ending(State.FAILED, timeout, message, Map.of(), AttemptDetail.NONE);
    sql.inTransaction(() -> finish(start(run, task, number, Duration.ZERO), ending));
  }

  /** Records the side that an auto engine has chosen, and returns the attempt with it. */
  public Attempt setEngine(Attempt attempt, String engine) {
    sql.inUnsyncedTransaction(
        () ->
            sql.update("UPDATE ledger_attempt SET engine = ? WHERE id = ?", engine, attempt.id()));
    return history.attempt(attempt.id()).orElseThrow();
  }

  public void setProgress(long attemptId, long percent) {
    String update = "UPDATE ledger_attempt SET percent_done = ? WHERE id = ? AND state = 'RUNNING'";
    sql.update(update, percent, attemptId);
  }

  public void setNote(Attempt attempt, String note) {
    String update =
        "UPDATE ledger_task SET note = ? WHERE run_id = ? AND attempt_id = ? AND state = 'WAITING'";
    sql.update(update, note, attempt.runId(), attempt.id());
  }

  public boolean cancelRequested(Attempt attempt) {
    return sql.exists(
        "SELECT 1 FROM ledger_run WHERE id = ? AND cancel_requested = 1", attempt.runId());
  }

  /** Ends an attempt. False, with nothing recorded, if it is no longer running. */
  public boolean finish(Attempt attempt, Ending ending) {
    return sql.inTransaction(
        () -> {
          Instant now = clock.instant();
          Map<Figure, Long> figures = new EnumMap<>(Figure.class);
          figures.putAll(attempt.figures());
          figures.putAll(ending.figures());
          long millis = Duration.between(attempt.startedAt(), now).toMillis();
          figures.put(Figure.DURATION_MILLIS, Math.max(0, millis));
          StringBuilder update =
              new StringBuilder(
                  "UPDATE ledger_attempt SET running_in = NULL, percent_done = NULL, state = ?,"
                      + " failure = ?, message = ?, detail = ?, finished_at = ?");
          List<Object> values = new ArrayList<>(List.of(ending.state(), ending.failure()));
          Collections.addAll(values, ending.message(), ending.detail().encode(), now);
          figures.keySet().forEach(figure -> update.append(", ").append(figure).append(" = ?"));
          values.addAll(figures.values());
          values.add(attempt.id());
          if (sql.update(update + " WHERE id = ? AND state = 'RUNNING'", values.toArray()) == 0) {
            return false;
          }
          recordConsequences(attempt, ending);
          addToTotals(attempt, ending, figures, now);
          return true;
        });
  }

  private void recordConsequences(Attempt attempt, Ending ending) {
    if (ending.state() == State.SUCCEEDED) {
      sql.update(
          "UPDATE ledger_task SET state = 'SUCCEEDED', note = '' WHERE run_id = ? AND task = ?",
          attempt.runId(),
          attempt.task());
    } else if (failedBy(ending, TaskFailure.Kind.TIMEOUT)
        || failedBy(ending, TaskFailure.Kind.STALL)) {
      events.add(
          Event.Kind.TIMEOUT,
          attempt.pipeline(),
          attempt.dt(),
          attempt.runId(),
          Optional.of(attempt.task()),
          ending.message());
    }
  }

  private static boolean failedBy(Ending ending, TaskFailure.Kind kind) {
    return ending.failure().equals(Optional.of(kind));
  }

  private void addToTotals(Attempt attempt, Ending ending, Map<Figure, Long> figures, Instant now) {
    boolean succeeded = ending.state() == State.SUCCEEDED;
    Map<String, Object> added = new LinkedHashMap<>();
    added.put("attempts", 1);
    added.put("succeeded", succeeded);
    added.put("failed", ending.state() == State.FAILED);
    added.put("retries", attempt.number() > 1);
    added.put("timeouts", failedBy(ending, TaskFailure.Kind.TIMEOUT));
    added.put("stalls", failedBy(ending, TaskFailure.Kind.STALL));
    figures.forEach(
        (figure, value) -> {
          if (figure.additive() && (succeeded || figure != Figure.ROWS_WRITTEN)) {
            added.put(figure.toString(), value);
          }
        });
    StringBuilder update = new StringBuilder("UPDATE ledger_total SET ");
    added.forEach((column, n) -> update.append(column + " = coalesce(" + column + ", 0) + ?, "));
    update.append("last_attempt_id = ?").append(succeeded ? ", last_success_at = ?" : "");
    update.append(" WHERE pipeline = ? AND task = ? AND engine = ?");
    List<Object> key = List.of(attempt.pipeline(), attempt.task(), attempt.engine());
    List<Object> values = new ArrayList<>(added.values());
    values.addAll(succeeded ? List.of(attempt.id(), now) : List.of(attempt.id()));
    values.addAll(key);
    if (sql.update(update.toString(), values.toArray()) == 0) {
      sql.update(
          "INSERT INTO ledger_total (pipeline, task, engine) VALUES (?, ?, ?)", key.toArray());
      sql.update(update.toString(), values.toArray());
    }
  }
}

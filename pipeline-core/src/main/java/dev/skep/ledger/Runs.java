package dev.skep.ledger;

import dev.skep.period.Period;
import dev.skep.pipeline.Source;
import dev.skep.plan.Access;
import dev.skep.plan.Lines;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.plan.Variant;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Records runs and their tasks from creation to end, and what each means for its period. */
public final class Runs {
  private static final String UNFINISHED = "state IN ('QUEUED', 'WAITING', 'RUNNING', 'RETRYING')";

  /** A task of another live process that has yet to finish. */
  public record PendingTask(long runId, String task) {}

  private final Sql sql;
  private final Clock clock;
  private final History history;
  private final Events events;
  private final Schedules schedules;

  Runs(Sql sql, Clock clock, History history, Events events, Schedules schedules) {
    this.sql = sql;
    this.clock = clock;
    this.history = history;
    this.events = events;
    this.schedules = schedules;
  }

  /** Records a run as queued. One that a server holds goes on under another if that one dies. */
  public Run create(RunRequest request, Lease lease) {
    return sql.inTransaction(
        () -> {
          Plan plan = request.plan();
          Period period = plan.period();
          long id =
              sql.insert(
                  "INSERT INTO ledger_run (pipeline, period_key, dt, period_start, period_end,"
                      + " origin, variant, forced, unless_done, source, task_count, state, owner,"
                      + " adoptable, cancel_requested, has_logs, scheduled_at, created_at)"
                      + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'QUEUED', ?, ?, 0, 1, ?, ?)",
                  plan.pipeline().name(),
                  period.key(),
                  period.dt(),
                  period.startInstant(),
                  period.endInstant(),
                  request.origin(),
                  plan.variant().encode(),
                  request.forced(),
                  request.unlessDone(),
                  keep(plan.pipeline().source()),
                  plan.pipeline().tasks().size(),
                  lease.id(),
                  lease.serves(),
                  request.scheduledAt(),
                  clock.instant());
          addTasks(id, request);
          if (plan.variant().plain()) {
            openPeriod(plan.pipeline().name(), period, id);
          }
          return history.run(id).orElseThrow();
        });
  }

  private String keep(Source source) {
    String hash = Lines.hash(source.file() + "\n" + source.text());
    if (!sql.exists("SELECT 1 FROM ledger_source WHERE hash = ?", hash)) {
      sql.update(
          "INSERT INTO ledger_source (hash, pipeline, file, content) VALUES (?, ?, ?, ?)",
          hash,
          source.name(),
          source.file(),
          source.withoutPasswords().text());
    }
    return hash;
  }

  private void addTasks(long runId, RunRequest request) {
    List<Object> values = new ArrayList<>();
    StringJoiner rows = new StringJoiner(", ");
    int ordinal = 0;
    for (PlannedTask task : request.plan().tasks().values()) {
      if (request.tasks().contains(task.name())) {
        values.addAll(List.of(runId, task.name(), ordinal++, task.access().encode()));
        rows.add("(?, ?, ?, ?, 'QUEUED', 0, 0, '')");
      }
    }
    sql.update(
        "INSERT INTO ledger_task (run_id, task, ordinal, access, state, attempts, failures, note)"
            + " VALUES "
            + rows,
        values.toArray());
  }

  private void openPeriod(String pipeline, Period period, long runId) {
    if (sql.update(
            "UPDATE ledger_period SET run_id = ? WHERE pipeline = ? AND period_key = ?",
            runId,
            pipeline,
            period.key())
        == 0) {
      sql.update(
          "INSERT INTO ledger_period (pipeline, period_key, dt, state, run_id, scheduled, late)"
              + " VALUES (?, ?, ?, 'QUEUED', ?, 0, 0)",
          pipeline,
          period.key(),
          period.dt(),
          runId);
    }
  }

  public long newestId() {
    return sql.first(row -> row.number("id"), "SELECT max(id) AS id FROM ledger_run").orElse(0L);
  }

  public void markStarted(long runId) {
    sql.update(
        "UPDATE ledger_run SET state = 'RUNNING', started_at = coalesce(started_at, ?) WHERE id = ?",
        clock.instant(),
        runId);
  }

  public void setTask(long runId, String task, State state, int failures, String note) {
    sql.update(
        "UPDATE ledger_task SET state = ?, failures = ?, note = ? WHERE run_id = ? AND task = ?",
        state,
        failures,
        note,
        runId,
        task);
  }

  /** Whether another run has completed this one's period since this one was asked for. */
  public boolean superseded(Run run) {
    return run.unlessDone()
        && history
            .period(run.pipeline(), run.periodKey())
            .flatMap(PeriodRecord::completedAt)
            .filter(completed -> completed.isAfter(run.createdAt()))
            .isPresent();
  }

  /** Ends a run. Its unfinished tasks take its state. */
  public Run finish(long runId, State state) {
    return sql.inTransaction(
        () -> {
          Instant now = clock.instant();
          sql.update(
              "UPDATE ledger_task SET state = ? WHERE run_id = ? AND " + UNFINISHED, state, runId);
          if (state == State.FAILED) {
            markStarted(runId);
          }
          sql.update(
              "UPDATE ledger_run SET state = ?, finished_at = ?, owner = NULL WHERE id = ?",
              state,
              now,
              runId);
          Run run = history.run(runId).orElseThrow();
          if (run.variant().plain() && state != State.SKIPPED) {
            settlePeriod(run, now);
          }
          if (state == State.FAILED) {
            reportFailure(run);
          }
          return run;
        });
  }

  /** Ends a run that cannot go on, giving each unfinished task the reason. */
  public Run fail(long runId, String reason) {
    return sql.inTransaction(
        () -> {
          sql.update(
              "UPDATE ledger_task SET note = ? WHERE run_id = ? AND " + UNFINISHED, reason, runId);
          return finish(runId, State.FAILED);
        });
  }

  private void settlePeriod(Run run, Instant now) {
    PeriodRecord period = history.period(run.pipeline(), run.periodKey()).orElseThrow();
    if (run.startedAt().isEmpty() && period.state() != State.QUEUED) {
      return;
    }
    if (period.state() == State.FAILED
        && (run.state() == State.CANCELLED || run.state() == State.INTERRUPTED)) {
      // A retry that was cut short has mended nothing.
      return;
    }
    boolean complete = run.state() == State.SUCCEEDED && completes(run, period);
    State unfinished = period.state() == State.FAILED ? State.FAILED : State.PARTIAL;
    sql.update(
        "UPDATE ledger_period SET state = ?, completed_at = ?"
            + (complete ? ", deadline_at = NULL, late = 0" : "")
            + " WHERE pipeline = ? AND period_key = ?",
        run.state() == State.SUCCEEDED && !complete ? unfinished : run.state(),
        Optional.of(now).filter(time -> complete),
        run.pipeline(),
        run.periodKey());
    if (complete && schedules.setFailing(run.pipeline(), false)) {
      events.add(
          Event.Kind.RECOVERY,
          run.pipeline(),
          run.dt(),
          run.id(),
          Optional.empty(),
          "It has succeeded again.");
    }
  }

  /** After a run of only some tasks, the latest finished state of each of the others decides. */
  private boolean completes(Run run, PeriodRecord period) {
    long all =
        sql.first(
                row -> row.number("task_count"),
                "SELECT task_count FROM ledger_run WHERE id = ?",
                run.id())
            .orElseThrow();
    if (period.completedAt().isPresent() || history.tasks(run.id()).size() == all) {
      return true;
    }
    return history
            .grid(run.pipeline(), Variant.PLAIN, run.periodKey(), run.periodKey())
            .getOrDefault(run.periodKey(), Map.of())
            .values()
            .stream()
            .filter(task -> task.state() == State.SUCCEEDED)
            .count()
        >= all;
  }

  private void reportFailure(Run run) {
    Optional<TaskRun> cause =
        history.tasks(run.id()).stream()
            .filter(task -> task.state() == State.FAILED || task.state() == State.UPSTREAM_FAILED)
            .min(Comparator.comparing(TaskRun::state));
    events.add(
        Event.Kind.FAILURE,
        run.pipeline(),
        run.dt(),
        run.id(),
        cause.map(TaskRun::task),
        cause.map(TaskRun::note).orElse(""));
    if (run.variant().plain()) {
      schedules.setFailing(run.pipeline(), true);
    }
  }

  /** Asks a run's process to stop it. From now on it commits nothing. False if it has ended. */
  public boolean requestCancel(long runId) {
    return sql.inTransaction(
        () -> {
          Optional<Run> run = history.run(runId).filter(found -> found.finishedAt().isEmpty());
          if (run.isPresent() && run.get().owner().isEmpty()) {
            finish(runId, State.CANCELLED);
          } else if (run.isPresent()) {
            sql.update("UPDATE ledger_run SET cancel_requested = 1 WHERE id = ?", runId);
          }
          return run.isPresent();
        });
  }

  public List<Long> cancelRequests(Lease lease) {
    return sql.list(
        row -> row.number("id"),
        "SELECT id FROM ledger_run WHERE finished_at IS NULL AND owner = ? AND cancel_requested = 1",
        lease.id());
  }

  /** Gives a run up to the next server, or ends it if no server started it. */
  void abandon(Run run) {
    if (run.cancelRequested()) {
      finish(run.id(), State.CANCELLED);
    } else if (sql.update(
            "UPDATE ledger_run SET owner = NULL, state = 'QUEUED' WHERE id = ? AND adoptable = 1",
            run.id())
        == 1) {
      sql.update(
          "UPDATE ledger_task SET state = 'QUEUED' WHERE run_id = ? AND " + UNFINISHED, run.id());
    } else {
      finish(run.id(), State.INTERRUPTED);
    }
  }

  /** Takes over the runs that servers left unfinished. */
  public List<Run> adopt(Lease lease) {
    String orphaned = " WHERE finished_at IS NULL AND owner IS NULL";
    if (!sql.exists("SELECT 1 FROM ledger_run" + orphaned)) {
      return List.of();
    }
    return sql.inTransaction(
        () -> {
          List<Run> runs = sql.list(Run::read, "SELECT * FROM ledger_run" + orphaned);
          sql.update("UPDATE ledger_run SET owner = ?" + orphaned, lease.id());
          return History.sorted(runs);
        });
  }

  /** What other processes have yet to do; with {@code orphans}, also what awaits a server. */
  public List<PendingTask> pendingElsewhere(Lease lease, boolean orphans) {
    return sql.list(
        row -> new PendingTask(row.number("run_id"), row.text("task")),
        "SELECT t.run_id, t.task FROM ledger_run r JOIN ledger_task t ON t.run_id = r.id"
            + " WHERE r.finished_at IS NULL AND (r.owner <> ?"
            + (orphans ? " OR r.owner IS NULL" : "")
            + ") AND t."
            + UNFINISHED,
        lease.id());
  }

  /** What each task of a run reads and writes, as its own process planned it. */
  public Map<String, Access> access(long runId) {
    return sql
        .list(
            row -> Map.entry(row.text("task"), Access.decode(row.text("access"))),
            "SELECT task, access FROM ledger_task WHERE run_id = ?",
            runId)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}

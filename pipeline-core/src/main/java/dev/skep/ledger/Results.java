package dev.skep.ledger;

import dev.skep.ledger.entry.AttemptDetail;
import dev.skep.ledger.entry.LedgerSql;
import dev.skep.ledger.entry.Result;
import dev.skep.ledger.entry.Run;
import dev.skep.ledger.entry.TaskPeriod;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The latest {@link Result} of each task in each period. These rows never expire. */
public record Results(LedgerSql sql) {
  private static final String INSERT =
      "INSERT INTO ledger_result (pipeline, period_key, task, dt, period_start, period_end, run_id,"
          + " attempt_id, definition, last_write_seen, inputs, restore_id, undone, accepted)"
          + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', '', ?)";
  public static final String OF_TASK = " WHERE pipeline = ? AND period_key = ? AND task = ?";

  public Optional<Result> of(TaskPeriod key) {
    return sql.first(Results::read, "SELECT * FROM ledger_result" + OF_TASK, key);
  }

  /** The results in a range of periods, ordered by period. */
  public List<Result> of(String pipeline, String fromKey, String toKey) {
    String query =
        "SELECT * FROM ledger_result WHERE pipeline = ? AND period_key BETWEEN ? AND ? ORDER BY period_key";
    return sql.list(Results::read, query, pipeline, fromKey, toKey);
  }

  /** The same task's result for its newest period, if that is later than this one. */
  public Optional<Result> newestAfter(TaskPeriod key) {
    String query =
        "SELECT * FROM ledger_result WHERE pipeline = ? AND task = ? AND period_key > ? ORDER BY period_key DESC LIMIT 1";
    return sql.first(Results::read, query, key.pipeline(), key.task(), key.periodKey());
  }

  /** The ids of the restores that have undone a run's tasks and are still in effect. */
  public List<String> restoresOf(Run run) {
    String query =
        "SELECT DISTINCT restore_id FROM ledger_result WHERE pipeline = ? AND period_key = ? AND run_id = ? AND restore_id <> ''";
    return sql.list(
        row -> row.text("restore_id"), query, run.pipeline(), run.periodKey(), run.id());
  }

  /** The results of the attempts up to this one have no record of their dependencies. */
  public long lastAttemptBeforeUpgrade() {
    String query = "SELECT last_attempt_id FROM ledger_upgrade";
    return sql.first(row -> row.number("last_attempt_id"), query).orElse(0L);
  }

  /** Replaces the task's result with one that is not undone. */
  public void put(Result result) {
    sql.inTransaction(
        () -> {
          remove(result.key());
          sql.update(
              INSERT,
              result.key(),
              result.dt(),
              result.span().start(),
              result.span().end(),
              result.runId(),
              result.attemptId(),
              result.definition(),
              result.lastWriteSeen(),
              result.inputs().inputsOnly().encode(),
              result.accepted());
        });
  }

  public void remove(TaskPeriod key) {
    sql.update("DELETE FROM ledger_result" + OF_TASK, key);
  }

  public void accept(TaskPeriod key, String evidence) {
    sql.update("UPDATE ledger_result SET accepted = ?" + OF_TASK, evidence, key);
  }

  void setUndone(TaskPeriod key, Optional<Result.Undoing> undoing) {
    sql.update(
        "UPDATE ledger_result SET restore_id = ?, undone = ?" + OF_TASK,
        undoing.flatMap(Result.Undoing::restore).orElse(""),
        undoing.map(Result.Undoing::reason).orElse(""),
        key);
  }

  /** For each task with a result in the period, whether the result is still in effect. */
  Map<String, Boolean> standing(String pipeline, String periodKey) {
    String query = "SELECT task, undone FROM ledger_result WHERE pipeline = ? AND period_key = ?";
    return sql.map("task", row -> row.text("undone").isEmpty(), query, pipeline, periodKey);
  }

  private static Result read(LedgerSql.Row row) {
    Optional<String> restore = Optional.of(row.text("restore_id")).filter(id -> !id.isEmpty());
    return new Result(
        TaskPeriod.read(row),
        row.text("dt"),
        row.span(),
        row.number("run_id"),
        row.number("attempt_id"),
        row.text("definition"),
        row.number("last_write_seen"),
        AttemptDetail.decode(row.text("inputs")),
        Optional.of(row.text("undone"))
            .filter(reason -> !reason.isEmpty())
            .map(reason -> new Result.Undoing(restore, reason)),
        row.text("accepted"));
  }
}

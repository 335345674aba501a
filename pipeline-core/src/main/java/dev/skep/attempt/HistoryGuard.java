package dev.skep.attempt;

import dev.skep.engine.Activity;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.Attempts;
import dev.skep.ledger.Run;
import dev.skep.period.Period;
import dev.skep.plan.Access;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.task.Footprint;
import dev.skep.yaml.DefinitionException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a run of an old period from overwriting the present, unless it is forced. */
final class HistoryGuard {
  private final Attempts attempts;
  private final Run run;
  private final Plan plan;
  private final PlannedTask task;

  HistoryGuard(Attempts attempts, Run run, Plan plan, PlannedTask task) {
    this.attempts = attempts;
    this.run = run;
    this.plan = plan;
    this.task = task;
  }

  /** Refuses what can be seen to be wrong before any work is done. */
  void beforeStart(Instant now) {
    if (task.footprint().nature() == Footprint.Nature.SNAPSHOT && !run.forced()) {
      Period latest = plan.pipeline().periodAt(now);
      if (plan.period().compareTo(latest) < 0) {
        throw refusal(
            "%s is a snapshot: its query never mentions ${dt}, so it would store today's rows under %s. It runs only for the latest period, %s. Filter by ${dt}, or pass --force."
                .formatted(task.name(), run.dt(), latest));
      }
    }
    check(Optional.empty());
  }

  /** A script's targets are known for sure only once it has run. */
  void check(Optional<Activity> activity) {
    Map<TableName, String> guarded = run.forced() ? Map.of() : wholeTables(activity);
    for (TableName table : guarded.keySet()) {
      Optional<String> later =
          attempts.laterWrite(run.pipeline(), task.name(), table, run.periodStart());
      if (later.isPresent()) {
        throw refusal(
            "%s has already written %s for %s, and the older %s would overwrite that. Pass --force to do so."
                .formatted(task.name(), guarded.get(table), later.get(), run.dt()));
      }
    }
  }

  /** For the transaction that commits. */
  void record(Optional<Activity> activity) {
    check(activity);
    wholeTables(activity).keySet().forEach(table -> attempts.noteWrite(run, task.name(), table));
  }

  /** Each with its name in a message. */
  private Map<TableName, String> wholeTables(Optional<Activity> activity) {
    Map<TableName, String> tables = new LinkedHashMap<>();
    task.footprint().replacedOutside().stream()
        .filter(place -> place.rows().values().isEmpty())
        .forEach(place -> tables.put(Access.Write.of(place).table(), place.toString()));
    task.footprint().writes().stream()
        .filter(write -> write.extent() == Footprint.Extent.WHOLE_TABLE)
        .forEach(write -> tables.put(write.table(), "the unpartitioned table " + write.table()));
    activity.map(Activity::writes).orElse(List.of()).stream()
        .filter(write -> write.partition().values().isEmpty())
        .forEach(write -> tables.put(write.table(), "the unpartitioned table " + write.table()));
    return tables;
  }

  private DefinitionException refusal(String reason) {
    return new DefinitionException(task.definition().position(), reason);
  }
}

package dev.skep.dispatch;

import dev.skep.hiveql.TableName;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.PeriodRecord;
import dev.skep.ledger.Run;
import dev.skep.ledger.RunRequest;
import dev.skep.ledger.State;
import dev.skep.ledger.TaskRun;
import dev.skep.period.Period;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Access;
import dev.skep.plan.Plan;
import dev.skep.plan.Planner;
import dev.skep.plan.Variant;
import dev.skep.project.Project;
import dev.skep.yaml.DefinitionException;
import dev.skep.yaml.InvalidValueException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Turns what a user asks for into runs. */
public final class RunRequests {
  private static final int MAX_PERIODS = 50_000;

  /**
   * A call to run one period.
   *
   * @param dt as typed; the latest period if absent
   * @param tasks only these; all if empty
   * @param resume leave out the tasks that have succeeded
   */
  public record Call(
      Optional<String> dt, List<String> tasks, boolean resume, Variant variant, boolean force) {}

  /** {@code skipped} counts the periods that had already succeeded. */
  public record Backfill(List<RunRequest> runs, int skipped) {}

  private final Project project;
  private final Planner planner;
  private final Supplier<Ledger> ledger;

  public RunRequests(Project project, Planner planner, Supplier<Ledger> ledger) {
    this.project = project;
    this.planner = planner;
    this.ledger = ledger;
  }

  /** It has no tasks if there is nothing to resume. */
  public RunRequest manual(Pipeline pipeline, Call call) {
    Period period =
        call.dt()
            .map(dt -> typed(pipeline.partitioning()::period, dt))
            .orElseGet(() -> pipeline.periodAt(project.clock().instant()));
    if (!call.force()) {
      requireBegun(pipeline, period);
    }
    Plan plan = planner.plan(pipeline, period, call.variant());
    Set<String> tasks =
        new LinkedHashSet<>(call.resume() ? unfinished(plan) : plan.tasks().keySet());
    if (!call.tasks().isEmpty()) {
      call.tasks().forEach(pipeline::task);
      tasks.retainAll(call.tasks());
    }
    return new RunRequest(plan, tasks, Run.Origin.MANUAL, call.force(), false, Optional.empty());
  }

  public Backfill backfill(
      Pipeline pipeline, String from, String to, Variant variant, boolean force) {
    Period first = typed(pipeline.partitioning()::first, from);
    Period last = typed(pipeline.partitioning()::last, to);
    List<Period> periods = first.through(last).limit(MAX_PERIODS + 1L).toList();
    if (periods.isEmpty()) {
      throw new DefinitionException(
          "The range is reversed: --from %s lies after --to %s. Swap them.".formatted(first, last));
    }
    if (periods.size() > MAX_PERIODS) {
      throw new DefinitionException(
          "A backfill may have " + MAX_PERIODS + " periods. Split the range.");
    }
    if (!force) {
      requireBegun(pipeline, last);
    }
    Map<String, PeriodRecord> known = new HashMap<>();
    ledger
        .get()
        .history()
        .periods(pipeline.name(), first.key(), last.key(), Integer.MAX_VALUE)
        .forEach(period -> known.put(period.key(), period));
    List<RunRequest> runs = new ArrayList<>();
    for (Period period : periods) {
      PeriodRecord record = known.get(period.key());
      if (force || !variant.plain() || record == null || record.completedAt().isEmpty()) {
        Plan plan = planner.plan(pipeline, period, variant);
        Set<String> tasks =
            force || (record == null && variant.plain()) ? plan.tasks().keySet() : unfinished(plan);
        if (!tasks.isEmpty()) {
          runs.add(
              new RunRequest(
                  plan,
                  tasks,
                  Run.Origin.BACKFILL,
                  force,
                  !force && variant.plain(),
                  Optional.empty()));
        }
      }
    }
    return new Backfill(runs, periods.size() - runs.size());
  }

  /** A future period would count as done, and make each real one look older than its tables. */
  private void requireBegun(Pipeline pipeline, Period period) {
    Instant now = project.clock().instant();
    if (period.startInstant().isAfter(now)) {
      throw new DefinitionException(
          "The dt %s lies in the future: the present period of %s is %s. Give that or an earlier one, or pass --force."
              .formatted(period, pipeline.name(), pipeline.partitioning().containing(now)));
    }
  }

  /**
   * The tasks that have not succeeded, and all after them. A task whose unpartitioned table they
   * read is among them if a later period has since filled that table.
   */
  private Set<String> unfinished(Plan plan) {
    String key = plan.period().key();
    String pipeline = plan.pipeline().name();
    Map<String, TaskRun> latest =
        ledger.get().history().grid(pipeline, plan.variant(), key, key).getOrDefault(key, Map.of());
    Set<String> tasks =
        plan.withDownstream(
            name ->
                Optional.ofNullable(latest.get(name))
                    .map(t -> t.state() != State.SUCCEEDED)
                    .orElse(true));
    Set<TableName> read = new HashSet<>();
    tasks.forEach(name -> plan.task(name).access().reads().forEach(scan -> read.add(scan.table())));
    Predicate<TableName> wanted = read::contains;
    return plan.withDownstream(
        name ->
            tasks.contains(name)
                || plan.task(name).access().writes().stream()
                    .map(Access.Write::table)
                    .filter(wanted)
                    .anyMatch(
                        table ->
                            ledger
                                .get()
                                .attempts()
                                .laterWrite(pipeline, name, table, plan.period().startInstant())
                                .isPresent()));
  }

  /** Reads a period from a command line or a request. */
  public static Period typed(Function<String, Period> read, String text) {
    try {
      return read.apply(text);
    } catch (InvalidValueException e) {
      throw new DefinitionException(String.valueOf(e.getMessage()));
    }
  }
}

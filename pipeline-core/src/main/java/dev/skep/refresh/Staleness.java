package dev.skep.refresh;

import dev.skep.engine.Activity;
import dev.skep.engine.EngineException;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.hiveql.HiveQlException;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.RunHistory;
import dev.skep.ledger.entry.Gap;
import dev.skep.ledger.entry.PeriodRecord;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.Result;
import dev.skep.ledger.entry.Run;
import dev.skep.ledger.entry.State;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Access;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Planner;
import dev.skep.project.Project;
import dev.skep.rerun.CurrentPipelines;
import dev.skep.rerun.PartitionHistory;
import dev.skep.rerun.Replays;
import dev.skep.rerun.TableStates;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the tasks whose result would now be different, and says which can be rerun. */
public final class Staleness {
  /** The periods of a pipeline from one key to another. */
  public record Window(Pipeline pipeline, String fromKey, String toKey) {
    public static Window all(Pipeline pipeline) {
      return new Window(pipeline, "", RunHistory.LAST_KEY);
    }
  }

  private record Reader(ExaminedTask examined, RecordedWrite of) {}

  private final Ledger ledger;
  private final CurrentPipelines definitions;
  private final Replays replays;
  private final SourceChanges sources;
  private final PartitionChanges partitions;
  private final Consumer<String> warnings;
  private final Map<TaskPeriod, ExaminedTask> examined = new LinkedHashMap<>();
  private final Map<TaskPeriod, List<Reader>> readers = new HashMap<>();

  /** For each writer, those whose versions hold its rows too, as a later append's does. */
  private final Map<TaskPeriod, List<TaskPeriod>> builtOn = new HashMap<>();

  private final Set<Long> linked = new HashSet<>();

  /** The readers of what is to be rerun. */
  private final List<Reader> affected = new ArrayList<>();

  private Staleness(
      Project project,
      Ledger ledger,
      CurrentPipelines definitions,
      Replays replays,
      Consumer<String> warnings) {
    this.ledger = ledger;
    this.definitions = definitions;
    this.replays = replays;
    this.warnings = warnings;
    this.sources =
        new SourceChanges(
            project.secrets(), definitions, new UsedDependencies(project, ledger), warnings);
    this.partitions = new PartitionChanges(ledger, definitions);
  }

  /**
   * The stale tasks, and those that rerunning them would make stale, by period. Among them are the
   * stale tasks of other pipelines whose rows those in the windows have read.
   *
   * @param warnings hears of what cannot be looked at, whose tasks are taken to be fresh
   */
  public static List<StaleTask> find(
      Project project,
      Ledger ledger,
      Planner planner,
      List<Window> windows,
      Consumer<String> warnings) {
    CurrentPipelines definitions = new CurrentPipelines(project, ledger, planner);
    windows.forEach(window -> definitions.use(window.pipeline()));
    try (Replays replays = new Replays(project, ledger, definitions)) {
      return new Staleness(project, ledger, definitions, replays, warnings).find(windows);
    }
  }

  private List<StaleTask> find(List<Window> windows) {
    windows.forEach(this::add);
    Set<String> named =
        windows.stream().map(window -> window.pipeline().name()).collect(Collectors.toSet());
    for (Deque<ExaminedTask> open = new ArrayDeque<>(examined.values()); !open.isEmpty(); ) {
      ExaminedTask next = open.remove();
      examine(next);
      for (TaskPeriod writer : linkToWriters(next)) {
        if (!named.contains(writer.pipeline()) && !examined.containsKey(writer)) {
          ledger.results().of(writer).flatMap(this::add).ifPresent(open::add);
        }
      }
    }
    propagate();
    deferReadersOfLaterStates();
    examined.values().stream()
        .filter(each -> each.changes.isEmpty() && each.result.isPresent())
        .forEach(this::findAbandonedSlice);
    return examined.values().stream()
        .filter(each -> !each.changes.isEmpty() && !isAccepted(each) && !hasRunMeanwhile(each))
        .sorted(Comparator.comparing(each -> each.span.end()))
        .map(ExaminedTask::describe)
        .toList();
  }

  private void add(Window window) {
    String name = window.pipeline().name();
    List<Result> results = ledger.results().of(name, window.fromKey(), window.toKey());
    results.forEach(this::add);
    Set<String> withResults =
        results.stream().map(result -> result.key().periodKey()).collect(Collectors.toSet());
    for (PeriodRecord period :
        ledger.history().periods(name, window.fromKey(), window.toKey(), Integer.MAX_VALUE)) {
      if (withResults.contains(period.key()) && wasComplete(period)) {
        definitions.plan(name, period.key()).ifPresent(this::addNewTasks);
      }
    }
    for (Gap gap : ledger.gaps().of(name, window.fromKey(), window.toKey())) {
      ExaminedTask failed = examined.get(gap.key());
      if (failed != null && failed.result.isPresent() && gap.state() != State.UNDONE) {
        failed.note("its last run did not succeed", "");
      }
    }
  }

  private Optional<ExaminedTask> add(Result result) {
    TaskPeriod key = result.key();
    Optional<ExaminedTask> added =
        definitions
            .plan(key.pipeline(), key.periodKey())
            .filter(plan -> plan.tasks().containsKey(key.task()))
            .map(plan -> new ExaminedTask(plan, key.task(), Optional.of(result)));
    added.ifPresent(each -> examined.put(key, each));
    return added;
  }

  /** A period that has never been complete is for {@code backfill} to finish. */
  private boolean wasComplete(PeriodRecord period) {
    if (period.completedAt().isPresent() || period.state() == State.UNDONE) {
      return true;
    }
    Optional<Run.Origin> origin = ledger.history().run(period.runId()).map(Run::origin);
    return period.state() != State.SKIPPED && origin.equals(Optional.of(Run.Origin.REFRESH));
  }

  private void addNewTasks(Plan plan) {
    for (PlannedTask task : plan.tasks().values()) {
      examined.computeIfAbsent(
          TaskPeriod.of(plan, task.name()),
          key -> new ExaminedTask(plan, task.name(), Optional.empty()));
    }
  }

  private void examine(ExaminedTask each) {
    if (each.task.waitsOnly()) {
      each.changes.clear();
    } else if (each.result.isEmpty()) {
      each.note("it is new", each.task.hash());
    } else {
      try {
        compare(each, each.result.get());
      } catch (EngineException | HiveQlException e) {
        warnings.accept(
            "Cannot tell whether %s.%s is stale for %s. %s"
                .formatted(
                    each.key.pipeline(), each.key.task(), each.plan.period(), e.getMessage()));
      }
    }
  }

  private void compare(ExaminedTask each, Result result) {
    // The causes come before the failure that they have led to.
    List<ExaminedTask.Change> failure = List.copyOf(each.changes);
    each.changes.clear();
    if (!each.task.hash().equals(result.definition())) {
      each.note("its definition has changed", each.task.hash());
    }
    TableStates states = replays.statesFor(each.plan, each.task);
    sources.find(each, result, states);
    partitions.find(each, result, states);
    if (result.undone().isPresent()) {
      each.note("it was undone", result.undone().get().reason());
    } else {
      findLostRows(each, result);
    }
    partitions
        .orphansBeside(each, states)
        .filter(write -> write.kind().buildsOnBefore() && write.key().sharesPeriodWith(each.key))
        .filter(each::mayAddTo)
        .findFirst()
        .ifPresent(write -> noteOrphan(each, write));
    each.changes.addAll(failure);
  }

  private static void noteOrphan(ExaminedTask each, RecordedWrite write) {
    each.note(
        write.place() + " has the rows of the deleted task " + write.key().task(), write.after());
  }

  /** Reports rows that a deleted task left. Only the user knows whether to keep them. */
  private void findAbandonedSlice(ExaminedTask each) {
    TableStates states = replays.statesFor(each.plan, each.task);
    Optional<RecordedWrite> orphan =
        partitions.orphansBeside(each, states).filter(write -> !each.mayWrite(write)).findFirst();
    if (orphan.isPresent()) {
      noteOrphan(each, orphan.get());
      each.withheld = Optional.of("they may be wanted; if not, drop that partition");
    }
  }

  /** Finds rows that were overwritten, as by a run with parameters or of an older period. */
  private void findLostRows(ExaminedTask each, Result result) {
    for (RecordedWrite write : ledger.writes().of(each.key)) {
      boolean latest = write.writer().attemptId() == result.attemptId();
      if (latest && !write.standing()) {
        each.note("another run has replaced its rows in " + write.place(), write.after());
      } else if (latest && write.kind() == RecordedWrite.Kind.DROP && isBack(write, each)) {
        each.note(write.place() + ", which it dropped, is back", "");
      }
    }
  }

  /** Whether an earlier period has written again what a script purges for its age. */
  private boolean isBack(RecordedWrite drop, ExaminedTask dropper) {
    if (!dropper.task.access().writes(drop.table(), Access.Kind.PURGE::equals)) {
      return false;
    }
    RecordedWrite newest = ledger.writes().newest(drop.target(), drop.partition()).orElse(null);
    return newest != null
        && !newest.after().equals(PartitionChange.ABSENT)
        && newest.span().compareEnd(dropper.span) < 0
        && newest.partition().values().containsValue(newest.writer().dt());
  }

  /** Records whose rows a task has read, and returns the writers seen for the first time. */
  private Set<TaskPeriod> linkToWriters(ExaminedTask reader) {
    Set<TaskPeriod> writers = new LinkedHashSet<>();
    for (Activity.Read read : reader.reads()) {
      for (PartitionVersion version : read.matched()) {
        PartitionHistory history = partitions.historyOf(reader, read.table(), version.spec());
        Optional<RecordedWrite> next =
            history.writerOf(PartitionVersion.committedPart(version.version()));
        if (next.isPresent() && next.get().standing()) {
          Reader link = new Reader(reader, next.get());
          readers.computeIfAbsent(link.of().key(), key -> new ArrayList<>()).add(link);
        }
        while (next.isPresent() && linked.add(next.get().id())) {
          TaskPeriod upper = next.get().key();
          writers.add(upper);
          next = history.under(next.get());
          if (next.isPresent()) {
            builtOn.computeIfAbsent(next.get().key(), key -> new ArrayList<>()).add(upper);
          }
        }
      }
    }
    return writers;
  }

  /** Decides which stale tasks can be rerun, and adds the readers of what they will rewrite. */
  private void propagate() {
    Queue<ExaminedTask> open = new PriorityQueue<>(Comparator.comparing(each -> each.span.end()));
    examined.values().stream().filter(each -> !each.changes.isEmpty()).forEach(open::add);
    while (!open.isEmpty()) {
      ExaminedTask stale = open.remove();
      for (Deque<TaskPeriod> rewritten = new ArrayDeque<>(decide(stale)); !rewritten.isEmpty(); ) {
        TaskPeriod writer = rewritten.remove();
        rewritten.addAll(Objects.requireNonNullElse(builtOn.remove(writer), List.of()));
        for (Reader reader :
            Objects.requireNonNullElse(readers.remove(writer), List.<Reader>of())) {
          affected.add(reader);
          ExaminedTask next = reader.examined();
          if (next.changes.isEmpty() && !next.task.waitsOnly()) {
            String reason = "it reads " + reader.of().place() + ", which will be rewritten";
            next.note(reason, stale.evidence());
            open.add(next);
          }
        }
      }
    }
  }

  /**
   * In one batch, a reader gets another pipeline's unpartitioned table as the reader's own period
   * leaves it. One that had read a later state therefore waits for the next round.
   */
  private void deferReadersOfLaterStates() {
    for (Reader reader : affected) {
      ExaminedTask each = reader.examined();
      RecordedWrite write = reader.of();
      each.deferred |=
          !write.key().sharesPipelineWith(each.key)
              && write.writer().isLaterThan(each.span)
              && definitions.task(write.key()).stream()
                  .anyMatch(task -> task.access().writes(write.table(), Access.Kind.WHOLE::equals));
    }
  }

  /** Returns every task that will run because of one stale task. */
  private List<TaskPeriod> decide(ExaminedTask stale) {
    if (isAccepted(stale)) {
      return List.of();
    } else if (stale.result.filter(result -> result.undone().isEmpty()).isPresent()
        && ledger.gaps().of(stale.key).isEmpty()
        && replays.isSuperseded(stale.plan, stale.task)) {
      stale.changes.clear();
      return List.of();
    }
    Optional<Result> result = stale.result;
    stale.withheld =
        result
            .flatMap(Result::undone)
            .flatMap(Result.Undoing::restore)
            .map(restore -> restore + " undid it; backfill or --resume runs it again")
            .or(stale.task::whyNotRepeatable)
            .or(() -> result.flatMap(last -> replays.missingInput(stale.plan, stale.task, last)));
    if (stale.withheld.isPresent()) {
      return List.of();
    }
    Replays.Outcome needs = replays.require(stale.plan, stale.task, Replays.Manner.REFRESH);
    stale.withheld = needs.obstacle();
    return needs.obstacle().isPresent()
        ? List.of()
        : Stream.concat(Stream.of(stale.key), needs.added().stream()).toList();
  }

  /** Whether the task ran during the search, so its old result was compared with new rows. */
  private boolean hasRunMeanwhile(ExaminedTask each) {
    Optional<Long> latest = ledger.results().of(each.key).map(Result::attemptId);
    return !latest.equals(each.result.map(Result::attemptId));
  }

  private static boolean isAccepted(ExaminedTask each) {
    return each.result.filter(result -> result.accepted().equals(each.evidence())).isPresent();
  }
}

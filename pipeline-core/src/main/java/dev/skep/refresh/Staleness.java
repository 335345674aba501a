package dev.skep.refresh;

import dev.skep.engine.Activity;
import dev.skep.engine.PartitionVersion;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.AttemptDetail;
import dev.skep.ledger.History;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.Run;
import dev.skep.period.Period;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Access;
import dev.skep.plan.Lines;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.plan.Planner;
import dev.skep.plan.Span;
import dev.skep.plan.Variant;
import dev.skep.project.Project;
import dev.skep.task.SourceFile;
import dev.skep.task.TaskFailure;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Compares what each task read when it last succeeded with what it would read now. */
public final class Staleness {
  private record Change(String reason, String evidence) {}

  /** A task's latest success in a period. */
  private static final class Result {
    final Plan plan;
    final PlannedTask task;
    final History.Success success;
    final AttemptDetail detail;
    final Span span;
    final List<Change> changes = new ArrayList<>();

    /** Why a rerun would do harm. */
    final List<String> hazards = new ArrayList<>();

    Result(Plan plan, History.Success success, AttemptDetail detail) {
      this.plan = plan;
      this.task = plan.task(success.task());
      this.success = success;
      this.detail = detail;
      this.span = Span.of(plan.period());
    }

    /** Later periods rewrite such a partition as a matter of course; that is no correction. */
    boolean movesOn(TableName table, PartitionSpec partition) {
      return partition.values().isEmpty() || task.access().writes(table, kind -> true);
    }
  }

  private record Place(TableName table, PartitionSpec partition) {}

  private final Project project;
  private final Ledger ledger;
  private final Planner planner;
  private final Consumer<String> warnings;
  private final Map<List<Object>, Warehouse> warehouses = new HashMap<>();
  private final Map<String, Optional<Run>> authors = new HashMap<>();

  private Staleness(Project project, Ledger ledger, Planner planner, Consumer<String> warnings) {
    this.project = project;
    this.ledger = ledger;
    this.planner = planner;
    this.warnings = warnings;
  }

  /**
   * The stale tasks, and those that rerunning them would make stale, by period.
   *
   * @param warnings hears of sources that cannot be listed, whose tasks are taken to be fresh
   */
  public static List<StaleTask> find(
      Project project,
      Ledger ledger,
      Planner planner,
      List<Window> windows,
      Consumer<String> warnings) {
    Staleness staleness = new Staleness(project, ledger, planner, warnings);
    try {
      return staleness.find(windows);
    } finally {
      staleness.warehouses.values().forEach(Warehouse::close);
    }
  }

  /** The periods of a pipeline from one key to another. */
  public record Window(Pipeline pipeline, String fromKey, String toKey) {
    public static Window all(Pipeline pipeline) {
      return new Window(pipeline, "", History.LAST_KEY);
    }
  }

  private List<StaleTask> find(List<Window> windows) {
    List<Result> results = new ArrayList<>();
    for (Window window : windows) {
      Pipeline pipeline = window.pipeline();
      Map<String, Plan> plans = new HashMap<>();
      for (History.Success success :
          ledger.history().successes(pipeline.name(), window.fromKey(), window.toKey())) {
        Period period = pipeline.partitioning().ofKey(success.periodKey());
        if (pipeline.tasks().containsKey(success.task())
            && period.key().equals(success.periodKey())) {
          Plan plan =
              plans.computeIfAbsent(
                  period.key(), key -> planner.plan(pipeline, period, Variant.PLAIN));
          results.add(
              examine(new Result(plan, success, ledger.history().detail(success.attemptId()))));
        }
      }
    }
    propagate(results);
    return results.stream()
        .filter(result -> !result.changes.isEmpty())
        .sorted(Comparator.comparing(result -> result.span.end()))
        .map(this::describe)
        .toList();
  }

  private StaleTask describe(Result result) {
    int more = result.changes.size() - 1;
    return new StaleTask(
        result.plan,
        result.task.name(),
        result.changes.get(0).reason() + (more == 0 ? "" : " (and " + more + " more)"),
        Lines.hash(result.changes.toString()),
        result.hazards.stream().findFirst());
  }

  private Result examine(Result result) {
    if (!result.task.hash().equals(result.success.definition())) {
      result.changes.add(new Change("its definition has changed", result.task.hash()));
    }
    findHazards(result);
    if (!result.detail.files().isEmpty()) {
      compareFiles(result);
    }
    result.detail.reads().forEach(read -> comparePartitions(result, read));
    if (result.task.waitsOnly()) {
      result.changes.clear();
    }
    return result;
  }

  private void findHazards(Result result) {
    switch (result.task.footprint().nature()) {
      case SNAPSHOT -> result.hazards.add("it is a snapshot of a database");
      case OPAQUE ->
          result.hazards.add(
              "a " + result.task.definition().type() + " task may not be safe to repeat");
      default -> {}
    }
    result
        .task
        .appends()
        .forEach(table -> result.hazards.add("it would append to " + table + " again"));
    Map<TableName, String> whole = new LinkedHashMap<>();
    result
        .task
        .footprint()
        .replacedOutside()
        .forEach(place -> whole.put(Access.Write.of(place).table(), place.toString()));
    result.detail.writes().stream()
        .filter(w -> w.partition().values().isEmpty())
        .forEach(w -> whole.put(w.table(), "the unpartitioned table " + w.table()));
    for (TableName table : whole.keySet()) {
      ledger
          .attempts()
          .laterWrite(result.plan.pipeline().name(), result.task.name(), table, result.span.start())
          .ifPresent(
              dt -> result.hazards.add(whole.get(table) + " has since been written for " + dt));
    }
  }

  private void compareFiles(Result result) {
    Map<String, SourceFile> then = new LinkedHashMap<>();
    result
        .detail
        .files()
        .values()
        .forEach(files -> files.forEach(file -> then.put(file.location(), file)));
    List<SourceFile> now;
    try {
      now = result.task.definition().task().sourceFiles(result.task.scope());
    } catch (TaskFailure | UncheckedIOException e) {
      warnings.accept(project.secrets().mask(String.valueOf(e.getMessage())));
      result.hazards.add("its source cannot be reached");
      return;
    }
    for (SourceFile listed : now) {
      SourceFile file = listed.named(project.secrets()::mask);
      SourceFile read = then.remove(file.location());
      if (!file.equals(read)) {
        result.changes.add(
            new Change(
                file.location() + (read == null ? " has arrived" : " has changed"),
                file.toString()));
      }
    }
    // An edited task may simply read from elsewhere now.
    if (now.isEmpty() || result.task.hash().equals(result.success.definition())) {
      then.keySet().forEach(location -> result.hazards.add(location + ", which it read, is gone"));
    }
  }

  private void comparePartitions(Result result, Activity.Read read) {
    ZoneId zone = result.plan.period().partitioning().zone();
    Warehouse warehouse =
        warehouses.computeIfAbsent(
            List.of(result.task.engine(), zone),
            key -> new Warehouse(project.engine(result.task.engine()), zone));
    Map<PartitionSpec, PartitionVersion> now = warehouse.partitions(read.table());
    for (PartitionVersion then : read.matched()) {
      PartitionVersion current = now.get(then.spec());
      if (current == null) {
        result.hazards.add(name(read.table(), then.spec()) + ", which it read, is gone");
      } else if (!current.version().equals(then.version())) {
        noteChange(result, read.table(), current, " was rewritten");
      }
    }
    warehouse
        .arrivals(read)
        .forEach(arrived -> noteChange(result, read.table(), arrived, " has arrived"));
  }

  private void noteChange(Result result, TableName table, PartitionVersion now, String what) {
    Optional<Run> author = now.author().run().flatMap(id -> authors.computeIfAbsent(id, this::run));
    if (author.filter(run -> run.id() == result.success.runId()).isPresent()) {
      return;
    }
    if (result.movesOn(table, now.spec())
        && author.filter(run -> run.span().compareEnd(result.span) > 0).isPresent()) {
      if (author.get().pipeline().equals(result.plan.pipeline().name())
          && now.spec().values().isEmpty()) {
        result.hazards.add(
            table + ", which it reads, has since been written for " + author.get().dt());
      }
      return;
    }
    result.changes.add(new Change(name(table, now.spec()) + what, now.version()));
  }

  private Optional<Run> run(String id) {
    return ledger.history().run(Long.parseLong(id));
  }

  /** Adds whatever read a partition that a rerun will write again. */
  private static void propagate(List<Result> results) {
    Map<Place, List<Result>> readers = new HashMap<>();
    Deque<Result> rerun = new ArrayDeque<>();
    for (Result result : results) {
      for (Activity.Read read : result.detail.reads()) {
        read.matched()
            .forEach(
                p ->
                    readers
                        .computeIfAbsent(new Place(read.table(), p.spec()), k -> new ArrayList<>())
                        .add(result));
      }
      if (!result.changes.isEmpty()) {
        rerun.add(result);
      }
    }
    while (!rerun.isEmpty()) {
      Result writer = rerun.remove();
      for (Activity.Write write :
          writer.hazards.isEmpty() ? writer.detail.writes() : List.<Activity.Write>of()) {
        for (Result reader :
            readers.getOrDefault(new Place(write.table(), write.partition()), List.of())) {
          boolean movedOn =
              reader.movesOn(write.table(), write.partition())
                  && writer.span.compareEnd(reader.span) > 0;
          if (reader.changes.isEmpty() && !movedOn && !reader.task.waitsOnly()) {
            String place = name(write.table(), write.partition());
            reader.changes.add(
                new Change(
                    "it reads " + place + ", which will be rewritten",
                    writer.changes.get(0).evidence()));
            rerun.add(reader);
          }
        }
      }
    }
  }

  private static String name(TableName table, PartitionSpec partition) {
    return partition.values().isEmpty() ? table.toString() : table + "/" + partition;
  }
}

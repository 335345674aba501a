package dev.skep.rerun;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Writer;
import dev.skep.ledger.entry.Result;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.plan.Access;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.plan.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of one task in one period: which writes are its own, and which came after.
 */
final class TaskHistory {
  final Ledger ledger;
  final CurrentPipelines definitions;
  final Plan plan;
  final PlannedTask task;
  final TaskPeriod key;
  final Span span;
  final String variant;

  /** The tables whose rows the task may change, by their ids in the ledger. */
  final Map<String, TableName> tables = new LinkedHashMap<>();

  private final Map<String, List<RecordedWrite>> later = new HashMap<>();
  private final Map<List<Object>, PartitionHistory> partitions = new HashMap<>();
  private @Nullable List<RecordedWrite> earlier;

  TaskHistory(Ledger ledger, CurrentPipelines definitions, Plan plan, PlannedTask task) {
    this.ledger = ledger;
    this.definitions = definitions;
    this.plan = plan;
    this.task = task;
    this.key = TaskPeriod.of(plan, task.name());
    this.span = Span.of(plan.period());
    this.variant = plan.variant().id();
    definitions.use(plan);
    for (Access.Write write : task.access().writes()) {
      if (!write.isOutside() && write.kind().setsRows()) {
        tables.put(targetOf(write.table()), write.table());
      }
    }
  }

  String targetOf(TableName table) {
    return definitions.targetOf(task, table);
  }

  /** The task's earlier writes for this period, with any parameters and under any former name. */
  List<RecordedWrite> earlier() {
    if (earlier == null) {
      earlier =
          new ArrayList<>(task.access().writes().isEmpty() ? List.of() : ledger.writes().of(key));
      for (String target : tables.keySet()) {
        ledger.writes().ofPeriod(target, span).stream()
            .filter(write -> !write.key().equals(key) && isSamePeriod(write) && inherits(write))
            .forEach(earlier::add);
      }
    }
    return earlier;
  }

  /** Clears the cached writes. */
  void reload() {
    earlier = null;
    later.clear();
    partitions.clear();
  }

  Optional<Result> result() {
    return ledger.results().of(key);
  }

  /** The writes of any task for later periods, other than undone ones. */
  List<RecordedWrite> later(String target) {
    return later.computeIfAbsent(target, id -> ledger.writes().laterThan(id, span));
  }

  /** The writes of other pipelines for the same period, other than undone or inherited ones. */
  Stream<RecordedWrite> ofOtherPipelines(String target) {
    return ledger.writes().ofPeriod(target, span).stream()
        .filter(
            write -> write.standing() && !write.key().sharesPipelineWith(key) && !inherits(write));
  }

  PartitionHistory partitionOf(RecordedWrite write) {
    return partition(write.target(), write.partition());
  }

  PartitionHistory partition(String target, PartitionSpec partition) {
    return partitions.computeIfAbsent(
        List.of(target, partition),
        unused -> new PartitionHistory(ledger.writes().ofPartition(target, partition)));
  }

  /** Whether this task has replaced the deleted or renamed task that made a write. */
  boolean inherits(RecordedWrite write) {
    Writer writer = write.writer();
    boolean related =
        writer.key().sharesPipelineWith(key)
            || writer.key().task().equals(key.task())
            || writer.definition().equals(task.hash());
    return (mayWrite(write) || mayWriteInItsPeriod(write))
        && definitions.isOrphan(write)
        && (related || wasRenamed(writer.key()));
  }

  /** Whether the task reads its own table, and would make the write in the write's period. */
  private boolean mayWriteInItsPeriod(RecordedWrite write) {
    return task.buildsOn(write.table())
        && definitions
            .task(new TaskPeriod(key.pipeline(), write.key().periodKey(), key.task()))
            .filter(then -> definitions.stillWrites(then, write))
            .isPresent();
  }

  /** Whether a pipeline that is gone had a task that this one has, by name or by definition. */
  private boolean wasRenamed(TaskPeriod former) {
    return !definitions.exists(former.pipeline())
        && ledger.results().of(former.pipeline(), former.periodKey(), former.periodKey()).stream()
            .anyMatch(
                result ->
                    plan.tasks().containsKey(result.key().task())
                        || plan.tasks().values().stream()
                            .anyMatch(own -> own.hash().equals(result.definition())));
  }

  /** The period's writes by deleted pipelines that were apparently not renamed to this one. */
  Stream<RecordedWrite> ofUnknownPipelines() {
    return tables.keySet().stream()
        .flatMap(target -> ledger.writes().ofPeriod(target, span).stream())
        .filter(write -> write.standing() && isSamePeriod(write) && mayWrite(write))
        .filter(write -> !isEarlierRun(write) && !definitions.exists(write.key().pipeline()));
  }

  /** The task and period that would make a write again. */
  TaskPeriod successorOf(RecordedWrite write) {
    TaskPeriod writer = write.key();
    return isBySameTask(write)
        ? new TaskPeriod(key.pipeline(), writer.periodKey(), key.task())
        : writer;
  }

  boolean isSamePeriod(RecordedWrite write) {
    return write.key().periodKey().equals(key.periodKey());
  }

  /** Whether this task made the write, in any period. */
  boolean isBySameTask(RecordedWrite write) {
    return write.key().sharesTaskWith(key) || inherits(write);
  }

  /** Whether this task made the write for this period, with any parameters. */
  boolean isEarlierRun(RecordedWrite write) {
    return isSamePeriod(write) && isBySameTask(write);
  }

  /** Whether this task made the write for this period, with the same parameters. */
  boolean isOwn(RecordedWrite write) {
    return isEarlierRun(write) && write.writer().variant().equals(variant);
  }

  /** Whether a fresh backfill would make a write after this task has run. */
  boolean precedes(RecordedWrite write) {
    TaskPeriod other = write.key();
    return write.writer().isLaterThan(span)
        || (other.sharesPeriodWith(key) && plan.precedes(key.task(), other.task()));
  }

  /** Whether the task's definition allows it to write the same partition. */
  boolean mayWrite(RecordedWrite write) {
    return declared(write.target()).anyMatch(own -> own.known().overlaps(write.partition()));
  }

  /** Whether the task's definition gives every value of the write's partition. */
  boolean names(RecordedWrite write) {
    return declared(write.target()).anyMatch(own -> own.known().equals(write.partition()));
  }

  private Stream<Access.Write> declared(String target) {
    return definitions.writesTo(task, target).filter(own -> own.kind().setsRows());
  }

  /** Whether a write filled a dynamic partition, which goes when a rerun does not write it. */
  boolean isDynamicPartition(RecordedWrite write) {
    return isOwn(write)
        && tables.containsKey(write.target())
        && !names(write)
        && !write.partition().values().isEmpty()
        && (write.kind() == RecordedWrite.Kind.REPLACE
            || write.kind() == RecordedWrite.Kind.SUPERSEDED);
  }

  /** What the task's plain run wrote to the same partition for the latest of its other periods. */
  Optional<RecordedWrite> ofAnotherPeriod(RecordedWrite write) {
    return partitionOf(write).writes().stream()
        .filter(other -> other.standing() && other.kind() != RecordedWrite.Kind.DROP)
        .filter(other -> isBySameTask(other) && !isSamePeriod(other) && other.writer().plain())
        .max(
            Comparator.comparing((RecordedWrite other) -> other.span().end())
                .thenComparing(RecordedWrite::id));
  }

  /** The standing writes of the tasks that follow this one in its own period. */
  Stream<RecordedWrite> ofFollowingTasks(String target) {
    return ledger.writes().ofPeriod(target, span).stream()
        .filter(write -> write.standing() && write.key().sharesPeriodWith(key) && precedes(write));
  }
}

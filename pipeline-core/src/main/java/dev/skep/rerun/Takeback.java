package dev.skep.rerun;

import dev.skep.engine.PartitionChange;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Rollback;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.Checkpoints;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.plan.Plan;
import dev.skep.plan.Span;
import dev.skep.planner.Planner;
import dev.skep.preview.Baseline;
import dev.skep.project.Project;
import dev.skep.task.Checkpoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes a period's earlier rows out of tables that an overlay inherits, so that an append or a
 * merge does not meet its own result. It only reads the ledger of those tables.
 */
public final class Takeback {
  private final Ledger ledger;
  private final CurrentPipelines definitions;
  private final Plan plan;
  private final Set<RecordedWrite> undone = new HashSet<>();
  private final Set<List<Object>> rewound = new HashSet<>();

  /** {@code ledger} is that of the inherited tables. */
  public Takeback(Project project, Ledger ledger, Planner planner, Plan plan) {
    this.ledger = ledger;
    this.definitions = new CurrentPipelines(project, ledger, planner);
    this.plan = plan;
  }

  public Ledger ledger() {
    return ledger;
  }

  /** The checkpoint that a plain run of the task would start from. */
  public Optional<Checkpoint> checkpoint(String task) {
    RecordedWrite.Writer writer =
        new RecordedWrite.Writer(
            TaskPeriod.of(plan, task), plan.period().dt(), Span.of(plan.period()), "", 0, "");
    return ledger.checkpoints().before(writer).map(Checkpoints.Committed::checkpoint);
  }

  Rewind plan(String task, TableStates states) {
    return new RewindPlanner(history(task), states).inherited();
  }

  /** Whether one of the base's versions of a write's partition has that write's rows. */
  boolean holds(String version, RecordedWrite write) {
    return historyOf(write.target(), write.partition()).chain(version).contains(write);
  }

  private PartitionHistory historyOf(String target, PartitionSpec partition) {
    return new PartitionHistory(ledger.writes().ofPartition(target, partition));
  }

  /** Rewinds in the task's transaction, and returns why some rows could not be taken back. */
  public Optional<String> apply(
      String task, QueryEngine engine, Supplier<Transaction> transaction) {
    TableStates states =
        new TableStates(() -> engine, plan.period().partitioning().zone(), transaction);
    Rewind rewind = plan(task, states);
    for (Rewind.Step step : rewind.steps()) {
      // A task that has already run here may have gone back further, and its rows must stay.
      if (step instanceof Rewind.RemoveFiles
          || rewound.add(List.of(step.table(), step.partition()))) {
        step.apply(states.rollback());
      }
    }
    Span span = Span.of(plan.period());
    Optional<String> earlier =
        rewind.undone().stream()
            .filter(write -> write.span().compareEnd(span) < 0)
            .map(write -> write.place() + " had to lose those of " + write.writer().dt() + " too")
            .findFirst();
    return undone.addAll(rewind.undone()) ? rewind.obstacle().or(() -> earlier) : Optional.empty();
  }

  /** Hides the dynamic partitions of the base's run that the task has not written again. */
  void withdraw(String task, Transaction transaction) {
    TaskHistory history = history(task);
    Rollback rollback = transaction.rollback();
    for (RecordedWrite write : history.earlier()) {
      if (write.standing()
          && history.isDynamicPartition(write)
          && !write.after().equals(PartitionChange.ABSENT)
          && transaction.version(write.table(), write.partition()).equals(write.after())) {
        history
            .ofAnotherPeriod(write)
            .map(RecordedWrite::after)
            .filter(version -> rollback.keeps(write.table(), write.partition(), version))
            .ifPresentOrElse(
                version -> rollback.rewind(write.table(), write.partition(), version),
                () -> rollback.drop(write.table(), write.partition()));
      }
    }
  }

  /** What the ledger knows of the tables that some of the plan's tasks write. */
  public Baseline baseline(Collection<String> tasks) {
    return new LedgerBaseline(tasks);
  }

  private TaskHistory history(String task) {
    return new TaskHistory(ledger, definitions, plan, plan.task(task));
  }

  private final class LedgerBaseline implements Baseline {
    private final Map<TableName, String> targets = new HashMap<>();
    private final List<RecordedWrite> own = new ArrayList<>();

    LedgerBaseline(Collection<String> tasks) {
      for (String task : tasks) {
        TaskHistory history = history(task);
        history.tables.forEach((target, table) -> targets.put(table, target));
        history.earlier().stream()
            .filter(write -> write.standing() && !write.after().isEmpty())
            .forEach(own::add);
      }
    }

    @Override
    public boolean isOfPeriod(PartitionSpec partition) {
      return partition.matches(plan.period().spec())
          || partition.values().containsValue(plan.period().dt());
    }

    @Override
    public boolean isRecorded(TableName table, PartitionSpec partition, String version) {
      return writerOf(table, partition, version).isPresent();
    }

    @Override
    public Set<PartitionSpec> writtenBefore(TableName table) {
      return writesTo(table)
          .filter(write -> write.kind() == RecordedWrite.Kind.REPLACE)
          .map(RecordedWrite::partition)
          .collect(Collectors.toSet());
    }

    @Override
    public Optional<String> versionOfPeriod(
        TableName table, PartitionSpec partition, String version) {
      Span span = Span.of(plan.period());
      boolean overtaken =
          writerOf(table, partition, version)
              .filter(write -> write.writer().isLaterThan(span))
              .isPresent();
      // Where only the period's own files were taken back, later periods' rows are on both sides.
      return writesTo(table)
          .filter(write -> overtaken && write.partition().equals(partition))
          .max(Comparator.comparingLong(RecordedWrite::id))
          .filter(
              write ->
                  write.kind() == RecordedWrite.Kind.REPLACE
                      || rewound.contains(List.of(table, partition)))
          .map(RecordedWrite::after);
    }

    private Stream<RecordedWrite> writesTo(TableName table) {
      return own.stream().filter(write -> write.target().equals(targets.get(table)));
    }

    private Optional<RecordedWrite> writerOf(
        TableName table, PartitionSpec partition, String version) {
      return Optional.ofNullable(targets.get(table))
          .flatMap(target -> historyOf(target, partition).writerOf(version));
    }
  }
}

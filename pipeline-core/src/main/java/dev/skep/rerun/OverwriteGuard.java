package dev.skep.rerun;

import dev.skep.engine.Activity;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Kind;
import dev.skep.ledger.entry.Run;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.period.Period;
import dev.skep.pipeline.Pipeline;
import dev.skep.pipeline.Schedule;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import dev.skep.plan.Span;
import dev.skep.task.Footprint;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.DefinitionException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses a write that would destroy a later period's rows or another task's, unless it is forced.
 */
final class OverwriteGuard {
  private final Run run;
  private final TaskHistory history;
  private final PlannedTask task;
  private final NewerWrites newer;

  OverwriteGuard(Run run, TaskHistory history) {
    this.run = run;
    this.history = history;
    this.task = history.task;
    this.newer = new NewerWrites(history);
  }

  void requireLatestSnapshot(Instant now) {
    Period latest = history.plan.pipeline().periodAt(now);
    if (task.footprint().nature() == Footprint.Nature.SNAPSHOT
        && !run.forced()
        && history.plan.period().compareTo(latest) < 0) {
      throw refusal(
          "%s is a snapshot: its query never mentions ${dt}, so it would store today's rows under %s. It runs only for the latest period, %s. Filter by ${dt}, or pass --force."
              .formatted(task.name(), run.dt(), latest));
    }
  }

  /**
   * Checks the places that the task's definition names. {@code obstacle} says why the later periods
   * cannot be replayed.
   */
  void requireNoNewerRows(Supplier<Optional<String>> obstacle) {
    for (NewerWrites.Newer found : run.forced() ? List.<NewerWrites.Newer>of() : newer.inItsWay()) {
      if (staysOverwritten(found)) {
        throw refusalToOverwrite(found, run.byHand() ? Optional.empty() : obstacle.get());
      }
    }
  }

  /** The later periods' writes that a change would undo, other than those that will run again. */
  List<NewerWrites.Newer> overwrittenBy(RecordedWrite write, boolean evenIfPending) {
    List<RecordedWrite> chain = history.partitionOf(write).chain(write.before());
    return newer.inWay(chain, write.kind() == Kind.REPLACE).stream()
        .map(found -> newer.describe(found, false))
        .filter(found -> evenIfPending ? found.laterPeriod() : staysOverwritten(found))
        .toList();
  }

  private boolean staysOverwritten(NewerWrites.Newer found) {
    return found.laterPeriod() && !history.ledger.runs().isPending(found.key());
  }

  /**
   * A manual run is refused as a wrong call. With an obstacle the attempt fails, since a replay was
   * not possible.
   */
  RuntimeException refusalToOverwrite(NewerWrites.Newer found, Optional<String> obstacle) {
    String writer =
        found.key().pipeline().equals(run.pipeline())
            ? found.key().task()
            : found.key().pipeline() + "." + found.key().task();
    String reason =
        "%s has already written %s for %s, and the older %s would overwrite that."
            .formatted(writer, found.place(), found.dt(), run.dt());
    return obstacle.isEmpty()
        ? refusal(reason + " Pass --force to do so.")
        : failure(
            "%s To put it back, %s. Pass --force to overwrite it all the same."
                .formatted(reason, obstacle.get()));
  }

  /**
   * Fails if the write would replace or repeat rows that are not the task's own. {@code replaced}
   * are the writes that the place held before.
   */
  void requireSoleOwner(RecordedWrite write, List<RecordedWrite> replaced) {
    for (RecordedWrite other : run.forced() ? List.<RecordedWrite>of() : replaced) {
      if (!other.standing() || !other.hasRows()) {
        continue;
      }
      if (write.kind() == Kind.REPLACE) {
        requireNoRival(write.place(), other);
      } else if (write.kind().buildsOnBefore()
          && other.kind().buildsOnBefore()
          && history.isEarlierRun(other)
          && !history.isOwn(other)) {
        throw replaceOrAdd(other, "run with other parameters");
      }
    }
  }

  /** Fails if the task would replace, in a place, the rows of another task that owns it. */
  void requireNoRival(String place, RecordedWrite other) {
    if (!run.forced() && other.kind() == Kind.REPLACE && other.hasRows() && isRival(other)) {
      throw failure(
          "%s would replace %s, which %s wrote%s. Give each task a target of its own or, in a table, its own slice with 'partition'. To hand it over, pass --force."
              .formatted(
                  task.name(),
                  place,
                  other.writer(),
                  place.equals(other.place()) ? "" : " as " + other.place()));
    }
  }

  /** Fails on the rows of a deleted pipeline, which may or may not have been renamed to this. */
  void requireNoUnknownRows(TableStates states) {
    if (!run.forced() && history.earlier().isEmpty()) {
      for (RecordedWrite other : history.ofUnknownPipelines().toList()) {
        boolean dynamic = task.access().writes(other.table(), Access.Kind.ANY_PARTITION::equals);
        if (history.partitionOf(other).stillHas(other, states)
            && other.hasRows()
            && (other.kind().buildsOnBefore() || dynamic)) {
          throw replaceOrAdd(other, "whose pipeline is gone");
        }
      }
    }
  }

  /** Fails if a period's first run repeats what another program, such as cron, has appended. */
  void requireNoDoubling(RecordedWrite write, Transaction transaction) {
    if (!run.forced()
        && write.kind() == RecordedWrite.Kind.APPEND
        && !write.wasEmpty()
        && write.hasRows()
        && write.partition().values().containsValue(run.dt())
        && history.earlier().isEmpty()
        && DoubledRows.madeBy(write, transaction)) {
      throw failure(
          "Another program has already put these rows in %s, and this run would double them. To replace them, remove them first. To add them again, pass --force."
              .formatted(write.place()));
    }
  }

  private TaskFailure replaceOrAdd(RecordedWrite other, String which) {
    return failure(
        "%s already has the rows of %s, %s. Skep cannot tell whether this run is to replace them or to add to them. To add, pass --force. To replace them, remove them first."
            .formatted(other.place(), other.writer(), which));
  }

  private boolean isRival(RecordedWrite other) {
    TaskPeriod key = other.key();
    return !history.isBySameTask(other)
        && !history.definitions.isOrphan(other)
        && history.definitions.pipeline(key.pipeline()).map(this::alsoRunsThisPeriod).orElse(true)
        && !(key.pipeline().equals(run.pipeline()) && readsTableOf(key.task(), other));
  }

  /** Within a pipeline, one task may take a table over from another that it has read. */
  private boolean readsTableOf(String otherTask, RecordedWrite write) {
    return history.tables.containsKey(write.target())
        && Stream.of(task, history.plan.tasks().get(otherTask))
            .anyMatch(either -> either != null && either.access().reads(write.table()));
  }

  private boolean alsoRunsThisPeriod(Pipeline other) {
    Optional<Span> first = other.schedule().flatMap(Schedule::start).map(Span::of);
    Optional<Span> last = other.schedule().flatMap(Schedule::end).map(Span::of);
    return first.filter(span -> span.compareEnd(history.span) > 0).isEmpty()
        && last.filter(span -> span.compareEnd(history.span) < 0).isEmpty();
  }

  /** Fails if the task has read rows that a fresh backfill would write only after the task. */
  void requireNothingNewerRead(List<Activity.Read> reads, Supplier<Optional<String>> obstacle) {
    Set<TableName> shared = history.plan.shared().tablesReadBy(task);
    for (Activity.Read read : run.forced() ? List.<Activity.Read>of() : reads) {
      String target = history.targetOf(read.table());
      boolean own = task.buildsOn(read.table());
      if ((own || shared.contains(read.table())) && !history.later(target).isEmpty()) {
        Set<PartitionSpec> later =
            history.later(target).stream()
                .map(RecordedWrite::partition)
                .collect(Collectors.toSet());
        Predicate<RecordedWrite> counts =
            shared.contains(read.table())
                ? write -> write.key().sharesPipelineWith(history.key)
                : history::isBySameTask;
        Optional<RecordedWrite> tooNew =
            read.matched().stream()
                .filter(found -> later.contains(found.spec()))
                .flatMap(
                    found ->
                        history.partition(target, found.spec()).chain(found.version()).stream())
                .filter(write -> write.standing() && write.writer().isLaterThan(history.span))
                .filter(counts)
                .findFirst();
        if (tooNew.isPresent()) {
          String remedy = ". To bring back its state of " + run.dt() + ", ";
          throw failure(
              "%s reads %s, which has since been written for %s%s. Pass --force to read it as it is now."
                  .formatted(
                      task.name(),
                      tooNew.get().place(),
                      tooNew.get().writer().dt(),
                      obstacle.get().map(why -> remedy + why).orElse("")));
        }
      }
    }
  }

  TaskFailure failure(String reason) {
    return TaskFailure.data(task.definition().position() + ": " + reason);
  }

  private DefinitionException refusal(String reason) {
    return new DefinitionException(task.definition().position(), reason);
  }
}

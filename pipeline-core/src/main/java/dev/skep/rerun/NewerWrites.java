package dev.skep.rerun;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Kind;
import dev.skep.ledger.entry.Result;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.place.Place;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds later periods' writes to places that all periods share, as an unpartitioned table. */
final class NewerWrites {
  /** A later task whose rows are in a place now. {@code place} is the name for messages. */
  record Newer(TaskPeriod key, String dt, String place, boolean laterPeriod) {}

  private final TaskHistory history;
  private final PlannedTask task;

  NewerWrites(TaskHistory history) {
    this.history = history;
    this.task = history.task;
  }

  /** The later writes that the task would overwrite, or would put older rows on top of. */
  List<Newer> inItsWay() {
    return task.access().writes().stream()
        .flatMap(write -> inWayOf(write).stream())
        .distinct()
        .toList();
  }

  private List<Newer> inWayOf(Access.Write write) {
    if (write.kind() != Access.Kind.WHOLE) {
      return List.of();
    }
    boolean replaces =
        !task.buildsOn(write.table()) && !task.effects().appends().contains(write.table());
    List<Newer> newer = new ArrayList<>();
    for (List<RecordedWrite> chain :
        chains(history.definitions.targetOf(task, write), write.known())) {
      inWay(chain, replaces).stream()
          .filter(found -> mayReach(write, found))
          .forEach(found -> newer.add(describe(found, write.isOutside())));
    }
    boolean unrecorded =
        isView(write)
            || (write.isOutside()
                && history.partition(write.table().table(), write.known()).writes().isEmpty());
    return unrecorded ? ownNewest(write) : newer;
  }

  /** A DELETE of old periods, say, cannot change a partition that its filter rules out. */
  private boolean mayReach(Access.Write own, RecordedWrite later) {
    Access.Write made = new Access.Write(own.table(), Access.Kind.PARTITION, later.partition());
    return !task.buildsOn(own.table())
        || later.partition().equals(own.known())
        || task.access().sees(made, later.span());
  }

  /** The conflicting writes in a chain. An append conflicts only with a later overwrite. */
  List<RecordedWrite> inWay(List<RecordedWrite> chain, boolean replaces) {
    List<RecordedWrite> later =
        chain.stream().filter(write -> write.standing() && history.precedes(write)).toList();
    return replaces || later.stream().anyMatch(write -> write.kind() == Kind.REPLACE)
        ? later
        : List.of();
  }

  private boolean isView(Access.Write write) {
    return task.effects().views().contains(write.table());
  }

  /**
   * For a place without recorded writes, such as a view, the task's newest result tells which
   * period wrote it last.
   */
  private List<Newer> ownNewest(Access.Write write) {
    String place =
        task.effects().outside().stream()
            .filter(outside -> Access.Write.of(outside).equals(write))
            .map(Place::toString)
            .findFirst()
            .orElse("the view " + write.table());
    return history.ledger.results().newestAfter(history.key).stream()
        .filter(result -> result.undone().isEmpty() && hasMade(result, write))
        .map(result -> new Newer(result.key(), result.dt(), place, true))
        .toList();
  }

  /** Whether a result's task is unchanged since, and its definition gives the write. */
  private boolean hasMade(Result result, Access.Write write) {
    return history.definitions.task(result.key()).stream()
        .filter(later -> later.hash().equals(result.definition()))
        .anyMatch(later -> later.access().writes().contains(write));
  }

  /**
   * Whether later periods have replaced everything that the task writes, and no task of its own
   * period needs that output. Running the task would then have no lasting effect.
   */
  boolean supersedeIt() {
    List<Access.Write> writes =
        task.access().writes().stream()
            .filter(
                write -> write.kind() != Access.Kind.DEFINITION && write.kind() != Access.Kind.DROP)
            .toList();
    return !writes.isEmpty()
        && writes.stream()
            .allMatch(write -> write.kind() == Access.Kind.WHOLE && !task.buildsOn(write.table()))
        && task.effects().appends().isEmpty()
        && writes.stream().allMatch(write -> inWayOf(write).stream().anyMatch(this::replaces))
        && history.plan.withDownstream(task.name()::equals).size() == 1;
  }

  private boolean replaces(Newer newer) {
    return newer.laterPeriod()
        && history.definitions.task(newer.key()).stream()
            .filter(other -> !other.definition().task().merges())
            .anyMatch(other -> other.effects().appends().isEmpty());
  }

  /**
   * Whether a table that another task of the pipeline fills is no longer as this period left it.
   */
  boolean haveMovedOn(PlannedTask writer, Access.Write write) {
    TaskPeriod key = TaskPeriod.of(history.plan, writer.name());
    if (writer.effects().views().contains(write.table())) {
      return history.ledger.results().newestAfter(key).isPresent();
    }
    String target = history.targetOf(write.table());
    return chains(target, write.known()).stream()
            .flatMap(List::stream)
            .anyMatch(
                found -> found.standing() && (history.precedes(found) || found.kind() == Kind.DROP))
        || isBackAtEarlierPeriod(key, target);
  }

  /** Whether a forced run of an earlier period has since overwritten what a task wrote. */
  private boolean isBackAtEarlierPeriod(TaskPeriod writer, String target) {
    return history.ledger.writes().of(writer).stream()
        .filter(own -> own.standing() && own.target().equals(target))
        .flatMap(own -> history.partition(target, own.partition()).newestChain().stream().limit(1))
        .anyMatch(
            newest -> newest.kind() == Kind.REPLACE && newest.span().compareEnd(history.span) < 0);
  }

  /** The chain of each matching partition that was written or dropped after this task's period. */
  private List<List<RecordedWrite>> chains(String target, PartitionSpec partial) {
    return Stream.concat(
            history.later(target).stream(),
            history.ledger.writes().ofPeriod(target, history.span).stream()
                .filter(write -> history.precedes(write) || write.kind() == Kind.DROP))
        .map(RecordedWrite::partition)
        .distinct()
        .filter(partial::overlaps)
        .map(partition -> history.partition(target, partition).newestChain())
        .toList();
  }

  Newer describe(RecordedWrite write, boolean outside) {
    boolean whole = write.partition().values().isEmpty();
    String table = whole ? "the unpartitioned table " + write.name() : write.place();
    return new Newer(
        history.successorOf(write),
        write.writer().dt(),
        outside ? write.name() : table,
        write.writer().isLaterThan(history.span));
  }
}

package dev.skep.rerun;

import dev.skep.engine.Activity;
import dev.skep.engine.PartitionChange;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Kind;
import dev.skep.ledger.entry.Result;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a task's {@link Rewind}. For most first runs and plain overwrites there is none. */
final class RewindPlanner {
  private final TaskHistory history;
  private final PlannedTask task;
  private final TableStates states;

  RewindPlanner(TaskHistory history, TableStates states) {
    this.history = history;
    this.task = history.task;
    this.states = states;
  }

  /** The least rewind that gives a right result. {@code wanted} selects among the targets. */
  Rewind required(Predicate<String> wanted) {
    return plan(wanted, (table, write) -> false);
  }

  /**
   * The required rewind, plus the later rows that this task or its readers are likely to read.
   *
   * @param willRun whether another task is going to run
   */
  Rewind preferred(Predicate<String> wanted, Predicate<TaskPeriod> willRun) {
    return plan(wanted, new LikelyReads(willRun));
  }

  /** As {@link #preferred}, for a {@link Takeback}. It leaves the ledger as it is. */
  Rewind inherited() {
    return planAsRecorded(target -> true, new LikelyReads(other -> false));
  }

  private Rewind plan(Predicate<String> wanted, BiPredicate<TableName, RecordedWrite> likelyRead) {
    followRenamedTable();
    return planAsRecorded(wanted, likelyRead);
  }

  private Rewind planAsRecorded(
      Predicate<String> wanted, BiPredicate<TableName, RecordedWrite> likelyRead) {
    List<Rewind> parts = new ArrayList<>();
    for (String target : history.tables.keySet()) {
      if (wanted.test(target)) {
        TableName table = history.tables.get(target);
        List<RecordedWrite> own =
            history.earlier().stream()
                .filter(write -> write.standing() && write.target().equals(target))
                .filter(write -> staysInPlace(table, write))
                .toList();
        Stream<RecordedWrite> later =
            task.buildsOn(table)
                    || own.stream().anyMatch(write -> !write.files().isEmpty())
                    || !history.plan.shared().readersOf(table, task).isEmpty()
                ? Stream.concat(history.later(target).stream(), history.ofOtherPipelines(target))
                    .filter(write -> isBuiltOn(table, write) || likelyRead.test(table, write))
                : Stream.empty();
        Stream<RecordedWrite> following =
            task.buildsOn(table)
                ? history.ofFollowingTasks(target).filter(write -> isBuiltOn(table, write))
                : Stream.empty();
        Stream.of(own.stream(), following, later)
            .flatMap(writes -> writes)
            .collect(
                Collectors.groupingBy(
                    RecordedWrite::partition, LinkedHashMap::new, Collectors.toList()))
            .forEach((partition, writes) -> parts.add(takeBack(table, partition, writes)));
      }
    }
    return Rewind.all(parts);
  }

  /** After ALTER TABLE ... RENAME, the rows that the task wrote are under the new name. */
  private void followRenamedTable() {
    for (RecordedWrite write : history.earlier()) {
      if (write.kind().buildsOnBefore()
          && !history.tables.containsKey(write.target())
          && !states.exists(write.table())) {
        PartitionHistory old = history.partitionOf(write);
        for (Map.Entry<String, TableName> table : history.tables.entrySet()) {
          String version = states.version(table.getValue(), write.partition());
          List<RecordedWrite> since =
              history.partition(table.getKey(), write.partition()).chain(version);
          if (old.writerOf(since.isEmpty() ? version : since.get(since.size() - 1).before())
              .isPresent()) {
            history.ledger.writes().rename(write.target(), table.getKey(), table.getValue());
            history.reload();
            return;
          }
        }
      }
    }
  }

  /** Whether an earlier run's rows would remain, or be read, if the task ran without rewind. */
  private boolean staysInPlace(TableName table, RecordedWrite write) {
    if (!history.isOwn(write) && !replacesOtherParameters(write)) {
      return false;
    }
    boolean adds = task.effects().appends().contains(table) || task.mergesInto(table);
    return switch (write.kind()) {
      case APPEND -> write.hasRows();
      case UPDATE -> adds || task.buildsOn(table);
      case REPLACE -> adds || (task.buildsOn(table) && mayRead(write));
      case DROP, SUPERSEDED -> false;
    };
  }

  /** A plain run and one with parameters replace each other where both are sure to write. */
  private boolean replacesOtherParameters(RecordedWrite write) {
    return (history.variant.isEmpty() || write.writer().plain())
        && (history.names(write)
            || (history.variant.isEmpty()
                && history.earlier().stream()
                    .filter(history::isOwn)
                    .anyMatch(own -> own.partition().equals(write.partition()))));
  }

  /** Whether a later period's write builds on the table, and so must be redone after this task. */
  private boolean isBuiltOn(TableName table, RecordedWrite later) {
    return task.buildsOn(table)
        && later.kind().buildsOnBefore()
        && history.mayWrite(later)
        && !isByOtherPipeline(later);
  }

  private boolean isByOtherPipeline(RecordedWrite write) {
    return !write.key().sharesPipelineWith(history.key) && !history.inherits(write);
  }

  private boolean mayRead(RecordedWrite write) {
    Access.Write made = new Access.Write(write.table(), Access.Kind.PARTITION, write.partition());
    return task.access().sees(made, write.span());
  }

  /**
   * The task's own later writes that its scans match, and later appends that its readers would see.
   */
  private final class LikelyReads implements BiPredicate<TableName, RecordedWrite> {
    private final Predicate<TaskPeriod> willRun;
    private final Map<TableName, Predicate<RecordedWrite>> scans = new HashMap<>();
    private final Map<TableName, Boolean> readersFollow = new HashMap<>();

    LikelyReads(Predicate<TaskPeriod> willRun) {
      this.willRun = willRun;
    }

    @Override
    public boolean test(TableName table, RecordedWrite later) {
      if (isByOtherPipeline(later)) {
        // Merges go in the order of their periods. Within one, whichever runs first starts afresh.
        return task.buildsOn(table)
            && later.kind() == Kind.UPDATE
            && history.mayWrite(later)
            && (later.writer().isLaterThan(history.span) || willRun.test(later.key()));
      } else if (isClusterAppend(later) && history.mayWrite(later) && willRun.test(later.key())) {
        // It cannot take back its own rows, and has asked for this replay to do so.
        return true;
      } else if (!history.isBySameTask(later) || later.after().equals(PartitionChange.ABSENT)) {
        return false;
      } else if (task.buildsOn(table)) {
        return !task.mergesInto(table) && scans.computeIfAbsent(table, this::scanned).test(later);
      }
      return later.kind() == Kind.APPEND
          && history.names(later)
          && readersFollow.computeIfAbsent(table, this::willBeRead);
    }

    private boolean isClusterAppend(RecordedWrite write) {
      return write.kind() == Kind.APPEND && write.hasRows() && write.files().isEmpty();
    }

    private boolean willBeRead(TableName table) {
      return history.plan.shared().readersOf(table, task).stream()
          .anyMatch(reader -> willRun.test(TaskPeriod.of(history.plan, reader)));
    }

    /** Uses the exact filters of the task's last run. Those in its text may match too much. */
    private Predicate<RecordedWrite> scanned(TableName table) {
      Optional<Result> last =
          history.result().filter(result -> result.definition().equals(task.hash()));
      if (last.isEmpty()) {
        return RewindPlanner.this::mayRead;
      }
      Set<PartitionSpec> matched = new HashSet<>();
      for (Activity.Read read : last.get().inputs().reads()) {
        if (read.table().equals(table)) {
          read.matched().forEach(partition -> matched.add(partition.spec()));
          matched.addAll(states.arrivals(read, partition -> true));
        }
      }
      return write -> matched.contains(write.partition());
    }
  }

  private Rewind takeBack(TableName table, PartitionSpec partition, List<RecordedWrite> writes) {
    String version = states.version(table, partition);
    if (version.equals(PartitionChange.ABSENT)) {
      return Rewind.NONE;
    }
    return byFiles(table, partition, writes)
        .or(() -> byCount(table, partition, version, writes))
        .orElseGet(() -> byVersion(table, partition, version, writes));
  }

  /** Undoes appends by removing their files, which needs no replay. Empty if a file is missing. */
  private Optional<Rewind> byFiles(
      TableName table, PartitionSpec partition, List<RecordedWrite> writes) {
    if (writes.stream().anyMatch(write -> write.files().isEmpty() && write.hasRows())
        || writes.stream().anyMatch(write -> !write.kind().buildsOnBefore())
        // A DELETE may have removed files and written none.
        || writes.stream()
            .anyMatch(write -> write.kind() == Kind.UPDATE && write.files().isEmpty())) {
      return Optional.empty();
    }
    Set<String> present = states.rollback().fileNames(table, partition);
    Set<String> names =
        writes.stream().flatMap(write -> write.files().stream()).collect(Collectors.toSet());
    if (names.isEmpty() || !present.containsAll(names)) {
      return Optional.empty();
    }
    // Rewinding to an old version can bring back files that an earlier rerun had removed.
    history.earlier().stream()
        .filter(history::isOwn)
        .flatMap(write -> write.files().stream())
        .filter(present::contains)
        .forEach(names::add);
    return Optional.of(
        new Rewind(
            List.of(new Rewind.RemoveFiles(table, partition, names)), writes, Optional.empty()));
  }

  /** Undoes appends whose files are unknown or compacted, if the partition has no other rows. */
  private Optional<Rewind> byCount(
      TableName table, PartitionSpec partition, String version, List<RecordedWrite> writes) {
    boolean onlyTheirs =
        writes.stream().allMatch(write -> write.kind() == Kind.APPEND && write.rows().isPresent())
            && (writes.get(0).wasEmpty()
                || writes.stream().anyMatch(write -> write.after().equals(version)))
            // After a DELETE or an UPDATE, the count could be right with other writers' rows among
            // them.
            && history.partition(writes.get(0).target(), partition).writes().stream()
                .noneMatch(
                    other ->
                        other.standing()
                            && other.id() > writes.get(0).id()
                            && !writes.contains(other)
                            && (other.hasRows() || other.kind() == Kind.UPDATE))
            && states.count(table, partition)
                == writes.stream().mapToLong(write -> write.rows().orElseThrow()).sum()
            && isOnlyCompacted(table, partition, version, writes.get(writes.size() - 1));
    Rewind.Step step = new Rewind.ToVersion(table, partition, writes.get(0).before(), true);
    return onlyTheirs
        ? Optional.of(new Rewind(List.of(step), writes, Optional.empty()))
        : Optional.empty();
  }

  /** An UPDATE by hand keeps the count too. A cluster keeps no version to compare with. */
  private boolean isOnlyCompacted(
      TableName table, PartitionSpec partition, String version, RecordedWrite last) {
    return last.after().equals(version)
        || last.files().isEmpty()
        || states.rollback().hasRowsOf(table, partition, last.after());
  }

  private Rewind byVersion(
      TableName table, PartitionSpec partition, String version, List<RecordedWrite> writes) {
    RecordedWrite any = writes.get(0);
    PartitionHistory all = history.partition(any.target(), partition);
    List<RecordedWrite> chain = all.chain(version);
    Set<RecordedWrite> inChain = new HashSet<>(chain);
    long freshStart = all.lastFreshStart();
    boolean unaccounted =
        writes.stream().anyMatch(write -> !inChain.contains(write) && write.id() >= freshStart);
    boolean onOthersRows =
        chain.isEmpty()
            ? states.count(table, partition) > 0
            : !PartitionHistory.isFirst(chain.get(chain.size() - 1));
    String changedOutside =
        (any.before().equals("unknown")
                ? "release 0.1.0 did not record which rows of %s it added"
                : "%s has been changed outside this pipeline's runs since")
            .formatted(any.place());
    if (unaccounted && onOthersRows) {
      return Rewind.impossible(writes, changedOutside);
    }
    Set<TaskPeriod> keys = writes.stream().map(RecordedWrite::key).collect(Collectors.toSet());
    int oldest = chain.size() - 1;
    while (oldest >= 0 && !keys.contains(chain.get(oldest).key())) {
      oldest--;
    }
    if (oldest < 0) {
      return Rewind.NONE;
    } else if (!states.rollback().isIntact(table, partition)) {
      return Rewind.impossible(writes, changedOutside);
    }
    // A write that was undone by removing its files is still in the version that came after it.
    while (oldest + 1 < chain.size() && !chain.get(oldest + 1).standing()) {
      oldest++;
    }
    // Where the version before has expired, earlier periods are replayed too.
    for (int from = oldest; from < chain.size(); from++) {
      RecordedWrite first = chain.get(from);
      boolean empty = PartitionHistory.isFirst(first);
      if (empty || states.rollback().keeps(table, partition, first.before())) {
        String before = empty && !first.wasEmpty() ? PartitionChange.ABSENT : first.before();
        return new Rewind(
            List.of(new Rewind.ToVersion(table, partition, before, empty)),
            chain.subList(0, from + 1).stream().filter(RecordedWrite::standing).toList(),
            Optional.empty());
      }
    }
    return Rewind.impossible(
        writes,
        "%s holds rows that no run of a pipeline wrote, and its version from before that write is not kept"
            .formatted(any.place()));
  }
}

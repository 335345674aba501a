package dev.skep.rerun;

import static dev.skep.engine.PartitionChange.ABSENT;

import dev.skep.engine.Activity;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.Rollback;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.pruning.PartitionCondition;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Kind;
import dev.skep.ledger.entry.Run;
import dev.skep.place.Place;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of a task's staged writes are published. It drops the partitions that the task no
 * longer writes, and skips those that are unchanged or belong to a later period.
 */
final class Publication {
  private final Run run;
  private final RecordedWrite.Writer writer;
  private final TaskHistory history;
  private final PlannedTask task;
  private final OverwriteGuard guard;
  private final Rewind rewind;
  private final Consumer<String> warnings;
  private final Map<List<Object>, Rewind.Step> steps = new HashMap<>();
  private final Map<List<Object>, List<RecordedWrite>> earlier;
  private final Set<RecordedWrite> undone;

  /** The writes to record in the ledger. */
  final List<RecordedWrite> writes = new ArrayList<>();

  /** The earlier writes, by any task, that this attempt undoes. */
  final Set<RecordedWrite> takenBack = new LinkedHashSet<>();

  /** Writes of earlier periods whose rows are lost with a withdrawn partition. */
  final List<RecordedWrite> uncovered = new ArrayList<>();

  /** The version that each unchanged partition keeps, by table and partition. */
  final Map<List<Object>, String> unchanged = new HashMap<>();

  Publication(
      Run run,
      RecordedWrite.Writer writer,
      TaskHistory history,
      OverwriteGuard guard,
      Rewind rewind,
      Consumer<String> warnings) {
    this.run = run;
    this.writer = writer;
    this.history = history;
    this.task = history.task;
    this.guard = guard;
    this.rewind = rewind;
    this.warnings = warnings;
    this.undone = new HashSet<>(rewind.undone());
    this.earlier =
        history.earlier().stream()
            .filter(RecordedWrite::standing)
            .collect(Collectors.groupingBy(Publication::slot));
    for (Rewind.Step step : rewind.steps()) {
      steps.put(List.of(history.targetOf(step.table()), step.partition()), step);
    }
    takenBack.addAll(rewind.undone());
  }

  private static List<Object> slot(RecordedWrite write) {
    return List.of(write.target(), write.partition());
  }

  /** Adds the staged table writes. {@code reads} excludes the scans of the task's checks. */
  void addTables(Transaction transaction, List<Activity.Read> reads) {
    Rollback rollback = transaction.rollback();
    Scans scans = new Scans(reads);
    Set<List<Object>> changed = new HashSet<>();
    for (PartitionChange change : rollback.changes()) {
      RecordedWrite write = describe(change, scans);
      changed.add(slot(write));
      if (isLeftEmpty(write, rollback)) {
        rollback.drop(change.table(), change.partition());
        writes.add(withoutRows(Kind.DROP, write, write.before(), write.wasEmpty()));
      } else if (!isUnchanged(write, change, rollback) && !yieldsToLater(write, rollback)) {
        List<RecordedWrite> under = chainUnder(write);
        if (under.isEmpty()) {
          guard.requireNoDoubling(write, transaction);
        }
        add(write, under);
      }
    }
    earlier.forEach(
        (slot, own) -> {
          RecordedWrite last = own.get(own.size() - 1);
          if (!changed.contains(slot)
              && !steps.containsKey(slot)
              && history.isDynamicPartition(last)) {
            withdraw(last, transaction);
          }
        });
  }

  /** Adds the writes to files and other databases, with the attempt in place of a version. */
  void addPlaces() {
    for (Place place : task.effects().outside()) {
      RecordedWrite write =
          new RecordedWrite(
              0,
              writer,
              place.id(),
              place.name(),
              place.rows(),
              Kind.REPLACE,
              ABSENT,
              false,
              "attempt-" + writer.attemptId(),
              OptionalLong.empty(),
              List.of(),
              true);
      List<RecordedWrite> replaced = new ArrayList<>();
      history.ledger.writes().newest(place.id(), place.rows()).ifPresent(replaced::add);
      if (!place.rows().values().isEmpty()) {
        history.ledger.writes().newest(place.id(), PartitionSpec.NONE).ifPresent(replaced::add);
      }
      add(write, replaced);
    }
  }

  private List<RecordedWrite> chainUnder(RecordedWrite write) {
    return (write.wasEmpty() && write.kind() != Kind.REPLACE) || write.before().equals(ABSENT)
        ? List.of()
        : history.partitionOf(write).chain(write.before());
  }

  private void add(RecordedWrite write, List<RecordedWrite> under) {
    guard.requireSoleOwner(write, under.stream().filter(other -> !undone.contains(other)).toList());
    writes.add(write);
    ownOf(write).forEach(takenBack::add);
    if (write.kind() == Kind.REPLACE) {
      under.stream().filter(this::isLost).forEach(takenBack::add);
    } else if (write.kind() == Kind.DROP) {
      // This includes an empty partition, which has no rows under it but may have had readers.
      history.partitionOf(write).chain(write.before()).stream()
          .filter(other -> other.standing() && history.isEarlierRun(other))
          .forEach(takenBack::add);
    }
  }

  /** Whether a write that is overwritten would still be there after a fresh backfill. */
  private boolean isLost(RecordedWrite other) {
    boolean otherPipeline = !other.key().pipeline().equals(run.pipeline());
    return other.standing()
        && (history.precedes(other)
            || history.isEarlierRun(other)
            || (otherPipeline
                && other.kind().buildsOnBefore()
                && other.span().overlaps(history.span)));
  }

  private Stream<RecordedWrite> ownOf(RecordedWrite write) {
    return earlier.getOrDefault(slot(write), List.of()).stream().filter(history::isOwn);
  }

  private RecordedWrite describe(PartitionChange change, Scans scans) {
    String target = history.targetOf(change.table());
    String before = change.before();
    boolean wasEmpty = change.wasEmpty();
    if (steps.get(List.of(target, change.partition())) instanceof Rewind.ToVersion step) {
      before = step.version();
      wasEmpty = step.empty();
    }
    Kind kind = kindOf(change, wasEmpty, scans);
    return new RecordedWrite(
        0,
        writer,
        target,
        change.table().toString(),
        change.partition(),
        kind,
        before,
        wasEmpty,
        change.after(),
        change.rows(),
        change.appends() && kind.buildsOnBefore() ? change.files() : List.of(),
        true);
  }

  private Kind kindOf(PartitionChange change, boolean wasEmpty, Scans scans) {
    TableName table = change.table();
    boolean appends = task.effects().appends().contains(table);
    boolean wasRolledBack = steps.containsKey(List.of(history.targetOf(table), change.partition()));
    if (change.after().equals(ABSENT)) {
      return Kind.DROP;
    } else if (task.mergesInto(table)
        || (task.buildsOn(table)
            && (scans.matched(change)
                || ((wasEmpty || appends || wasRolledBack) && scans.admit(change))))) {
      return Kind.UPDATE;
    } else if (change.appends()) {
      // A script that drops its table first has replaced it, even if there was none yet.
      return task.access().writes(table, Access.Kind.DROP::equals) ? Kind.REPLACE : Kind.APPEND;
    }
    // A statement such as CONCATENATE rewrites the rows without naming a source.
    return !wasEmpty && (appends || !history.tables.containsValue(table))
        ? Kind.UPDATE
        : Kind.REPLACE;
  }

  /** A write by this attempt that leaves no rows, to the partition of another write. */
  private RecordedWrite withoutRows(Kind kind, RecordedWrite at, String before, boolean wasEmpty) {
    return new RecordedWrite(
        0,
        writer,
        at.target(),
        at.name(),
        at.partition(),
        kind,
        before,
        wasEmpty,
        ABSENT,
        OptionalLong.of(0),
        List.of(),
        true);
  }

  /** Whether a dynamic partition held only appended rows, and is now empty. */
  private boolean isLeftEmpty(RecordedWrite write, Rollback rollback) {
    return steps.get(slot(write)) instanceof Rewind.RemoveFiles
        && !write.after().equals(ABSENT)
        && !history.names(write)
        && history.partitionOf(write).writes().get(0).before().equals(ABSENT)
        && rollback.fileNames(write.table(), write.partition()).isEmpty();
  }

  /** Whether the partition got the same rows, so it keeps its version and nothing goes stale. */
  private boolean isUnchanged(RecordedWrite write, PartitionChange change, Rollback rollback) {
    List<RecordedWrite> own = earlier.getOrDefault(slot(write), List.of());
    boolean same =
        (steps.get(slot(write)) instanceof Rewind.RemoveFiles
                || own.stream().anyMatch(last -> last.after().equals(change.before())))
            && own.stream().allMatch(last -> last.kind() == write.kind())
            && own.stream().allMatch(last -> last.writer().plain() || history.isOwn(last))
            && (!steps.containsKey(slot(write))
                || rewind.undone().stream()
                    .filter(other -> slot(other).equals(slot(write)))
                    .allMatch(history::isEarlierRun))
            // An edit may be meant to sort or to compact, so then only the same bytes count.
            && rollback.isUnchanged(
                change.table(),
                change.partition(),
                own.stream().allMatch(last -> last.writer().definition().equals(task.hash())))
            && rollback.discard(change.table(), change.partition());
    if (same) {
      own.forEach(takenBack::remove);
      unchanged.put(List.of(change.table(), change.partition()), change.before());
    }
    return same;
  }

  /** Whether a script's dynamic partition is skipped, because a later period has written it. */
  private boolean yieldsToLater(RecordedWrite write, Rollback rollback) {
    boolean declared =
        task.footprint().writes().stream().anyMatch(own -> own.table().equals(write.table()));
    boolean whole =
        write.partition().values().isEmpty()
            || task.access().writes(write.table(), Access.Kind.WHOLE::equals);
    if (write.kind() == Kind.DROP
        || write.before().equals(ABSENT)
        || (declared && !whole)
        || (run.forced() && (whole || run.byHand()))) {
      return false;
    }
    List<NewerWrites.Newer> later = guard.overwrittenBy(write, !whole);
    if (later.isEmpty()) {
      return false;
    } else if (!whole
        && !steps.containsKey(slot(write))
        && rollback.discard(write.table(), write.partition())) {
      warnings.accept(
          "%s keeps the rows of the later period %s. Pass --force to overwrite them."
              .formatted(write.place(), later.get(0).dt()));
      writes.add(withoutRows(Kind.SUPERSEDED, write, write.before(), write.wasEmpty()));
      ownOf(write).forEach(takenBack::add);
      return true;
    } else if (!run.forced() && !guard.overwrittenBy(write, false).isEmpty()) {
      throw guard.refusalToOverwrite(later.get(0), Optional.empty());
    }
    return false;
  }

  private void withdraw(RecordedWrite last, Transaction transaction) {
    takenBack.add(last);
    String version = transaction.version(last.table(), last.partition());
    PartitionHistory all = history.partitionOf(last);
    List<RecordedWrite> chain = all.chain(version);
    if (!chain.contains(last)) {
      if (!version.equals(ABSENT) && last.id() == all.lastFreshStart() && !run.forced()) {
        throw guard.failure(
            "This run has no rows for %s any more, but that has been changed outside this pipeline's runs. Drop the partition, or pass --force to leave it as it is."
                .formatted(last.place()));
      }
      return;
    }
    chain.stream().filter(RecordedWrite::standing).forEach(takenBack::add);
    Optional<RecordedWrite> earlierPeriod = history.ofAnotherPeriod(last);
    Rollback rollback = transaction.rollback();
    Optional<String> kept =
        earlierPeriod
            .map(RecordedWrite::after)
            .filter(old -> rollback.keeps(last.table(), last.partition(), old));
    if (kept.isPresent()) {
      rollback.rewind(last.table(), last.partition(), kept.get());
      return;
    }
    rollback.drop(last.table(), last.partition());
    writes.add(withoutRows(Kind.DROP, last, version, false));
    if (earlierPeriod.isPresent()) {
      uncovered.add(earlierPeriod.get());
      warnings.accept(
          "%s is now for %s to fill, which is stale until `skep refresh` reruns it."
              .formatted(last.place(), earlierPeriod.get().writer().dt()));
    }
  }

  /** The task's scans, by the partitions that they concern. */
  private static final class Scans {
    private final List<Activity.Read> reads;
    private final Set<List<Object>> matched;
    private final IdentityHashMap<Activity.Read, PartitionCondition> filters =
        new IdentityHashMap<>();

    Scans(List<Activity.Read> reads) {
      this.reads = reads;
      this.matched = TableStates.matchedBy(reads);
    }

    boolean matched(PartitionChange change) {
      return matched.contains(List.of(change.table(), change.partition()));
    }

    boolean admit(PartitionChange change) {
      return reads.stream()
          .filter(read -> read.table().equals(change.table()))
          .map(read -> filters.computeIfAbsent(read, r -> PartitionCondition.parse(r.predicate())))
          .anyMatch(filter -> filter.admits().test(change.partition()));
    }
  }
}

package dev.skep.rerun;

import dev.skep.engine.Activity;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.Checkpoints;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.Attempt;
import dev.skep.ledger.entry.AttemptDetail;
import dev.skep.ledger.entry.Gap;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Kind;
import dev.skep.ledger.entry.Result;
import dev.skep.ledger.entry.Run;
import dev.skep.ledger.entry.State;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.plan.Access;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Planner;
import dev.skep.project.Project;
import dev.skep.task.Checkpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one attempt, a first one too, give the result that a fresh backfill would. Call {@link
 * #prepare} before the task runs, {@link #settle} after its checks, and {@link #record} in the
 * transaction that commits.
 */
public final class Rerun {
  /** Another attempt changed the same data first. Nothing is published, so a retry is safe. */
  public static final class Overtaken extends RuntimeException {
    private Overtaken(String place) {
      super("Another writer changed " + place + " first, so nothing was written. Run it again.");
    }
  }

  private final Project project;
  private final Ledger ledger;
  private final Planner planner;
  private final Run run;
  private final TaskHistory history;
  private final RecordedWrite.Writer writer;
  private final OverwriteGuard guard;
  private final SharedFolders folders;
  private final TableStates states;
  private final FailedInputs failedInputs;
  private final Consumer<String> warnings;
  private final long lastWriteSeen;
  private Rewind rewind = Rewind.NONE;
  private @Nullable Publication publication;
  private Optional<Gap> heldBy = Optional.empty();
  private boolean needsHistory;
  private boolean readsCheckpoint;
  private Optional<Checkpoints.Committed> checkpointRead = Optional.empty();

  /** {@code transaction} returns the attempt's transaction, and begins it at the first call. */
  public Rerun(
      Project project,
      Ledger ledger,
      Planner planner,
      Run run,
      Plan plan,
      Attempt attempt,
      Supplier<Transaction> transaction,
      Consumer<String> warnings) {
    PlannedTask task = plan.task(attempt.task());
    this.project = project;
    this.ledger = ledger;
    this.planner = planner;
    this.run = run;
    this.warnings = warnings;
    this.lastWriteSeen = ledger.writes().newestId();
    this.history =
        new TaskHistory(ledger, new CurrentPipelines(project, ledger, planner), plan, task);
    this.writer =
        new RecordedWrite.Writer(
            history.key, run.dt(), run.span(), history.variant, attempt.id(), task.hash());
    this.guard = new OverwriteGuard(run, history);
    this.folders = new SharedFolders(history, guard, transaction);
    this.states =
        new TableStates(
            () -> project.engine(task.engine()), plan.period().partitioning().zone(), transaction);
    this.failedInputs = new FailedInputs(history, states);
  }

  /** Whether the task need not run, because later periods have replaced all that it would write. */
  public boolean isSuperseded() {
    return !run.byHand() && !run.forced() && new NewerWrites(history).supersedeIt();
  }

  /** Refuses an attempt that is already known to be wrong, and undoes what earlier runs wrote. */
  public void prepare(Instant now) {
    guard.requireLatestSnapshot(now);
    guard.requireNoNewerRows(this::obstacle);
    guard.requireNoUnknownRows(states);
    refuseIfHeld(failedInputs.certain());
    folders.checkPlaces();
    requireSameSide();
    if (!chooseRewind()) {
      goOnTop();
    } else if (!run.forced()
        && rewind.undone().stream()
            .anyMatch(write -> history.task.effects().consumes().contains(write.table()))) {
      throw guard.failure(
          "An earlier run for %s moved its files into %s, and they are nowhere else. Pass --force to replace them with those that are there now."
              .formatted(run.dt(), rewind.undone().get(0).place()));
    }
    inherited().ifPresent(this::takeBackInherited);
    needsHistory = rewind.steps().stream().anyMatch(this::keepsSomeRows);
    rewind.steps().forEach(step -> step.apply(states.rollback()));
  }

  /** Whether {@link #prepare} went back to old versions or single files, which a cluster cannot. */
  public boolean needsHistory() {
    return needsHistory;
  }

  private boolean keepsSomeRows(Rewind.Step step) {
    return step instanceof Rewind.RemoveFiles remove
        ? !remove.names().containsAll(states.rollback().fileNames(step.table(), step.partition()))
        : !((Rewind.ToVersion) step).empty();
  }

  /** A cluster engine has its own record of a table, even where the catalog is its metastore. */
  private void requireSameSide() {
    if (run.forced() || project.settings().catalog().isEmpty()) {
      return;
    }
    for (RecordedWrite write : history.earlier()) {
      if (write.standing()
          && write.kind().buildsOnBefore()
          && write.hasRows()
          && !history.tables.containsKey(write.target())
          && history.tables.containsValue(write.table())) {
        throw guard.failure(
            "%s has the rows that %s added on another engine, and this one cannot take them back. Run it there, or remove them and pass --force."
                .formatted(write.place(), write.writer()));
      }
    }
  }

  private Optional<Takeback> inherited() {
    return ledger.base().map(base -> new Takeback(project, base, planner, history.plan));
  }

  /**
   * In a trial, also undoes what the base's runs wrote for this period, where the trial has not
   * yet.
   */
  private void takeBackInherited(Takeback takeback) {
    BiPredicate<TableName, PartitionSpec> unwritten =
        (table, partition) ->
            history
                .partition(history.targetOf(table), partition)
                .writerOf(states.version(table, partition))
                .isEmpty();
    Rewind theirs = takeback.plan(history.key.task(), states);
    if (theirs.obstacle().isPresent()
        && theirs.undone().stream()
            .allMatch(
                write ->
                    unwritten.test(write.table(), write.partition())
                        || liesUnderOwnWrites(write, takeback))) {
      String what =
          "The base's rows for %s cannot be taken back: %s."
              .formatted(run.dt(), theirs.obstacle().get());
      if (!run.forced()) {
        throw guard.failure(what + " Pass --force to write on top of them.");
      }
      warnings.accept(what + " It writes on top of them.");
    }
    List<Rewind.Step> steps =
        theirs.steps().stream()
            .filter(
                step ->
                    step instanceof Rewind.RemoveFiles
                        || unwritten.test(step.table(), step.partition()))
            .filter(
                step ->
                    rewind.steps().stream()
                        .noneMatch(
                            own ->
                                own.table().equals(step.table())
                                    && own.partition().equals(step.partition())))
            .toList();
    requireReplay(
        theirs.undone().stream()
            .filter(
                write ->
                    steps.stream()
                        .anyMatch(
                            step ->
                                step.table().equals(write.table())
                                    && step.partition().equals(write.partition())))
            .toList());
    rewind =
        new Rewind(
            Stream.concat(rewind.steps().stream(), steps.stream()).toList(),
            rewind.undone(),
            rewind.obstacle());
  }

  /** Whether the trial has built on a version of the base that still has one of its writes. */
  private boolean liesUnderOwnWrites(RecordedWrite theirs, Takeback takeback) {
    List<RecordedWrite> own =
        history
            .partition(history.targetOf(theirs.table()), theirs.partition())
            .chain(states.version(theirs.table(), theirs.partition()));
    RecordedWrite oldest = own.get(own.size() - 1);
    // A write with files of its own was taken back by removing them, whatever the version.
    return theirs.files().isEmpty()
        && !PartitionHistory.isFirst(oldest)
        && takeback.holds(oldest.before(), theirs);
  }

  /** A trial replays none of the base's periods by itself, so their rows would be missing. */
  private void requireReplay(List<RecordedWrite> undone) {
    List<RecordedWrite> others =
        undone.stream()
            .filter(write -> !write.span().equals(history.span))
            .sorted(Comparator.comparing(write -> write.span().end()))
            .toList();
    if (others.stream().allMatch(this::willFollow)) {
      return;
    }
    RecordedWrite last = others.get(others.size() - 1);
    String what =
        "This takes back what the base's runs for %s to %s put in %s."
            .formatted(others.get(0).writer().dt(), last.writer().dt(), last.place());
    if (!run.forced()) {
      throw guard.failure(
          what + " Backfill those periods with this one, or pass --force to leave their rows out.");
    }
    warnings.accept(what);
  }

  /** Sets {@link #rewind}, and returns whether that rewind can be carried out. */
  private boolean chooseRewind() {
    RewindPlanner rewinds = new RewindPlanner(history, states);
    rewind = rewinds.preferred(target -> true, this::willRun);
    if (isPossible(rewind)) {
      return true;
    }
    rewind = rewinds.required(target -> true);
    boolean possible = isPossible(rewind);
    // A commit between reading the ledger and reading the table looks like a change by hand.
    Optional<RecordedWrite> other = othersSince().findFirst();
    if (other.isPresent()) {
      throw new Overtaken(other.get().place());
    }
    return possible;
  }

  private boolean willRun(TaskPeriod other) {
    return ledger.runs().isPending(other)
        || (other.sharesPeriodWith(history.key)
            && ledger.history().tasks(run.id()).stream()
                .anyMatch(own -> own.task().equals(other.task()) && !own.state().finished()));
  }

  /** Another task's rows may be undone only if that task will run again after this one. */
  private boolean isPossible(Rewind plan) {
    return plan.obstacle().isEmpty()
        && plan.undone().stream()
            .allMatch(write -> history.isEarlierRun(write) || willFollow(write));
  }

  private boolean willFollow(RecordedWrite write) {
    return write.span().compareEnd(history.span) >= 0
        && ledger.runs().isPending(history.successorOf(write));
  }

  private void goOnTop() {
    String why =
        rewind
            .obstacle()
            .or(this::obstacle)
            .orElse("the periods that were built on it are not being replayed with it");
    String what =
        "To run %s for %s, what was written for it and after it has to be taken back first, but %s."
            .formatted(history.key.task(), run.dt(), why);
    if (!run.forced()) {
      throw guard.failure(
          what
              + " Rebuild the table and backfill it, or pass --force to write on top of the rows that it has.");
    }
    warnings.accept(what + " It writes on top of those rows.");
    boolean merges = history.task.definition().task().merges();
    rewind =
        new Rewind(
            List.of(),
            rewind.undone().stream()
                .filter(write -> history.isEarlierRun(write) || (merges && willFollow(write)))
                .toList(),
            Optional.empty());
  }

  /** Why the replays that this task needs could not be scheduled. */
  private Optional<String> obstacle() {
    try (Replays replays =
        new Replays(project, ledger, new CurrentPipelines(project, ledger, planner))) {
      Replays.Outcome outcome = replays.require(history.plan, history.task, Replays.Manner.REFRESH);
      return outcome.obstacle().or(outcome::doubt);
    }
  }

  /**
   * Checks what the task has read. Call it before the task's checks, which would blame the data for
   * a missing period.
   */
  public void checkInputs(List<Activity.Read> reads) {
    refuseIfHeld(failedInputs.scanned(reads));
    guard.requireNothingNewerRead(reads, this::obstacle);
    if (!run.forced() && !reads.isEmpty()) {
      Optional<String> gone = history.result().flatMap(result -> droppedInput(result, reads));
      if (gone.isPresent()) {
        throw guard.failure(
            "%s ran for %s before, and %s. Pass --force to compute it without those rows."
                .formatted(history.key.task(), run.dt(), gone.get()));
      }
    }
  }

  /** A dropped partition counts only if a filter selects it. A full scan reads what exists. */
  private Optional<String> droppedInput(Result result, List<Activity.Read> reads) {
    if (TableStates.matchedBy(reads).containsAll(TableStates.matchedBy(result.inputs().reads()))) {
      return Optional.empty();
    }
    BiPredicate<TableName, PartitionSpec> selected =
        (table, partition) ->
            reads.stream()
                .filter(read -> read.table().equals(table) && read.predicate().isPresent())
                .anyMatch(read -> states.wouldMatch(read, partition));
    return new MissingInputs(ledger, history.definitions, history.plan, history.task, result)
        .partition(states, selected);
  }

  private void refuseIfHeld(Optional<Gap> gap) {
    if (gap.isPresent()) {
      heldBy = gap;
      throw guard.failure(FailedInputs.describe(gap.get()));
    }
  }

  /** The task of another period that is, or is likely to be, the cause of this one's failure. */
  public Optional<TaskPeriod> cause() {
    return heldBy
        .or(failedInputs::possible)
        .map(gap -> gap.heldBy().orElse(gap.key()))
        .filter(key -> !key.sharesPeriodWith(history.key));
  }

  /** Decides what is published. {@code reads} excludes the scans of the task's checks. */
  public void settle(Optional<Transaction> transaction, List<Activity.Read> reads) {
    Publication settled = new Publication(run, writer, history, guard, rewind, warnings);
    transaction.ifPresent(
        open -> {
          inherited().ifPresent(base -> base.withdraw(history.key.task(), open));
          settled.addTables(open, reads);
        });
    folders.checkTables(settled.writes);
    settled.addPlaces();
    publication = settled;
  }

  /** The staged writes that left their partition unchanged, each with the version it keeps. */
  public List<Activity.Write> unchangedAmong(List<Activity.Write> staged) {
    Map<List<Object>, String> versions = publication == null ? Map.of() : publication.unchanged;
    List<Activity.Write> unchanged = new ArrayList<>();
    for (Activity.Write write : staged) {
      String version = versions.get(List.of(write.table(), write.partition()));
      if (version != null && !write.version().isEmpty()) {
        unchanged.add(
            new Activity.Write(
                write.table(),
                write.partition(),
                version,
                write.rows(),
                write.bytes(),
                write.files(),
                false));
      }
    }
    return unchanged;
  }

  /** The checkpoint that the attempt starts from. Every call gives the same one. */
  public synchronized Optional<Checkpoint> checkpoint() {
    if (!readsCheckpoint) {
      checkpointRead = ledger.checkpoints().before(writer);
      readsCheckpoint = true;
    }
    return checkpointRead
        .map(Checkpoints.Committed::checkpoint)
        .or(() -> inherited().flatMap(base -> base.checkpoint(history.key.task())));
  }

  /** Records the attempt's success. It throws {@link Overtaken} to prevent the commit. */
  public synchronized void record(AttemptDetail detail, Optional<Checkpoint> checkpoint) {
    if (readsCheckpoint && !checkpointRead.equals(ledger.checkpoints().before(writer))) {
      throw new Overtaken("the task's checkpoint");
    }
    if (publication != null) {
      recordWrites(publication);
    }
    checkpoint.ifPresent(saved -> ledger.checkpoints().add(writer, saved));
    if (writer.plain()) {
      Result result =
          new Result(
              history.key,
              run.dt(),
              run.span(),
              run.id(),
              writer.attemptId(),
              writer.definition(),
              lastWriteSeen,
              detail,
              Optional.empty(),
              "");
      ledger.results().put(result);
      ledger.gaps().close(history.key);
    }
  }

  private void recordWrites(Publication settled) {
    List<RecordedWrite> writes = withOthersSince(settled.writes);
    ledger.writes().setStanding(settled.takenBack, false);
    ledger.writes().setStanding(settled.uncovered, false);
    List<RecordedWrite> kept =
        history.earlier().stream()
            .filter(write -> write.standing() && history.isOwn(write))
            .filter(write -> !settled.takenBack.contains(write))
            .toList();
    ledger.writes().handOver(kept, writer);
    ledger.writes().add(writes);
    Set<RecordedWrite> rewound = new HashSet<>(rewind.undone());
    Map<TaskPeriod, RecordedWrite> others = new LinkedHashMap<>();
    settled.takenBack.stream()
        .filter(write -> write.writer().plain() || rewound.contains(write))
        .filter(write -> !history.isEarlierRun(write))
        .forEach(write -> others.putIfAbsent(write.key(), write));
    others.forEach((key, write) -> reopen(key, write, rewound.contains(write)));
  }

  /**
   * Reopens a task whose rows were undone. A later period that a forced run overwrote stays
   * complete, and only becomes stale.
   */
  private void reopen(TaskPeriod key, RecordedWrite write, boolean rewound) {
    if (run.forced() && !rewound && write.writer().isLaterThan(history.span)) {
      return;
    }
    String reason = "%s took back its rows in %s.".formatted(writer, write.place());
    Result.Undoing undoing = new Result.Undoing(Optional.empty(), reason);
    ledger.results().of(key).ifPresent(result -> ledger.periods().reopen(result, undoing));
    TaskPeriod successor = history.successorOf(write);
    Optional<TaskPeriod> cause =
        Optional.of(history.key).filter(own -> !own.sharesPeriodWith(successor));
    Optional<PlannedTask> task = history.definitions.task(successor);
    if (task.isPresent()) {
      List<Access.Write> writes = task.get().access().writes();
      String dt = write.writer().dt();
      ledger.gaps().put(new Gap(successor, dt, write.span(), State.UNDONE, writes, cause));
    }
  }

  /** What has been written to the task's tables since the attempt began. */
  private Stream<RecordedWrite> othersSince() {
    return ledger.writes().since(lastWriteSeen).stream()
        .filter(
            other -> other.kind() != Kind.SUPERSEDED && history.tables.containsKey(other.target()));
  }

  /** Moves appends on top of concurrent appends. Any other concurrent write is a conflict. */
  private List<RecordedWrite> withOthersSince(List<RecordedWrite> writes) {
    Map<List<Object>, RecordedWrite> newest = new HashMap<>();
    if (!writes.isEmpty()) {
      othersSince().forEach(other -> newest.put(List.of(other.target(), other.partition()), other));
    }
    List<RecordedWrite> current = new ArrayList<>();
    for (RecordedWrite write : writes) {
      RecordedWrite other = newest.get(List.of(write.target(), write.partition()));
      if (other == null || other.after().equals(write.before())) {
        current.add(write);
      } else if (write.kind() == Kind.APPEND && other.kind() == Kind.APPEND) {
        current.add(write.on(other.after()));
      } else {
        throw new Overtaken(other.place());
      }
    }
    return current;
  }
}

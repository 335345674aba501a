package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.commit.CommitJournal.Recorded;
import dev.skep.embedded.metastore.commit.CommitJournal.Stage;
import dev.skep.embedded.staging.CommitLock;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.TableName;
import dev.skep.store.Handle;
import dev.skep.store.OutcomeUnknownException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Commits on a metastore, which changes only one table at a time. A commit records its intent,
 * makes all its changes visible, and is then decided in one transaction of the store. Until then it
 * can be undone, and from then on it only has folders to tidy. So a task that has succeeded is
 * visible to every engine, and one that has not leaves no row behind.
 */
public final class Committer {
  /** Queries in other engines may still be reading a side folder, however short the retention. */
  private static final Duration SHORTEST_RETENTION = Duration.ofHours(1);

  private final MetastoreClient client;
  private final CommitJournal journal;
  private final CommitLock lock;
  private final Clock clock;
  private final Duration grace;

  /** The tables of commits that could be neither finished nor undone, with the cause. */
  private volatile Map<TableName, RuntimeException> stuck = Map.of();

  /** {@code grace} is how long a folder stays as it was after its owner has been pointed away. */
  public Committer(
      MetastoreClient client, CommitJournal journal, CommitLock lock, Clock clock, Duration grace) {
    this.client = client;
    this.journal = journal;
    this.lock = lock;
    this.clock = clock;
    this.grace = grace;
  }

  /** Reads the metastore and its files as they are between this project's commits. */
  public <T> T settled(FileMover mover, Supplier<T> read) {
    OptionalLong last = journal.lastIfSettled();
    if (last.isPresent()) {
      stuck = Map.of();
      T result = read.get();
      if (journal.lastIfSettled().equals(last)) {
        return result;
      }
    }
    return exclusively(mover, read);
  }

  /** Takes the commit lock, and first settles what crashed processes have left. */
  public <T> T exclusively(FileMover mover, Supplier<T> work) {
    return lock.holding(
        () -> {
          recover(mover);
          return work.get();
        });
  }

  /** Throws if a table is in the middle of a commit that cannot be settled. */
  public void requireSettled(TableName table) {
    RuntimeException cause = stuck.get(table);
    if (cause != null) {
      throw new EngineException(
          EngineException.Kind.PLATFORM,
          "An interrupted commit to "
              + table
              + " can be neither finished nor undone: "
              + StorageFailures.reason(cause)
              + " Skep tries again each time that the table is used.",
          cause);
    }
  }

  private void recover(FileMover mover) {
    Map<TableName, RuntimeException> failures = new HashMap<>();
    for (Recorded commit :
        journal.lastIfSettled().isPresent() ? List.<Recorded>of() : journal.unsettled()) {
      CommitIntent intent = journal.intent(commit);
      if (journal.store().isReadOnly()) {
        if (commit.stage() != Stage.DECIDED) {
          intent
              .tables()
              .forEach(
                  table ->
                      failures.put(
                          table,
                          new IllegalStateException(
                              "only the settings that made it may change the table")));
        }
        continue;
      }
      try {
        settle(commit.number(), commit.stage(), new CommitSteps(intent, client, mover), Map.of());
      } catch (UncheckedIOException | EngineException e) {
        intent.tables().forEach(table -> failures.put(table, e));
      }
    }
    stuck = failures;
  }

  private void settle(long number, Stage stage, CommitSteps steps, Map<String, String> sources) {
    if (stage == Stage.DECIDED) {
      steps.finish(sources).forEach(folder -> journal.abandon(number, folder));
      journal.advance(number, Stage.DECIDED, Stage.FINISHED);
    } else if (stage == Stage.UNDOING || journal.advance(number, Stage.INTENDED, Stage.UNDOING)) {
      steps.undo().forEach(folder -> journal.abandon(number, folder));
      journal.advance(number, Stage.UNDOING, Stage.UNDONE);
    }
  }

  /**
   * As {@link dev.skep.embedded.catalog.Catalog#commit}. Call it {@link #exclusively}.
   *
   * @param sources the locations of the added files, by name
   */
  public CommitOutcome commit(
      CommitIntent intent,
      Map<String, String> sources,
      FileMover mover,
      Consumer<Handle> hook,
      Consumer<String> messages) {
    intent.tables().forEach(this::requireSettled);
    CommitSteps steps = new CommitSteps(intent, client, mover);
    long number = journal.record(intent, clock.instant());
    try {
      steps.apply(sources);
      mover.probe().accept("decide");
      journal.store().update(handle -> decide(number, hook, handle));
    } catch (OutcomeUnknownException e) {
      return new CommitOutcome.Unknown(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      return undo(number, steps, e);
    }
    try {
      awaitReaders(intent);
      settle(number, Stage.DECIDED, steps, sources);
    } catch (RuntimeException e) {
      messages.accept(
          StorageFailures.warning("the write is committed, but its folders are not up to date: ", e)
              + " Skep will try again.");
    }
    return new CommitOutcome.Committed();
  }

  private void decide(long number, Consumer<Handle> hook, Handle handle) {
    if (!journal.advance(number, Stage.INTENDED, Stage.DECIDED)) {
      throw new EngineException(
          EngineException.Kind.PLATFORM,
          "Another process undid this commit. Processes that share a store must share the warehouse's folder for locks too.",
          null);
    }
    hook.accept(handle);
  }

  private CommitOutcome undo(long number, CommitSteps steps, RuntimeException failure) {
    try {
      journal.advance(number, Stage.INTENDED, Stage.UNDOING);
      settle(number, Stage.UNDOING, steps, Map.of());
    } catch (RuntimeException e) {
      return new CommitOutcome.Unknown(
          StorageFailures.reason(failure)
              + " The commit failed, and Skep will undo it the next time that it reaches the metastore and the files.");
    }
    if (MetastoreClient.isRace(failure)) {
      return new CommitOutcome.Conflict(
          StorageFailures.reason(failure) + " Nothing was written. Run it again.");
    }
    throw failure;
  }

  /** Gives a query that has just looked up a location the time to list its files. */
  private void awaitReaders(CommitIntent intent) {
    if (intent.folders().stream().anyMatch(FolderSwitch::detour)) {
      try {
        Thread.sleep(grace.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Deletes the replaced files and side folders of the commits that are older than the retention.
   */
  public void expire(Duration retention, FileMover mover) {
    Instant oldestKept =
        clock.instant().minus(Collections.max(List.of(retention, SHORTEST_RETENTION)));
    if (journal.settledBefore(oldestKept).isEmpty()) {
      return;
    }
    exclusively(
        mover,
        () -> {
          for (Recorded commit : journal.settledBefore(oldestKept)) {
            CommitIntent intent = journal.intent(commit);
            new CommitSteps(intent, client, mover).leaveSides();
            intent.folders().stream()
                .filter(folder -> folder.detour() || !folder.removed().isEmpty())
                .forEach(folder -> mover.deleteArea(folder.area()));
            journal.forget(commit.number());
          }
          return true;
        });
  }
}

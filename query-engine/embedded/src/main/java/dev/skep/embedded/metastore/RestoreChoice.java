package dev.skep.embedded.metastore;

import dev.skep.embedded.metastore.commit.CommitJournal;
import dev.skep.embedded.metastore.commit.CommitJournal.PastChange;
import dev.skep.embedded.warehouse.NamedPeriod;
import dev.skep.engine.EngineException;
import dev.skep.engine.History;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out which recorded changes a request to restore means. They come oldest first. */
record RestoreChoice(CommitJournal journal) {
  /** Starts the run id of a restore's own commit. */
  static final String RESTORE = "restore-";

  List<PastChange> of(History.Request request) {
    List<PastChange> chosen;
    if (request instanceof History.LastWrite last) {
      chosen = ofTable(last.table());
    } else if (request instanceof History.LastWriteOfPeriod period) {
      chosen = ofPeriod(period.table(), period.dt());
    } else {
      String run = ((History.Run) request).id();
      chosen = run.isEmpty() ? List.of() : journal.changesOfRun(run);
      if (chosen.isEmpty()) {
        throw refusal(
            "There is nothing to restore of run "
                + run
                + ": it changed no table, or what it replaced has expired.");
      }
    }
    for (PastChange past : chosen) {
      if (past.change().renames()) {
        throw refusal(
            "That write renamed "
                + past.change().before().orElseThrow().name().table()
                + " to "
                + past.change().name().table()
                + ". On a metastore, undo that with ALTER TABLE ... RENAME.");
      }
    }
    return chosen;
  }

  private List<PastChange> ofTable(TableName table) {
    List<PastChange> history = journal.changesOf(table);
    List<PastChange> writes =
        history.stream()
            .filter(
                past ->
                    past.change().rows().isPresent()
                        || past.change().before().isEmpty()
                        || past.change().after().isEmpty()
                        || past.change().renames())
            .toList();
    PastChange last = lastOf(writes.isEmpty() ? history : writes, table.toString());
    List<PastChange> own = history.stream().filter(past -> past.change().name().isTable()).toList();
    long since =
        own.stream()
                .filter(past -> past.commit() == last.commit())
                .findFirst()
                .filter(past -> past.change().before().isEmpty())
                .isPresent()
            ? precedingDrop(
                own,
                last,
                table + " created it, so it replaced nothing. To remove it, use DROP TABLE.")
            : last.commit();
    return withRejects(table, history, since, last.commit(), past -> true);
  }

  private List<PastChange> ofPeriod(TableName table, String dt) {
    List<PastChange> partitions =
        journal.changesOf(table).stream()
            .filter(past -> past.change().name().isPartition())
            .toList();
    List<PartitionSpec> specs = partitions.stream().map(RestoreChoice::specOf).toList();
    if (specs.isEmpty()) {
      throw refusal(
          "Skep keeps no write to a partition of "
              + table
              + ". If it has no partitions, restore it without --dt.");
    }
    PartitionSpec period =
        NamedPeriod.of(dt, List.copyOf(specs.get(specs.size() - 1).values().keySet()), specs);
    List<PastChange> history =
        partitions.stream().filter(past -> specOf(past).matches(period)).toList();
    PastChange last = lastOf(history, period + " of " + table);
    boolean isNew =
        history.stream()
            .noneMatch(
                past -> past.commit() == last.commit() && past.change().before().isPresent());
    long since =
        isNew
            ? precedingDrop(
                history,
                last,
                period
                    + " of "
                    + table
                    + " created it, so it replaced nothing. To remove it, use ALTER TABLE ... DROP PARTITION.")
            : last.commit();
    return withRejects(
        table,
        history,
        since,
        last.commit(),
        past -> specOf(past).values().values().containsAll(period.values().values()));
  }

  /** Dropping something and creating it again counts as replacing it, even in separate commits. */
  private static long precedingDrop(List<PastChange> history, PastChange last, String otherwise) {
    OptionalLong drop =
        history.stream()
            .filter(past -> past.commit() < last.commit() && past.change().after().isEmpty())
            .mapToLong(PastChange::commit)
            .max();
    return last.run().startsWith(RESTORE)
        ? last.commit()
        : drop.orElseThrow(() -> refusal("The last write to " + otherwise));
  }

  private List<PastChange> withRejects(
      TableName table,
      List<PastChange> history,
      long first,
      long last,
      Predicate<PastChange> ofRejects) {
    Stream<PastChange> rejects =
        journal.changesOf(new TableName(table.database(), table.table() + "_rejects")).stream()
            .filter(ofRejects);
    return Stream.concat(history.stream(), rejects)
        .filter(past -> past.commit() >= first && past.commit() <= last)
        .toList();
  }

  private static PastChange lastOf(List<PastChange> history, String what) {
    if (history.isEmpty()) {
      throw refusal(
          "Skep keeps no write to "
              + what
              + ": this project made none, or what it replaced has expired. To keep it longer, raise `retention` in the settings.");
    }
    return history.get(history.size() - 1);
  }

  private static PartitionSpec specOf(PastChange past) {
    return PartitionSpec.ofPath(past.change().name().partition());
  }

  static EngineException refusal(String reason) {
    return new EngineException(EngineException.Kind.DATA, reason, null);
  }
}

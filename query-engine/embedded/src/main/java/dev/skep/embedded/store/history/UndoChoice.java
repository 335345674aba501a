package dev.skep.embedded.store.history;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.store.rows.CatalogRows;
import dev.skep.embedded.store.rows.CatalogRows.KeyedPartition;
import dev.skep.embedded.store.rows.CommitLog;
import dev.skep.embedded.store.rows.Versioned;
import dev.skep.embedded.warehouse.NamedPeriod;
import dev.skep.engine.EngineException;
import dev.skep.engine.History;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.TableName;
import dev.skep.store.Handle;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Works out which commits a request to restore means, and refuses what cannot be undone. */
public final class UndoChoice {
  /** Starts the run id of a restore's own commit. */
  public static final String RESTORE = "restore-";

  private final CatalogRows rows;
  private final CommitLog log;
  private final boolean overBase;
  private final Map<Long, Long> tables = new TreeMap<>();
  private final Map<PartitionKey, Long> partitions = new TreeMap<>();

  private UndoChoice(Handle store, boolean overBase) {
    this.overBase = overBase;
    this.rows = new CatalogRows(store);
    this.log = new CommitLog(store);
  }

  /**
   * @param overBase whether a first write may have hidden the rows of a base, which come back
   */
  public static UndoChoice of(History.Request request, Handle store, boolean overBase) {
    UndoChoice choice = new UndoChoice(store, overBase);
    if (request instanceof History.LastWrite last) {
      choice.ofTable(last.table());
    } else if (request instanceof History.LastWriteOfPeriod period) {
      choice.ofPeriod(period.table(), period.dt());
    } else {
      choice.ofRun((History.Run) request);
    }
    return choice;
  }

  /** By table id, the first commit to undo in each definition. */
  Map<Long, Long> tables() {
    return tables;
  }

  /** The first commit to undo in each partition, in order of the keys. */
  Map<PartitionKey, Long> partitions() {
    return partitions;
  }

  private void ofTable(TableName name) {
    Optional<Table> live = live(name);
    Optional<Versioned<Entry>> dropped = lastDropped(name);
    if (live.isEmpty()) {
      Versioned<Entry> last = dropped.orElseThrow(() -> noTable(name));
      addWhole((Table) last.value(), requireKept(last.died(), name.toString()));
      lastDropped(rejectsOf(name))
          .filter(rejects -> rejects.died() == last.died() && live(rejectsOf(name)).isEmpty())
          .ifPresent(rejects -> addWhole((Table) rejects.value(), last.died()));
      return;
    }
    Table table = live.get();
    List<Versioned<Entry>> versions = rows.entriesOfTable(table.id());
    long created = versions.stream().mapToLong(Versioned::born).min().orElseThrow();
    List<Versioned<KeyedPartition>> history = rows.partitions(table, PartitionFilter.ALL, 0);
    long written = lastWrite(table.definition().view().isPresent() ? versions : history, created);
    long commit = requireKept(written, name.toString());
    boolean isNew = versions.stream().noneMatch(version -> version.existedAt(commit - 1));
    if (isNew) {
      // Dropping and creating a table counts as replacing it, even in separate commits.
      dropped
          .filter(before -> before.died() > log.state().horizon())
          .ifPresent(before -> addWhole((Table) before.value(), before.died()));
      if (tables.isEmpty() && !isRestore(commit) && !overBase) {
        throw refusal(
            "The last write to "
                + name
                + " created it, so it replaced nothing. To remove it, use DROP TABLE.");
      }
      addWhole(table, commit);
      return;
    }
    addWrite(table, commit, spec -> true);
    live(rejectsOf(name)).ifPresent(rejects -> addWrite(rejects, commit, spec -> true));
    if (versions.stream().anyMatch(version -> version.isLive() && version.born() == commit)) {
      tables.merge(table.id(), commit, Math::min);
    }
  }

  private void ofPeriod(TableName name, String dt) {
    Table table = live(name).orElse(null);
    if (table == null) {
      String dropped = "The table " + name + " was dropped. Restore it without --dt.";
      throw lastDropped(name).isPresent() ? refusal(dropped) : noTable(name);
    }
    List<String> columns =
        table.definition().partitionColumns().stream().map(TableColumn::name).toList();
    if (columns.isEmpty()) {
      throw refusal("The table " + name + " has no partitions. Restore it without --dt.");
    }
    List<Versioned<KeyedPartition>> all = rows.partitions(table, PartitionFilter.ALL, 0);
    PartitionSpec period =
        NamedPeriod.of(dt, columns, all.stream().map(UndoChoice::specOf).toList());
    List<Versioned<KeyedPartition>> history =
        all.stream().filter(row -> specOf(row).matches(period)).toList();
    if (history.isEmpty()) {
      throw refusal(
          "The table " + name + " has no partition " + period + ", now or in its history.");
    }
    long commit = requireKept(lastWrite(history, 0), period + " of " + name);
    if (history.stream().noneMatch(row -> row.existedAt(commit - 1))
        && !isRestore(commit)
        && !overBase) {
      // A script that drops a partition and writes it again has replaced it.
      long dropped = lastWrite(history.stream().filter(row -> !row.isLive()).toList(), 0);
      if (dropped <= log.state().horizon()) {
        throw refusal(
            "The last write to %s of %s created it, so it replaced nothing. To remove it, use ALTER TABLE ... DROP PARTITION."
                .formatted(period, name));
      }
      addWrite(table, dropped, spec -> spec.matches(period));
    }
    addWrite(table, commit, spec -> spec.matches(period));
    Predicate<PartitionSpec> ofPeriod =
        spec -> spec.values().values().containsAll(period.values().values());
    live(rejectsOf(name)).ifPresent(rejects -> addWrite(rejects, commit, ofPeriod));
  }

  private void ofRun(History.Run run) {
    List<Long> commits = run.id().isEmpty() ? List.of() : log.commitsOfRun(run.id());
    if (commits.isEmpty()) {
      throw refusal(
          "There is nothing to restore of run "
              + run.id()
              + ": it changed no table, or what it replaced has expired.");
    }
    requireKept(commits.get(0), "run " + run.id());
    for (long commit : commits) {
      rows.partitionsChangedBy(commit).forEach(row -> addPartition(row, commit));
      for (Versioned<Entry> version : rows.entriesChangedBy(commit)) {
        if (version.value() instanceof Table table) {
          tables.merge(table.id(), commit, Math::min);
        }
      }
    }
    if (!run.force()) {
      for (Versioned<KeyedPartition> row : rows.partitions(partitions.keySet(), 0)) {
        PartitionKey key = row.value().key();
        long since = Math.max(commits.get(0), partitions.getOrDefault(key, 0L));
        if (row.lastChange() > since && !commits.contains(row.lastChange())) {
          String part = specOf(row).values().isEmpty() ? "" : specOf(row) + " of ";
          Table table = (Table) rows.entriesOfTable(key.table()).get(0).value();
          throw refusal(
              "Since run %s, %s%s has been written again. Restoring the run would undo that too: add --force if you want it to."
                  .formatted(run.id(), part, table.name()));
        }
      }
    }
    tables.keySet().removeIf(id -> isBuiltUpon(id, commits));
  }

  /** Whether later writes, such as other periods, may rely on a table's definition. */
  private boolean isBuiltUpon(long id, List<Long> commits) {
    long since = tables.getOrDefault(id, 0L);
    List<Versioned<Entry>> versions = rows.entriesOfTable(id);
    if (versions.stream().noneMatch(Versioned::isLive)) {
      return false;
    }
    return versions.stream().anyMatch(row -> row.born() > since && !commits.contains(row.born()))
        || rows.partitions((Table) versions.get(0).value(), PartitionFilter.ALL, since).stream()
            .filter(row -> row.isLive() && row.born() > since)
            .anyMatch(row -> !partitions.containsKey(row.value().key()));
  }

  private void addWhole(Table table, long commit) {
    tables.merge(table.id(), commit, Math::min);
    rows.partitions(table, PartitionFilter.ALL, commit - 1)
        .forEach(row -> addPartition(row, commit));
  }

  private void addWrite(Table table, long commit, Predicate<PartitionSpec> wanted) {
    for (Versioned<KeyedPartition> row : rows.partitionsChangedBy(commit)) {
      if (row.value().key().table() == table.id() && wanted.test(specOf(row))) {
        addPartition(row, commit);
      }
    }
  }

  private void addPartition(Versioned<KeyedPartition> row, long commit) {
    partitions.merge(row.value().key(), commit, Math::min);
  }

  private static long lastWrite(List<? extends Versioned<?>> history, long otherwise) {
    return history.stream().mapToLong(Versioned::lastChange).max().orElse(otherwise);
  }

  private Optional<Table> live(TableName name) {
    return rows.entries(Entry.Key.ofTable(name), Versioned.NEVER - 1).stream()
        .map(row -> (Table) row.value())
        .findFirst();
  }

  /** The last table of that name that was dropped, and not just renamed. */
  private Optional<Versioned<Entry>> lastDropped(TableName name) {
    return rows.entries(Entry.Key.ofTable(name), 0).stream()
        .filter(
            row ->
                !row.isLive()
                    && rows.entriesOfTable(((Table) row.value()).id()).stream()
                        .allMatch(other -> other.died() <= row.died()))
        .max(Comparator.comparingLong(Versioned::died));
  }

  private long requireKept(long commit, String what) {
    if (commit <= log.state().horizon()) {
      throw refusal(
          "What the last write to %s replaced has expired. To keep it longer, raise `retention` in the settings."
              .formatted(what));
    }
    return commit;
  }

  private boolean isRestore(long commit) {
    return log.runOf(commit).startsWith(RESTORE);
  }

  private EngineException noTable(TableName name) {
    List<String> known =
        rows.entries(Entry.Kind.TABLE, name.database(), 0).stream()
            .map(row -> ((Table) row.value()).name().toString())
            .toList();
    return refusal(
        "There is no table %s, and no dropped one that is still kept.%s"
            .formatted(name, Spelling.didYouMean(name.toString(), known)));
  }

  private static TableName rejectsOf(TableName name) {
    return new TableName(name.database(), name.table() + "_rejects");
  }

  private static PartitionSpec specOf(Versioned<KeyedPartition> row) {
    return row.value().partition().spec();
  }

  static EngineException refusal(String reason) {
    return new EngineException(EngineException.Kind.DATA, reason, null);
  }
}

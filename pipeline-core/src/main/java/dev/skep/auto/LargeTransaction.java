package dev.skep.auto;

import dev.skep.engine.Activity;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Dependency;
import dev.skep.engine.ForwardingTransaction;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.Rollback;
import dev.skep.engine.RowSink;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.Scripts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A cluster's transaction that reports the versions of the shared catalog in place of its own, and
 * gives one to what it publishes. So the ledger has one history for a table, whichever side wrote
 * it.
 */
final class LargeTransaction extends ForwardingTransaction {
  private static final Pattern ENSURES_TABLE =
      Pattern.compile("(?is)create\\s+(external\\s+)?table\\s+if\\b(?!.*\\bselect\\s)");

  private final CatalogVersions versions;

  LargeTransaction(Transaction cluster, CatalogVersions versions) {
    super(cluster);
    this.versions = versions;
  }

  /**
   * If two clients create one table at once, the metastore deletes its folder for the loser, with
   * any rows that the winner has put there. So the two sides take turns.
   */
  @Override
  public void execute(SqlText script, RowSink results) {
    for (SqlText statement : Scripts.split(script)) {
      if (ENSURES_TABLE.matcher(statement.text()).lookingAt()) {
        versions.catalog.betweenCommits(() -> super.execute(statement, results));
      } else {
        super.execute(statement, results);
      }
    }
  }

  @Override
  public String version(TableName table, PartitionSpec partition) {
    return versions.of(table, partition);
  }

  @Override
  public List<PartitionVersion> partitions(TableName table, PartitionSpec partial) {
    Map<PartitionSpec, PartitionVersion> known = new HashMap<>();
    versions
        .partitions(table, partial)
        .forEach(partition -> known.put(partition.spec(), partition));
    super.activity().writes().stream()
        .filter(write -> write.table().equals(table))
        .forEach(write -> known.put(write.partition(), versions.written(write.partition())));
    return super.partitions(table, partial).stream()
        .map(partition -> known.getOrDefault(partition.spec(), partition))
        .toList();
  }

  @Override
  public Optional<String> fingerprint(Dependency dependency) {
    return versions.fingerprint(dependency);
  }

  @Override
  public Activity activity() {
    return translated(super.activity());
  }

  private Activity translated(Activity activity) {
    Map<Dependency, String> dependencies = new HashMap<>();
    Stream.concat(
            activity.dependencies().keySet().stream(),
            activity.reads().stream().map(read -> Dependency.ofTable(read.table())))
        .forEach(used -> fingerprint(used).ifPresent(print -> dependencies.put(used, print)));
    return new Activity(
        activity.reads().stream().map(this::translated).toList(),
        activity.writes().stream()
            .map(
                write ->
                    new Activity.Write(
                        write.table(),
                        write.partition(),
                        versions.written(write.partition()).version(),
                        write.rows(),
                        write.bytes(),
                        write.files(),
                        write.replacedRows()))
            .toList(),
        dependencies,
        activity.figures());
  }

  private Activity.Read translated(Activity.Read read) {
    return new Activity.Read(
        read.table(),
        read.predicate(),
        read.matched().stream()
            .map(
                found ->
                    new PartitionVersion(
                        found.spec(), versions.read(read.table(), found.spec()), found.author()))
            .filter(found -> !found.version().equals(PartitionChange.ABSENT))
            .toList());
  }

  /** It leaves {@link Rollback#isIntact} true, since these versions change with the files. */
  @Override
  public Rollback rollback() {
    Rollback cluster = super.rollback();
    return new Rollback() {
      @Override
      public List<PartitionChange> changes() {
        return cluster.changes().stream().map(LargeTransaction.this::translated).toList();
      }

      @Override
      public void clear(TableName table, PartitionSpec partition) {
        cluster.clear(table, partition);
      }

      @Override
      public void drop(TableName table, PartitionSpec partition) {
        cluster.drop(table, partition);
      }
    };
  }

  private PartitionChange translated(PartitionChange change) {
    return new PartitionChange(
        change.table(),
        change.partition(),
        change.before().equals(PartitionChange.ABSENT)
            ? PartitionChange.ABSENT
            : versions.of(change.table(), change.partition()),
        change.after().equals(PartitionChange.ABSENT)
            ? PartitionChange.ABSENT
            : versions.written(change.partition()).version(),
        change.wasEmpty(),
        change.appends(),
        change.rows(),
        change.files());
  }

  @Override
  public CommitOutcome commit(CommitHook hook) {
    List<PartitionChange> changes = super.rollback().changes();
    // The hook runs inside a transaction of the store, where the catalog must not be asked.
    activity();
    CommitOutcome outcome =
        super.commit(
            hook.equals(CommitHook.NONE)
                ? hook
                : (store, activity) -> hook.beforeCommit(store, translated(activity)));
    if (outcome instanceof CommitOutcome.Committed && !changes.isEmpty()) {
      versions.stamp(changes);
    }
    return outcome;
  }

  @Override
  public void close() {
    try (versions) {
      super.close();
    }
  }
}

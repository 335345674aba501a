package dev.skep.auto;

import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.Dependency;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.session.SqlSession;
import dev.skep.task.TaskFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The versions that the embedded engine sees in the shared catalog, for one transaction on the
 * cluster.
 */
final class CatalogVersions implements AutoCloseable {
  final SharedCatalog catalog;
  private final SessionOptions options;
  private final Author author;
  private final SharedCatalog.Versioning reading;
  private final SharedCatalog.Versioning stamping;
  private final Map<List<Object>, String> atStart = new HashMap<>();
  private final Map<List<Object>, String> seen = new HashMap<>();
  private final Map<Dependency, Optional<String>> fingerprints = new HashMap<>();

  CatalogVersions(
      QueryEngine embedded, SessionOptions options, Author author, Set<TableName> inputs) {
    this.catalog = (SharedCatalog) embedded;
    this.options = options;
    this.author = author;
    SqlSession.once(
        embedded,
        options,
        before -> {
          for (TableName table : inputs) {
            TableVersions.unlessUnreadable(
                    () -> before.partitions(table, PartitionSpec.NONE), List.<PartitionVersion>of())
                .forEach(
                    partition ->
                        atStart.put(List.of(table, partition.spec()), partition.version()));
          }
          return true;
        });
    this.reading = catalog.beginVersioning(options, author);
    this.stamping = catalog.beginVersioning(options, author);
  }

  /** The committed version. Every call gives the same one. */
  String of(TableName table, PartitionSpec partition) {
    return seen.computeIfAbsent(
        List.of(table, partition),
        key -> TableVersions.of(reading.transaction(), table, partition));
  }

  /**
   * The version that a query read. It is looked up only after the query, so a commit meanwhile is
   * taken to have come too late for it, which leaves the task stale.
   */
  String read(TableName table, PartitionSpec partition) {
    String now = of(table, partition);
    String then =
        atStart.getOrDefault(List.of(table, partition), PartitionVersion.committedPart(now));
    return then.equals(PartitionVersion.committedPart(now)) || now.equals(TableVersions.UNREADABLE)
        ? now
        : then;
  }

  List<PartitionVersion> partitions(TableName table, PartitionSpec partial) {
    return TableVersions.unlessUnreadable(
        () -> reading.transaction().partitions(table, partial), List.of());
  }

  Optional<String> fingerprint(Dependency dependency) {
    return fingerprints.computeIfAbsent(
        dependency,
        key ->
            TableVersions.unlessUnreadable(
                () -> reading.transaction().fingerprint(key), Optional.empty()));
  }

  /** The partition as the transaction will leave it. */
  PartitionVersion written(PartitionSpec partition) {
    return new PartitionVersion(partition, stamping.version(), author);
  }

  /**
   * Gives the published partitions their {@link #written} version. If that fails, they look as if
   * another program had written them, so a rerun refuses to build on them and doubles nothing.
   */
  void stamp(List<PartitionChange> published) {
    Transaction transaction = stamping.transaction();
    String problem;
    try {
      for (PartitionChange change : published) {
        if (isStampable(transaction, change)) {
          // A change to no file gives a version to the files that are there.
          transaction.rollback().removeFiles(change.table(), change.partition(), Set.of());
        }
      }
      CommitOutcome outcome = transaction.commit(CommitHook.NONE);
      problem =
          outcome instanceof CommitOutcome.Conflict conflict
              ? conflict.reason()
              : outcome instanceof CommitOutcome.Unknown unknown ? unknown.reason() : null;
    } catch (RuntimeException e) {
      problem = TaskFailure.of(e).getMessage();
    }
    if (problem != null) {
      options
          .messages()
          .accept(
              "The rows are published, but the metastore has not recorded which run wrote them: "
                  + problem);
    }
  }

  /** Only Hive may change a transactional table, even in its properties. */
  private static boolean isStampable(Transaction transaction, PartitionChange change) {
    String version = TableVersions.of(transaction, change.table(), change.partition());
    return !version.equals(PartitionChange.ABSENT)
        && !version.equals(TableVersions.UNREADABLE)
        && transaction
            .table(change.table())
            .filter(table -> !Boolean.parseBoolean(table.properties().get("transactional")))
            .isPresent();
  }

  @Override
  public void close() {
    try (Session unusedReading = reading.session();
        Session unusedStamping = stamping.session()) {
      // Closes both, even if one fails.
    }
  }
}

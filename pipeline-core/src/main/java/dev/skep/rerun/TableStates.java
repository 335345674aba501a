package dev.skep.rerun;

import dev.skep.auto.TableVersions;
import dev.skep.engine.Activity.Read;
import dev.skep.engine.Author;
import dev.skep.engine.Dependency;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Rollback;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionPredicate;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.pruning.PartitionCondition;
import dev.skep.task.Queries;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One engine's tables as they are now. It opens the engine only when it is first asked. */
public final class TableStates implements AutoCloseable {
  private static final Position LEDGER = Position.startOf("the ledger");

  private final Supplier<QueryEngine> engine;
  private final SessionOptions options;
  private final Map<TableName, List<PartitionVersion>> tables = new HashMap<>();
  private final Map<List<Object>, String> versions = new HashMap<>();
  private final Map<Dependency, Optional<String>> fingerprints = new HashMap<>();
  private final Supplier<Transaction> transaction;
  private @Nullable Session session;
  private @Nullable Transaction own;

  /** Reads the tables in a transaction of its own. */
  TableStates(Supplier<QueryEngine> engine, ZoneId zone) {
    this.engine = engine;
    this.options = SessionOptions.plain(zone, message -> {});
    this.transaction = this::own;
  }

  /** Reads the tables in an attempt's transaction, before the attempt writes. */
  TableStates(Supplier<QueryEngine> engine, ZoneId zone, Supplier<Transaction> transaction) {
    this.engine = engine;
    this.options = SessionOptions.plain(zone, message -> {});
    this.transaction = transaction;
  }

  private Transaction own() {
    if (own == null) {
      session = engine.get().openSession(options);
      own = session.begin(Author.USER);
    }
    return own;
  }

  Rollback rollback() {
    return transaction.get().rollback();
  }

  boolean exists(TableName table) {
    return transaction.get().table(table).isPresent();
  }

  /** As {@link Transaction#version}. */
  public String version(TableName table, PartitionSpec partition) {
    return versions.computeIfAbsent(
        List.of(table, partition), key -> TableVersions.of(transaction.get(), table, partition));
  }

  public Optional<String> fingerprint(Dependency dependency) {
    return fingerprints.computeIfAbsent(dependency, key -> transaction.get().fingerprint(key));
  }

  /** The table and partition of everything that some scans matched. */
  static Set<List<Object>> matchedBy(List<Read> reads) {
    Set<List<Object>> matched = new HashSet<>();
    for (Read read : reads) {
      read.matched().forEach(found -> matched.add(List.of(read.table(), found.spec())));
    }
    return matched;
  }

  /** The partitions that a recorded scan did not match, but would match now. */
  public List<PartitionSpec> arrivals(Read read, Predicate<PartitionSpec> ofInterest) {
    Set<PartitionSpec> seen =
        read.matched().stream().map(PartitionVersion::spec).collect(Collectors.toSet());
    // The text of the filter rules out nearly all; the engine is asked only about the rest.
    List<PartitionSpec> candidates =
        tables
            .computeIfAbsent(
                read.table(),
                table ->
                    TableVersions.unlessUnreadable(
                        () -> transaction.get().partitions(table, PartitionSpec.NONE), List.of()))
            .stream()
            .map(PartitionVersion::spec)
            .filter(spec -> !seen.contains(spec))
            .filter(PartitionCondition.parse(read.predicate()).admits().and(ofInterest))
            .toList();
    if (candidates.isEmpty() || read.predicate().isEmpty()) {
      return candidates;
    }
    Set<PartitionSpec> matching =
        apart(
            queries -> {
              String filter = read.predicate().get();
              queries.execute("SELECT 1 FROM ", read.table().sql(), " WHERE ", filter, " LIMIT 1");
              return queries.transaction().activity().reads().stream()
                  .flatMap(scan -> scan.matched().stream())
                  .map(PartitionVersion::spec)
                  .collect(Collectors.toSet());
            });
    return candidates.stream().filter(matching::contains).toList();
  }

  /** Whether a scan would match a partition with these values, which need not exist. */
  boolean wouldMatch(Read read, PartitionSpec partial) {
    if (!PartitionCondition.parse(read.predicate()).admits().test(partial)) {
      return false;
    } else if (read.predicate().isEmpty() || partial.values().isEmpty()) {
      return true;
    }
    try {
      return apart(queries -> admits(queries, read, partial));
    } catch (HiveQlException filtersOtherColumnsToo) {
      return true;
    }
  }

  /** Asks the engine whether a scan's filter holds for a row of the partition's values. */
  private static boolean admits(Queries queries, Read read, PartitionSpec partial) {
    StringJoiner row = new StringJoiner(", ");
    Optional<TableSchema> schema = queries.transaction().table(read.table());
    for (Column column : schema.map(TableSchema::partitionColumns).orElse(List.of())) {
      String value = partial.values().get(column.name());
      if (value != null) {
        row.add(Quoting.constant(value, column.type()) + " AS " + Quoting.name(column.name()));
      }
    }
    String filter = read.predicate().orElseThrow();
    return queries.count(
            "SELECT count(*) FROM (SELECT ", row.toString(), ") candidate WHERE ", filter)
        > 0;
  }

  long count(TableName table, PartitionSpec partition) {
    return apart(
        queries ->
            queries.count(
                "SELECT count(*) FROM ",
                table.sql(),
                " WHERE ",
                PartitionPredicate.of(
                    queries.transaction().table(table).orElseThrow(), List.of(partition))));
  }

  /** Runs queries in a separate transaction, so that they do not count as the task's reads. */
  private <T> T apart(Function<Queries, T> question) {
    try (Session other = engine.get().openSession(options);
        Transaction probe = other.begin(Author.USER)) {
      return question.apply(new Queries(probe, LEDGER));
    }
  }

  @Override
  public void close() {
    if (own != null && session != null) {
      own.close();
      session.close();
    }
  }
}

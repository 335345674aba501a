package dev.skep.refresh;

import dev.skep.engine.Activity;
import dev.skep.engine.Author;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.plan.PartitionCondition;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One engine's tables as they are now. */
final class Warehouse implements AutoCloseable {
  private static final Position LEDGER = Position.startOf("the ledger");

  private final QueryEngine engine;
  private final SessionOptions options;
  private final Session session;
  private final Transaction transaction;
  private final Map<TableName, Map<PartitionSpec, PartitionVersion>> tables = new HashMap<>();

  Warehouse(QueryEngine engine, ZoneId zone) {
    this.engine = engine;
    options = SessionOptions.plain(zone, message -> {});
    session = engine.openSession(options);
    transaction = session.begin(Author.USER);
  }

  Map<PartitionSpec, PartitionVersion> partitions(TableName table) {
    return tables.computeIfAbsent(
        table,
        name -> {
          Map<PartitionSpec, PartitionVersion> all = new LinkedHashMap<>();
          if (transaction.table(name).isPresent()) {
            transaction
                .partitions(name, PartitionSpec.NONE)
                .forEach(found -> all.put(found.spec(), found));
          }
          return all;
        });
  }

  /** The partitions that a scan would match now, and did not then. */
  List<PartitionVersion> arrivals(Activity.Read read) {
    Set<PartitionSpec> seen =
        read.matched().stream().map(PartitionVersion::spec).collect(Collectors.toSet());
    Stream<PartitionVersion> unseen =
        partitions(read.table()).values().stream().filter(p -> !seen.contains(p.spec()));
    if (read.predicate().isEmpty()) {
      return unseen.toList();
    }
    // The text of the filter rules out nearly all; the engine is asked only about the rest.
    String filter = read.predicate().get();
    Predicate<PartitionSpec> possible =
        PartitionCondition.of(
                new SqlParser().expression(SqlText.generated(filter, LEDGER)), String::isEmpty)
            .admits();
    List<PartitionVersion> candidates =
        unseen.filter(partition -> possible.test(partition.spec())).toList();
    if (candidates.isEmpty()) {
      return candidates;
    }
    Set<PartitionSpec> matching = matching(read.table(), filter);
    return candidates.stream().filter(partition -> matching.contains(partition.spec())).toList();
  }

  private Set<PartitionSpec> matching(TableName table, String filter) {
    try (Session own = engine.openSession(options);
        Transaction probe = own.begin(Author.USER)) {
      probe.execute(
          SqlText.generated(
              "SELECT 1 FROM " + table.sql() + " WHERE " + filter + " LIMIT 1", LEDGER));
      return probe.activity().reads().stream()
          .flatMap(read -> read.matched().stream())
          .map(PartitionVersion::spec)
          .collect(Collectors.toSet());
    }
  }

  @Override
  public void close() {
    transaction.close();
    session.close();
  }
}

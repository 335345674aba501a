package dev.skep.cluster.statement;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.publish.TransactionTables;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.translation.TextRereader;
import dev.skep.cluster.translation.Translation;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.pruning.Scan;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Decides what each scan of a translated statement reads, and records the reads. */
record TranslatedScans(
    ClusterSession session, Metastore metastore, TransactionTables tables, ClusterScans scans) {
  /** {@code runs} is false where only the columns matter, which staged writes do not change. */
  List<String> bind(Statement statement, Translation translation, boolean runs) {
    Map<TableName, String> sources = new HashMap<>();
    List<TableName> stored = new ArrayList<>();
    for (TableName name : translation.tables()) {
      Optional<String> standIn = scans.standIn(name, runs);
      sources.put(name, standIn.orElse(name.sql()));
      if (runs && standIn.isEmpty()) {
        stored.add(name);
      } else if (runs && translation.reparsed().contains(name)) {
        StoredTable holder =
            metastore.table(Objects.requireNonNull(session.temporary().get(name))).orElseThrow();
        sources.put(
            name, new TextRereader(session, metastore, holder).rows(metastore.partitions(holder)));
      }
    }
    if (runs) {
      translation.views().forEach(tables::readView);
    }
    for (StoredTable view :
        stored.stream()
            .map(name -> metastore.table(name).orElseThrow())
            .filter(StoredTable::view)
            .toList()) {
      session.warn(
          session.connection().place()
              + "The view "
              + view.name()
              + " was made in Spark's SQL, and follows Spark's rules.");
      scans.publishIfNeeded(view, false);
    }
    TableReferences references = TableReferences.of(statement, session.database());
    for (TableName name : stored) {
      StoredTable table = metastore.table(name).orElseThrow();
      // A view's conditions are not in the statement, so a table under one counts as read in full.
      List<Scan> uses =
          translation.readByViews().contains(name)
              ? List.of()
              : Scan.allIn(statement).stream()
                  .filter(scan -> references.tableOf(scan.table()).equals(Optional.of(name)))
                  .toList();
      Function<List<PartitionSpec>, Optional<String>> reader =
          translation.reparsed().contains(name)
              ? partitions ->
                  Optional.of(new TextRereader(session, metastore, table).rows(partitions))
              : ClusterScans.AS_STORED;
      Optional<String> query = scans.read(table, uses, statement.position(), reader);
      sources.put(name, query.map(text -> "(" + text + ")").orElse(table.name().sql()));
    }
    return translation.bind(sources, session);
  }
}

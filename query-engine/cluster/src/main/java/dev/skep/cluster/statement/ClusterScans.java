package dev.skep.cluster.statement;

import static java.util.function.Predicate.not;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.ScanFilter;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.publish.TransactionTables;
import dev.skep.cluster.rewrite.Rewrite;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.Syntax;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.pruning.Scan;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.RowChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Redirects a statement's table scans to include the transaction's staged writes, and records what
 * it reads.
 */
public final class ClusterScans {
  static final Function<List<PartitionSpec>, Optional<String>> AS_STORED =
      partitions -> Optional.empty();

  private final ClusterSession session;
  private final Metastore metastore;
  private final TransactionTables tables;
  private final Runnable publish;
  private final Map<TableName, String> adopted = new HashMap<>();

  ClusterScans(
      ClusterSession session, Metastore metastore, TransactionTables tables, Runnable publish) {
    this.session = session;
    this.metastore = metastore;
    this.tables = tables;
    this.publish = publish;
  }

  public void adopt(TableName name, String relation) {
    adopted.put(name, relation);
  }

  /** {@code runs} is false where only the columns matter, which staged writes do not change. */
  void redirect(Rewrite rewrite, boolean runs) {
    TableReferences references = TableReferences.of(rewrite.statement(), session.database());
    Map<Relation.Table, List<Scan>> uses = new LinkedHashMap<>();
    Scan.allIn(rewrite.statement())
        .forEach(scan -> uses.computeIfAbsent(scan.table(), key -> new ArrayList<>()).add(scan));
    Map<Relation.Table, StoredTable> stored = new LinkedHashMap<>();
    for (Relation.Table relation : uses.keySet()) {
      Optional<TableName> name = references.tableOf(relation);
      if (name.isEmpty()) {
        continue;
      }
      if (tables.isDropped(name.get())) {
        throw new HiveQlException(
            Code.TABLE_NOT_FOUND,
            rewrite.positionOf(relation),
            "The table " + name.get() + " has been dropped.");
      }
      Optional<String> standIn = standIn(name.get(), runs);
      if (standIn.isPresent()) {
        replace(rewrite, relation, standIn.get());
      } else if (runs) {
        metastore.table(name.get()).ifPresent(table -> stored.put(relation, table));
      }
    }
    stored.forEach((relation, table) -> publishIfNeeded(table, relation.sample() != null));
    for (Relation.Table relation : stored.keySet()) {
      // It is looked up again, since publishing may have renamed it.
      TableName name = references.tableOf(relation).orElseThrow();
      StoredTable table = metastore.table(name).orElseThrow();
      read(table, uses.getOrDefault(relation, List.of()), rewrite.positionOf(relation), AS_STORED)
          .filter(query -> relation.sample() == null)
          .map(query -> "(" + query + ")")
          .or(() -> Optional.of(table.name()).filter(not(name::equals)).map(TableName::sql))
          .ifPresent(source -> replace(rewrite, relation, source));
    }
  }

  /**
   * Records a read. Returns a query to stand in for the table, if the stored one will not do.
   *
   * @param uses the scans whose conditions limit the read; with none, it reads every partition
   * @param reader as in {@link TransactionTables#read}
   */
  Optional<String> read(
      StoredTable table,
      List<Scan> uses,
      Position position,
      Function<List<PartitionSpec>, Optional<String>> reader) {
    if (table.skipsLines() && reader.equals(AS_STORED)) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          "Spark ignores the skip.header.line.count and skip.footer.line.count of "
              + table.name()
              + ", and would take those lines for rows. Load the files with an ingest task, or unset the property and filter the lines out.");
    } else if (table.view()) {
      beneath(table).forEach(source -> tables.read(source, Optional.empty(), AS_STORED));
      return Optional.empty();
    }
    session.zone().admit(() -> StoredTable.list(table.data(), StoredTable.Field::typeName));
    return tables.read(table, uses.isEmpty() ? Optional.empty() : filter(uses, table), reader);
  }

  /**
   * The relation that holds the rows of a temporary table or of adopted files. Unless the statement
   * {@code runs}, also one with the columns of a table that is not yet published.
   */
  Optional<String> standIn(TableName name, boolean runs) {
    return Optional.ofNullable(session.temporary().get(name))
        .or(() -> runs ? Optional.empty() : unpublished(name))
        .map(TableName::sql)
        .or(() -> Optional.ofNullable(adopted.get(name)));
  }

  private Optional<TableName> unpublished(TableName name) {
    return tables.renames().involves(name)
        ? metastore.table(name).map(table -> tables.modelOf(table.name()).orElse(table.name()))
        : tables.modelOf(name);
  }

  /** A view or a sample reads only stored rows, so the staged writes under it are published. */
  void publishIfNeeded(StoredTable table, boolean sampled) {
    List<StoredTable> sources = table.view() ? beneath(table) : List.of(table);
    if ((table.view() || sampled)
        && (sources.isEmpty()
            || sources.stream().map(StoredTable::name).anyMatch(tables::isStaged))) {
      publish.run();
    }
  }

  private List<StoredTable> beneath(StoredTable view) {
    tables.readView(view.name());
    session.zone().admit(() -> metastore.viewDefinition(view.name()).orElse(""));
    return metastore.viewSources(view.name()).stream()
        .flatMap(name -> metastore.table(name).stream())
        .flatMap(table -> table.view() ? beneath(table).stream() : Stream.of(table))
        .distinct()
        .toList();
  }

  /** The branches of a multi-insert share one scan. */
  private static Optional<String> filter(List<Scan> scans, StoredTable table) {
    List<String> filters = scans.stream().flatMap(s -> ScanFilter.of(s, table).stream()).toList();
    return filters.size() < scans.size()
        ? Optional.empty()
        : Optional.of(String.join(" OR ", filters));
  }

  private static void replace(Rewrite rewrite, Relation.Table relation, String source) {
    if (rewrite.statement() instanceof RowChange change && change.target().equals(relation)) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          rewrite.positionOf(relation),
          "On a cluster, %s needs a stored table.".formatted(change.verb()));
    }
    Syntax syntax = rewrite.find(relation, "Table");
    rewrite.replace(syntax.first("QualifiedName").orElseThrow(), source);
    if (relation.alias() == null) {
      rewrite.edit(syntax, text -> text + " " + Quoting.name(relation.name().name()));
    }
  }
}

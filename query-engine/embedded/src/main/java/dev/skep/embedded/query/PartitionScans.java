package dev.skep.embedded.query;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.DerivedColumn;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.generate.RowOrder;
import dev.skep.hiveql.generate.SelectBuilder;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.plan.SortKey;
import dev.skep.hiveql.pruning.Conditions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads the tables of one query. */
public final class PartitionScans {
  private final QueryPlan query;
  private final CatalogTransaction catalog;
  private final PartitionPruner pruner;
  private final TableReader reader;
  private final RowFilters filters;
  private final ScanPlanner planner;
  private final SharedScans shared;
  private long bytes;

  public PartitionScans(
      QueryPlan query,
      CatalogTransaction catalog,
      PartitionPruner pruner,
      TableReader reader,
      ActivityRecorder recorder) {
    this.query = query;
    this.catalog = catalog;
    this.pruner = pruner;
    this.reader = reader;
    Conditions conditions = new Conditions(pruner.functions(), pruner.position());
    this.filters = new RowFilters(query, conditions, pruner.executor(), new KeySources());
    this.planner = new ScanPlanner(catalog, pruner, recorder, filters);
    this.shared = new SharedScans(reader, pruner.executor()::memoryBytes);
  }

  private final class KeySources implements RowFilters.Sources {
    @Override
    public long cost(PlanNode.Scan scan, int columns) {
      return planner.cost(scan, columns);
    }

    @Override
    public SelectBuilder read(PlanNode.Scan scan, Collection<ColumnRef> columns) {
      Map<ColumnRef, String> names = new HashMap<>(scan.columns());
      names.keySet().retainAll(columns);
      ScanPlan plan = planner.plan(scan);
      ScanRequest request = request(scan, aliases(names), List.of());
      return SelectBuilder.of(reader.relation(request, plan.partitions(), plan.files()));
    }
  }

  RowFilters filters() {
    return filters;
  }

  /**
   * Scans a table. For a large one that Java reads, {@code position} numbers the rows, so that
   * several threads can read them and a sort can restore their order.
   */
  SelectBuilder read(
      PlanNode.Scan scan,
      Map<ColumnRef, String> columns,
      List<DerivedColumn> derived,
      Optional<ColumnRef> position,
      boolean shareable) {
    ScanPlan plan = planner.plan(scan);
    long size = plan.bytes();
    bytes += size;
    Map<String, String> aliases = aliases(columns);
    Optional<ColumnRef> order =
        position.filter(
            unused ->
                size > CompiledQuery.LARGE_BYTES && TableReader.hasPositions(plan.allFiles()));
    order.ifPresent(column -> aliases.put(ScanRequest.POSITION, ColumnSql.name(column)));
    ScanRequest request = request(scan, aliases, derived);
    SelectBuilder rows =
        SelectBuilder.of(
            shareable && !request.numbersRows() && mayShare(scan, plan)
                ? shared.add(planner.matching(scan), plan, request)
                : reader.relation(request, plan.partitions(), plan.files()));
    return order
        .map(column -> rows.ordered(new RowOrder(List.of(new SortKey(column, false, false)), true)))
        .orElse(rows);
  }

  private static Map<String, String> aliases(Map<ColumnRef, String> columns) {
    Map<String, String> aliases = new HashMap<>();
    columns.forEach((id, name) -> aliases.put(name, ColumnSql.name(id)));
    return aliases;
  }

  private ScanRequest request(
      PlanNode.Scan scan, Map<String, String> aliases, List<DerivedColumn> derived) {
    ScanPlan plan = planner.plan(scan);
    return new ScanRequest(plan.table().definition(), aliases, derived, scan.position())
        .within(plan.ranges());
  }

  /** A shared copy loses the files' order, which a query without a shuffle keeps. */
  private boolean mayShare(PlanNode.Scan scan, ScanPlan plan) {
    return ScanCost.of(plan.allFiles(), 1) > SharedScans.MIN_GAIN
        && query.shuffles()
        && query.nodes().stream()
                .filter(
                    node ->
                        node instanceof PlanNode.Scan other
                            && other.table().name().equals(scan.table().name()))
                .count()
            > 1;
  }

  /** What the query's WITH clause must define first, for the scans so far. */
  List<String> definitions() {
    return shared.definitions();
  }

  /** A scan's row count from the catalog, if the catalog's counts are sure to be right. */
  OptionalLong countRows(PlanNode.Scan scan) {
    Table table = tableOf(scan);
    if (!FileFormats.of(table.definition().format()).isSelfDescribing()
        || table.folder().isListed()
        || planner.matching(scan).stream().anyMatch(partition -> partition.folder().isListed())) {
      return OptionalLong.empty();
    }
    List<DataFile> files = planner.plan(scan).allFiles();
    return files.stream().allMatch(file -> file.note().inserted() && file.rows().isPresent())
        ? OptionalLong.of(files.stream().mapToLong(file -> file.rows().orElseThrow()).sum())
        : OptionalLong.empty();
  }

  /** The conjuncts of a filter that partition pruning has not already applied. */
  static List<Expr> unmet(QueryPlan query, PlanNode.Filter filter) {
    List<Expr> parts = ColumnFlow.conjuncts(filter.condition());
    if (!(filter.input() instanceof PlanNode.Scan scan)) {
      return parts;
    }
    List<Expr> met = query.partitionFilter(scan);
    return parts.stream()
        .filter(
            part ->
                !met.contains(part)
                    || !part.deterministic()
                    || !scan.partitionColumns().containsAll(ColumnFlow.columnsOf(part)))
        .toList();
  }

  /** The size of all files read so far. */
  long bytes() {
    return bytes;
  }

  /** The lines that EXPLAIN shows about a scan's partitions. */
  public List<String> describe(PlanNode.Scan scan) {
    List<Expr> filter = query.partitionFilter(scan);
    if (scan.table().partitionColumns().isEmpty()) {
      return List.of();
    }
    if (!filter.stream()
        .allMatch(part -> scan.columns().keySet().containsAll(ColumnFlow.columnsOf(part)))) {
      return List.of("partitions read: decided by a subquery");
    }
    PartitionPruner.Choice choice = pruner.choose(tableOf(scan), scan.columns(), filter);
    List<String> lines = new ArrayList<>();
    lines.add("partition filter: " + choice.repeatable().predicate().orElse("none"));
    int count = choice.partitions().size();
    lines.add("partitions read: " + count);
    filters.partitionKeys(scan).stream()
        .filter(keys -> count > 1 && !keys.scan().equals(scan))
        .map(keys -> "fewer by the keys of " + keys.scan().table().name() + ", if that is small")
        .distinct()
        .forEach(lines::add);
    return lines;
  }

  boolean keepsFieldCase(PlanNode.Scan scan) {
    return FileFormats.of(tableOf(scan).definition().format()).keepsFieldCase();
  }

  private Table tableOf(PlanNode.Scan scan) {
    return catalog.table(scan.table().name()).orElseThrow();
  }
}

package dev.skep.embedded.query;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.pruning.ValueRanges;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the partitions and files that each scan of a query reads, and records the read. */
final class ScanPlanner {
  /** Opening a file takes as long as reading this many bytes. */
  private static final long FILE_BYTES = 64 << 10;

  /** Keys are read first if that costs at most this share of the partitions that they may prune. */
  private static final int PRUNING_SHARE = 4;

  /** As {@link #PRUNING_SHARE} for other columns, whose keys less often save anything. */
  private static final int SKIPPING_SHARE = 16;

  /**
   * @param ranges by column name; no row outside them is needed
   */
  record Plan(
      Table table,
      List<Partition> partitions,
      Map<PartitionSpec, List<DataFile>> files,
      Map<String, ValueRanges> ranges) {
    List<DataFile> allFiles() {
      return files.values().stream().flatMap(List::stream).toList();
    }
  }

  /** The partitions that meet a scan's own filter. */
  private static final class Candidates {
    final Table table;
    final List<Partition> partitions;
    List<DataFile> sample = List.of();

    Candidates(Table table, List<Partition> partitions) {
      this.table = table;
      this.partitions = partitions;
    }
  }

  private final CatalogTransaction catalog;
  private final PartitionPruner pruner;
  private final ActivityRecorder recorder;
  private final RowFilters filters;
  private final IdentityHashMap<PlanNode.Scan, Candidates> candidates = new IdentityHashMap<>();

  /** A scan that gives keys is read twice, and must see the same files both times. */
  private final IdentityHashMap<PlanNode.Scan, Plan> plans = new IdentityHashMap<>();

  ScanPlanner(
      CatalogTransaction catalog,
      PartitionPruner pruner,
      ActivityRecorder recorder,
      RowFilters filters) {
    this.catalog = catalog;
    this.pruner = pruner;
    this.recorder = recorder;
    this.filters = filters;
  }

  Plan plan(PlanNode.Scan scan) {
    Plan known = plans.get(scan);
    if (known != null) {
      return known;
    }
    Table table = candidates(scan).table;
    List<Partition> partitions = prunedByKeys(scan);
    Plan plan =
        skipping(scan, new Plan(table, partitions, catalog.files(table, partitions), Map.of()));
    recorder.recordFiles(table, plan.allFiles());
    plans.put(scan, plan);
    return plan;
  }

  /** The partitions that meet the scan's own filter. */
  List<Partition> matching(PlanNode.Scan scan) {
    return candidates(scan).partitions;
  }

  /**
   * The read is recorded without regard to join keys, so that what makes a result stale does not
   * depend on whether the keys were worth reading.
   */
  private Candidates candidates(PlanNode.Scan scan) {
    return candidates.computeIfAbsent(
        scan,
        unused -> {
          Table table = catalog.table(scan.table().name()).orElseThrow();
          PartitionPruner.Choice choice =
              pruner.choose(table, scan.columns(), filters.partitionFilter(scan));
          List<Partition> partitions = choice.partitions();
          PartitionPruner.Choice recorded = choice.repeatable();
          recorder.recordRead(
              table,
              recorded.predicate(),
              recorded.equals(choice) ? partitions : recorded.partitions());
          return new Candidates(table, partitions);
        });
  }

  private List<Partition> prunedByKeys(PlanNode.Scan scan) {
    Candidates all = candidates(scan);
    List<Partition> partitions = all.partitions;
    if (partitions.size() < 2) {
      return partitions;
    }
    for (Expr test : filters.testingKeys(filters.on(scan, scan.partitionColumns()))) {
      long budget = partitions.size() * partitionCost(all, 1) / PRUNING_SHARE;
      List<Expr> resolved =
          filters.resolve(scan, List.of(test), partitions.size() < 2 ? 0 : budget);
      partitions = pruner.choose(all.table, scan.columns(), resolved).among(partitions);
    }
    return partitions;
  }

  /** An estimate of what reading some of a scan's columns costs, in bytes. */
  long cost(PlanNode.Scan scan, int columns) {
    Candidates all = candidates(scan);
    double share =
        FileFormats.of(all.table.definition().format()).isColumnar()
            ? (double) columns / scan.columns().size()
            : 1;
    return all.partitions.size() * partitionCost(all, share);
  }

  /** Judges by one partition, since listing them all is a good part of the cost. */
  private long partitionCost(Candidates all, double share) {
    if (all.sample.isEmpty() && !all.partitions.isEmpty()) {
      Partition middle = all.partitions.get(all.partitions.size() / 2);
      all.sample = catalog.files(all.table, List.of(middle)).getOrDefault(middle.spec(), List.of());
    }
    return Math.max(FILE_BYTES, cost(all.sample, share));
  }

  private static long cost(List<DataFile> files, double share) {
    return files.stream().mapToLong(file -> FILE_BYTES + (long) (file.bytes() * share)).sum();
  }

  /** Adds the ranges of the scan's data columns, where its reader can skip rows by them. */
  private Plan skipping(PlanNode.Scan scan, Plan plan) {
    List<DataFile> files = plan.allFiles();
    boolean skipsRows =
        files.stream()
            .anyMatch(
                file ->
                    file.bytes() > FILE_BYTES
                        && FileFormats.of(file.layout().format()).skipsRows());
    if (!skipsRows) {
      return plan;
    }
    Set<ColumnRef> tested = new LinkedHashSet<>();
    filters
        .on(scan, scan.columns().keySet())
        .forEach(test -> tested.addAll(ColumnFlow.columnsOf(test)));
    scan.partitionColumns().forEach(tested::remove);
    Map<String, ValueRanges> ranges = new HashMap<>();
    for (ColumnRef column : tested) {
      long budget = cost(files, 1) / SKIPPING_SHARE;
      ValueRanges wanted =
          pruner.ranges(column, filters.resolve(scan, filters.on(scan, List.of(column)), budget));
      if (!wanted.equals(ValueRanges.ALL)) {
        ranges.put(scan.columns().get(column), wanted);
      }
    }
    return new Plan(plan.table(), plan.partitions(), plan.files(), ranges);
  }
}

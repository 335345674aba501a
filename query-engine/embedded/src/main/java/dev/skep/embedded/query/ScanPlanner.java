package dev.skep.embedded.query;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Chooses the partitions and files that each scan of a query reads, and records the read. */
final class ScanPlanner {
  /** Keys are read first if that costs at most this share of the partitions that they may prune. */
  private static final int PRUNING_SHARE = 4;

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
  private final IdentityHashMap<PlanNode.Scan, ScanPlan> plans = new IdentityHashMap<>();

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

  ScanPlan plan(PlanNode.Scan scan) {
    ScanPlan known = plans.get(scan);
    if (known != null) {
      return known;
    }
    Table table = candidates(scan).table;
    List<Partition> partitions = prunedByKeys(scan);
    ScanPlan plan =
        new FileSkipping(filters, pruner)
            .apply(
                scan, new ScanPlan(table, partitions, catalog.files(table, partitions), Map.of()));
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
          filters.resolve(
              scan, List.of(test), new RowFilters.Budget(partitions.size() < 2 ? 0 : budget));
      partitions = pruner.choose(all.table, scan.columns(), resolved).among(partitions);
    }
    return partitions;
  }

  /** An estimate of what reading some of a scan's columns costs, in bytes. */
  long cost(PlanNode.Scan scan, int columns) {
    Candidates all = candidates(scan);
    double share = (double) columns / scan.columns().size();
    return all.partitions.size() * partitionCost(all, share);
  }

  /** Judges by one partition, since listing them all is a good part of the cost. */
  private long partitionCost(Candidates all, double share) {
    if (all.sample.isEmpty() && !all.partitions.isEmpty()) {
      Partition middle = all.partitions.get(all.partitions.size() / 2);
      all.sample = catalog.files(all.table, List.of(middle)).getOrDefault(middle.spec(), List.of());
    }
    return Math.max(ScanCost.FILE, ScanCost.of(all.sample, share));
  }
}

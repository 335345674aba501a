package dev.skep.embedded;

import dev.skep.duckdb.UsageMeter;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.function.hive.SessionResources;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.engine.Activity;
import dev.skep.engine.Dependency;
import dev.skep.engine.Derivation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps account of what one transaction's statements read and write. */
final class TransactionActivity implements ActivityRecorder {
  private record Scan(Table table, Optional<String> predicate, List<Partition> matched) {}

  private final Set<Activity.Read> reads = new LinkedHashSet<>();
  private final Set<Scan> unversioned = new LinkedHashSet<>();
  private final Map<String, OptionalLong> rowsByFileRead = new HashMap<>();
  private final Map<Dependency, String> dependencies = new ConcurrentHashMap<>();
  private final List<Derivation> lineage = new ArrayList<>();
  private OptionalLong reducers = OptionalLong.empty();

  private final WarehouseTransaction warehouse;
  private final SessionResources resources;
  private final boolean hasLedger;
  private final Optional<ReadBudget> budget;

  TransactionActivity(
      WarehouseTransaction warehouse,
      SessionResources resources,
      boolean hasLedger,
      Optional<ReadBudget> budget) {
    this.budget = budget;
    this.warehouse = warehouse;
    this.resources = resources;
    this.hasLedger = hasLedger;
  }

  List<Derivation> lineage() {
    return List.copyOf(lineage);
  }

  Activity activity(UsageMeter usage) {

    takeVersions();
    boolean profiled = usage.peakMemoryBytes() > 0;
    return new Activity(
        List.copyOf(reads),
        warehouse.writes(),
        Map.copyOf(dependencies),
        new Activity.Figures(
            rowsRead(),
            OptionalLong.of(usage.bytesRead()),
            profiled ? OptionalLong.of(usage.peakMemoryBytes()) : OptionalLong.empty(),
            profiled ? OptionalLong.of(usage.spilledBytes()) : OptionalLong.empty(),
            reducers,
            warehouse.reducerSkewPercent()));
  }

  /** Sums the catalog's row counts, since DuckDB's profile gives only the planner's estimate. */
  private OptionalLong rowsRead() {
    return rowsByFileRead.containsValue(OptionalLong.empty())
        ? OptionalLong.empty()
        : OptionalLong.of(
            rowsByFileRead.values().stream().mapToLong(OptionalLong::getAsLong).sum());
  }

  @Override
  public void recordRead(Table table, Optional<String> predicate, List<Partition> matched) {
    if (!table.definition().temporary()) {
      List<Partition> committed = matched.stream().filter(each -> !warehouse.isOwn(each)).toList();
      unversioned.add(new Scan(table, predicate, committed));
      // Versions cost a listing of each folder. Outside a run they are seldom asked for.
      if (hasLedger) {
        if (!committed.isEmpty()) {
          recordDependency(Dependency.ofTable(table.name()));
        }
        takeVersions();
      }
    }
  }

  private void takeVersions() {
    for (Scan scan : unversioned) {
      reads.add(
          new Activity.Read(
              scan.table().name(),
              scan.predicate(),
              warehouse.versions(scan.table(), scan.matched())));
    }
    unversioned.clear();
  }

  @Override
  public void recordFiles(Table table, List<DataFile> files) {
    if (!table.definition().temporary()) {
      budget.ifPresent(limit -> limit.spend(table, files));
      files.forEach(file -> rowsByFileRead.put(file.source(), file.rows()));
    }
  }

  @Override
  public void recordDependency(Dependency dependency) {
    // Dependencies are stored in a run's ledger, so outside a run they need no fingerprints.
    if (hasLedger && !dependencies.containsKey(dependency)) {
      Fingerprints.of(dependency, warehouse.catalog(), resources)
          .ifPresent(print -> dependencies.put(dependency, print));
    }
  }

  @Override
  public void recordReducers(long count) {
    reducers = OptionalLong.of(reducers.orElse(0) + count);
  }

  @Override
  public void recordLineage(Derivation derivation) {
    lineage.add(derivation);
  }
}

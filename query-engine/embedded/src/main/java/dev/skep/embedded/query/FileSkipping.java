package dev.skep.embedded.query;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.tableformat.ColumnBounds;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.pruning.ValueRanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the ranges that a scan's data columns must lie in, and leaves out the files whose recorded
 * bounds lie outside them.
 */
record FileSkipping(RowFilters filters, PartitionPruner pruner) {
  /** Keys are read first if that costs at most this share of the scan. They often save nothing. */
  private static final int KEY_SHARE = 16;

  /** The same where keys can only skip rows within files, most of which are decoded anyway. */
  private static final int ROW_KEY_SHARE = 64;

  private static final int UNFILTERED_ROW_KEY_SHARE = 1024;

  /** The bounds of all files are parsed only if those of this many show that it is worth it. */
  private static final int SAMPLES = 16;

  /** A smaller file has one group of rows, so its reader can skip none. */
  private static final long SMALL_FILE_BYTES = 64 << 10;

  ScanPlan apply(PlanNode.Scan scan, ScanPlan plan) {
    List<DataFile> files = plan.allFiles();
    boolean skipsRows = files.stream().anyMatch(FileSkipping::skipsRows);
    Set<ColumnRef> tested = skipsRows || files.size() > 1 ? testedColumns(scan) : Set.of();
    if (tested.isEmpty()) {
      return plan;
    }
    List<Map<String, ColumnBounds>> samples = new ArrayList<>();
    int count = files.size() > 1 ? Math.min(SAMPLES, files.size()) : 0;
    for (int i = 0; i < count; i++) {
      samples.add(bounds(plan, files.get((int) ((long) i * files.size() / count))));
    }
    Map<String, ValueRanges> ranges = new HashMap<>();
    for (ColumnRef column : tested) {
      String name = Objects.requireNonNull(scan.columns().get(column));
      List<ColumnBounds> known =
          samples.stream().map(sample -> sample.get(name)).filter(Objects::nonNull).toList();
      if (skipsRows || !known.isEmpty()) {
        RowFilters.Budget budget = keyBudget(ScanCost.of(files, 1), anyApart(known), skipsRows);
        List<Expr> tests = filters.resolve(scan, filters.on(scan, List.of(column)), budget);
        ranges.put(name, pruner.ranges(column, tests));
      }
    }
    ranges.values().removeIf(ValueRanges.ALL::equals);
    Map<PartitionSpec, List<DataFile>> kept = new LinkedHashMap<>(plan.files());
    if (!samples.stream().allMatch(sample -> mayMatch(sample, ranges))) {
      kept.replaceAll(
          (spec, all) ->
              all.stream().filter(file -> mayMatch(bounds(plan, file), ranges)).toList());
    }
    return new ScanPlan(plan.table(), plan.partitions(), kept, ranges);
  }

  private static RowFilters.Budget keyBudget(long scanCost, boolean skipsFiles, boolean skipsRows) {
    if (skipsFiles) {
      return new RowFilters.Budget(scanCost / KEY_SHARE);
    }
    return skipsRows
        ? new RowFilters.Budget(scanCost / ROW_KEY_SHARE, scanCost / UNFILTERED_ROW_KEY_SHARE)
        : new RowFilters.Budget(0);
  }

  private static boolean skipsRows(DataFile file) {
    FileFormat format = FileFormats.of(file.layout().format());
    return file.bytes() > SMALL_FILE_BYTES
        && (format.skipsRows() || (format.readsRanges() && Locations.isRemote(file.source())));
  }

  private Set<ColumnRef> testedColumns(PlanNode.Scan scan) {
    Set<ColumnRef> tested = new LinkedHashSet<>();
    for (Expr test : filters.on(scan, scan.columns().keySet())) {
      tested.addAll(ColumnFlow.columnsOf(test));
    }
    scan.partitionColumns().forEach(tested::remove);
    return tested;
  }

  /**
   * A file's bounds by column name. Readers find a column by its name, its position or its id, so
   * only a column that has kept all three, and its type, is sure to have the values that they
   * bound.
   */
  private static Map<String, ColumnBounds> bounds(ScanPlan plan, DataFile file) {
    Map<Integer, ColumnBounds> byId = file.bounds();
    Map<String, ColumnBounds> byName = new HashMap<>();
    List<TableColumn> written = file.layout().columns();
    List<TableColumn> present = plan.table().definition().columns();
    for (int i = 0; i < Math.min(written.size(), present.size()) && !byId.isEmpty(); i++) {
      TableColumn then = written.get(i);
      TableColumn now = present.get(i);
      ColumnBounds bounds = byId.get(then.id());
      if (bounds != null
          && then.id() == now.id()
          && then.name().equals(now.name())
          && then.type().equals(now.type())) {
        byName.put(now.name(), bounds);
      }
    }
    return byName;
  }

  private static boolean mayMatch(Map<String, ColumnBounds> file, Map<String, ValueRanges> ranges) {
    for (Map.Entry<String, ValueRanges> wanted : ranges.entrySet()) {
      ColumnBounds bounds = file.get(wanted.getKey());
      if (bounds != null && !mayMatch(bounds, wanted.getValue())) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayMatch(ColumnBounds bounds, ValueRanges wanted) {
    return (wanted.nulls() && bounds.nulls() != Nulls.NONE)
        || (bounds.nulls() != Nulls.ALL
            && wanted.overlaps(bounds.lower().orElse(null), bounds.upper().orElse(null)));
  }

  /** Whether any two files share no value. If all overlap, keys are unlikely to rule one out. */
  private static boolean anyApart(List<ColumnBounds> files) {
    var lowestUpper =
        files.stream().flatMap(each -> each.upper().stream()).min(ValueRanges::compare);
    var highestLower =
        files.stream().flatMap(each -> each.lower().stream()).max(ValueRanges::compare);
    return lowestUpper.isPresent()
        && highestLower.isPresent()
        && ValueRanges.compare(lowestUpper.get(), highestLower.get()) < 0;
  }
}

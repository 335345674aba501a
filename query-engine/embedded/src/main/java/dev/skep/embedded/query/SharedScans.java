package dev.skep.embedded.query;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.format.DerivedColumn;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.pruning.ValueRanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongSupplier;

/**
 * The scans of tables that a query reads more than once. Each is named in the query and defined at
 * its end, when all are known. Scans of the same partitions then read one copy in memory, if that
 * is cheaper than opening and decoding the files again.
 */
final class SharedScans {
  /** The copy may take this share of the memory limit. It can spill, but is then no gain. */
  private static final int MEMORY_SHARE = 8;

  /** A value's size in memory, between that of a number and that of a short string. */
  private static final int VALUE_BYTES = 16;

  /** For files without a row count. */
  private static final int STORED_VALUE_BYTES = 2;

  /** What copying a value, and reading it from the copy, cost in {@link ScanCost}'s units. */
  private static final double COPY_COST = 4;

  private static final double REREAD_COST = 0.5;

  /** A smaller gain is not worth hiding the files' statistics from DuckDB's planner. */
  static final long MIN_GAIN = 16 * ScanCost.FILE;

  /** {@code matching} are the partitions of its own filter, which the query does not test again. */
  private record Use(String name, List<Partition> matching, ScanPlan plan, ScanRequest request) {}

  private final TableReader reader;
  private final LongSupplier memoryBytes;
  private final Map<List<?>, List<Use>> groups = new LinkedHashMap<>();

  /** Each group's definitions, kept since a query may run subqueries ahead of itself. */
  private final Map<List<?>, List<String>> defined = new HashMap<>();

  private int count;

  SharedScans(TableReader reader, LongSupplier memoryBytes) {
    this.reader = reader;
    this.memoryBytes = memoryBytes;
  }

  /** Returns the name of the scan's rows. */
  String add(List<Partition> matching, ScanPlan plan, ScanRequest request) {
    Use use = new Use("scan" + count++, matching, plan, request);
    List<?> key = List.of(plan.table().id(), matching.stream().map(Partition::spec).toList());
    groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(use);
    defined.remove(key);
    return use.name();
  }

  /** What a WITH clause must define for the scans so far. */
  List<String> definitions() {
    List<String> definitions = new ArrayList<>();
    groups.forEach(
        (key, group) -> definitions.addAll(defined.computeIfAbsent(key, unused -> define(group))));
    return definitions;
  }

  private List<String> define(List<Use> group) {
    List<String> definitions = new ArrayList<>();
    ScanPlan plan = union(group);
    ScanRequest request = request(group, plan);
    if (group.size() == 1 || !isWorthSharing(group, plan, request)) {
      for (Use use : group) {
        String rows = reader.relation(use.request(), use.plan().partitions(), use.plan().files());
        definitions.add(use.name() + " AS NOT MATERIALIZED " + rows);
      }
      return definitions;
    }
    String copy = group.get(0).name() + "_copy";
    definitions.add(
        copy + " AS MATERIALIZED " + reader.relation(request, plan.partitions(), plan.files()));
    for (Use use : group) {
      StringJoiner columns = new StringJoiner(", ").setEmptyValue("1");
      use.request()
          .aliases()
          .forEach((name, alias) -> columns.add(request.aliases().get(name) + " AS " + alias));
      use.request().derived().forEach(column -> columns.add(column.alias()));
      definitions.add(
          "%s AS NOT MATERIALIZED (SELECT %s FROM %s)".formatted(use.name(), columns, copy));
    }
    return definitions;
  }

  private static ScanPlan union(List<Use> group) {
    List<Partition> partitions = new ArrayList<>();
    Map<PartitionSpec, List<DataFile>> files = new LinkedHashMap<>();
    for (Partition partition : group.get(0).matching()) {
      Map<String, DataFile> byLocation = new LinkedHashMap<>();
      for (Use use : group) {
        for (DataFile file : use.plan().files().getOrDefault(partition.spec(), List.of())) {
          byLocation.putIfAbsent(file.location(), file);
        }
      }
      if (!byLocation.isEmpty()) {
        partitions.add(partition);
        files.put(partition.spec(), List.copyOf(byLocation.values()));
      }
    }
    Map<String, ValueRanges> ranges = new HashMap<>(group.get(0).plan().ranges());
    ranges.replaceAll(
        (name, first) ->
            ValueRanges.union(
                group.stream()
                    .map(use -> use.plan().ranges().getOrDefault(name, ValueRanges.ALL))
                    .toList()));
    ranges.values().removeIf(ValueRanges.ALL::equals);
    return new ScanPlan(group.get(0).plan().table(), partitions, files, ranges);
  }

  private static ScanRequest request(List<Use> group, ScanPlan plan) {
    Map<String, String> aliases = new HashMap<>();
    List<DerivedColumn> derived = new ArrayList<>();
    for (Use use : group) {
      use.request().aliases().forEach(aliases::putIfAbsent);
      derived.addAll(use.request().derived());
    }
    Position position = group.get(0).request().position();
    return new ScanRequest(plan.table().definition(), aliases, derived, position)
        .within(plan.ranges());
  }

  private boolean isWorthSharing(List<Use> group, ScanPlan plan, ScanRequest request) {
    int columns = plan.table().definition().columns().size();
    double rows = 0;
    for (DataFile file : plan.allFiles()) {
      rows += file.rows().orElse(file.bytes() / STORED_VALUE_BYTES / Math.max(1, columns));
    }
    double apart = 0;
    double together = cost(plan, request) + rows * width(request) * COPY_COST;
    for (Use use : group) {
      apart += cost(use.plan(), use.request());
      together += rows * width(use.request()) * REREAD_COST;
    }
    return apart - together > MIN_GAIN
        && rows * width(request) * VALUE_BYTES < (double) memoryBytes.getAsLong() / MEMORY_SHARE;
  }

  private static long cost(ScanPlan plan, ScanRequest request) {
    double columns = Math.max(1, plan.table().definition().columns().size());
    return ScanCost.of(
        plan.allFiles(), (request.used().size() + request.derived().size()) / columns);
  }

  private static int width(ScanRequest request) {
    return request.aliases().size() + request.derived().size();
  }
}

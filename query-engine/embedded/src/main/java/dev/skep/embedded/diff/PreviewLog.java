package dev.skep.embedded.diff;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.preview.Baseline;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a preview's statements from acting outside it, and collects what bears on the comparison.
 */
public final class PreviewLog implements Isolation {
  private static final Set<String> CLOCKS =
      Set.of(
          "current_date", "current_timestamp", "unix_timestamp", "current_user", "logged_in_user");
  private static final Set<String> ORDERED_BY_CHANCE = Set.of("collect_list", "collect_set");
  private static final Set<String> EXACT_AGGREGATES =
      Set.of("min", "max", "first_value", "last_value", "lag", "lead");

  private final Baseline baseline;
  private final boolean runsTransforms;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> doubts = new LinkedHashSet<>();
  private final Set<String> bypassed = new HashSet<>();
  private final Set<String> changedByLocation = new HashSet<>();
  private final Set<TableName> scanned = new HashSet<>();
  private final Map<TableName, Set<PartitionSpec>> dynamicWrites = new HashMap<>();
  private boolean sumsDoubles;

  public PreviewLog(Baseline baseline, boolean runsTransforms) {
    this.baseline = baseline;
    this.runsTransforms = runsTransforms;
  }

  Baseline baseline() {
    return baseline;
  }

  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  public synchronized List<String> doubts() {
    return List.copyOf(doubts);
  }

  synchronized void note(String text) {
    notes.add(text);
  }

  synchronized void doubt(String text) {
    doubts.add(text);
  }

  /** Whether any statement added up doubles, whose sum depends on the order of the rows. */
  synchronized boolean sumsDoubles() {
    return sumsDoubles;
  }

  /** The fixed values of the writes to dynamic partitions, by table. */
  synchronized Map<TableName, Set<PartitionSpec>> dynamicWrites() {
    return Map.copyOf(dynamicWrites);
  }

  synchronized boolean hasScanned(TableName table) {
    return scanned.contains(table);
  }

  @Override
  public synchronized boolean writesDirectory(String location, Position position) {
    notes.add("%s: The folder %s was neither written nor compared.".formatted(position, location));
    bypasses(location, /* inherited= */ false);
    return false;
  }

  @Override
  public synchronized void readsBypassed(Table table, String location, Position position) {
    doubtRead(table.name().toString(), location);
  }

  @Override
  public void runsScript(PlanNode.Script script) {
    if (!runsTransforms) {
      throw new HiveQlException(
          HiveQlException.Code.UNSUPPORTED,
          script.position(),
          "The script '%s' was not run, because Skep cannot see what else it changes. If it only prints rows, add --run-transforms."
              .formatted(script.command()));
    }
  }

  @Override
  public synchronized void bypasses(String location, boolean inherited) {
    bypassed.add(location);
    if (!inherited) {
      changedByLocation.add(location);
    }
  }

  /** Doubts the result if a real run would change the files of a table that is not compared. */
  public synchronized void checkOtherTables(Warehouse base, List<TableName> compared) {
    if (!changedByLocation.isEmpty()) {
      base.tablesAt(changedByLocation).stream()
          .filter(table -> !compared.contains(table))
          .forEach(table -> doubts.add("A real run would change the files of " + table + "."));
    }
  }

  @Override
  public synchronized void loads(String location) {
    requireUnchanged(location, "LOAD DATA");
  }

  @Override
  public synchronized void scans(Table table, List<DataFile> files) {
    scanned.add(table.name());
    if (!bypassed.isEmpty()) {
      files.forEach(
          file ->
              requireUnchanged(
                  Locations.withoutFileScheme(file.location()), table.name().toString()));
    }
  }

  private void requireUnchanged(String location, String reader) {
    for (String folder = location;
        !folder.isEmpty();
        folder = folder.substring(0, Math.max(0, folder.lastIndexOf('/')))) {
      if (bypassed.contains(folder)) {
        doubtRead(reader, folder);
      }
    }
  }

  private void doubtRead(String reader, String folder) {
    doubts.add(
        "%s read the files that are in %s now. A real run would have changed them first."
            .formatted(reader, folder));
  }

  @Override
  public synchronized void calls(
      String function, List<Expr> arguments, Expr result, Position position) {
    boolean random =
        !result.deterministic()
            && arguments.stream().allMatch(Expr::deterministic)
            && !function.equals("assert_true");
    if (random || (arguments.isEmpty() && CLOCKS.contains(function))) {
      cannotCompare(position, function + "()", "gives other values in each run");
    } else if (ORDERED_BY_CHANCE.contains(function)) {
      notes.add(
          "%s: %s() may order its elements differently in each run. Put sort_array() around it."
              .formatted(position, function));
    }
    sumsDoubles |=
        !EXACT_AGGREGATES.contains(function)
            && result.contains(
                part ->
                    part.type().isFloating()
                        && (part instanceof Expr.Aggregate || part instanceof Expr.Window)
                        && !arguments.contains(part));
  }

  @Override
  public synchronized void runs(QueryPlan plan, Position position) {
    for (PlanNode node : plan.nodes()) {
      if (node instanceof PlanNode.Sample) {
        cannotCompare(position, "TABLESAMPLE", "keeps other rows in each run");
      }
    }
  }

  private void cannotCompare(Position position, String what, String why) {
    notes.add(
        "%s: %s %s, so it cannot be compared. --ignore leaves columns out."
            .formatted(position, what, why));
  }

  @Override
  public synchronized void writesDynamically(TableName table, PartitionSpec fixed) {
    dynamicWrites.computeIfAbsent(table, name -> new HashSet<>()).add(fixed);
  }

  /**
   * Where another program has filled the period's partition, its rows are the answer to compare
   * with, and adding to them would double what later statements read. A statement that has looked
   * at the rows may be adding only those that are missing.
   */
  @Override
  public boolean appendKeepsRows(TableName table, PartitionSpec partition, String version) {
    if (baseline.isRecorded(table, partition, version) || hasScanned(table)) {
      return true;
    } else if (baseline.isOfPeriod(partition)) {
      note(
          "%s/%s was compared with the appended rows alone. A real run would add them to the stored ones."
              .formatted(table, partition));
      return false;
    }
    note(
        "Rows were appended to %s. If it has them already, they show as only computed."
            .formatted(table));
    return true;
  }
}

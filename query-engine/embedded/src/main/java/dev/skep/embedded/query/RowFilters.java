package dev.skep.embedded.query;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.Constants;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.generate.SelectBuilder;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.pruning.Conditions;
import dev.skep.hiveql.pruning.KeySet;
import dev.skep.hiveql.pruning.PartitionPruning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The conditions that the wanted rows of a query's scans meet. Where one says that a value is among
 * the keys of a smaller table, it reads those keys first and makes a list of them.
 */
final class RowFilters {
  /** Of more keys than this only the lowest and the highest are used. */
  private static final int MAX_KEYS = 10_000;

  /** A table that gives keys is itself filtered by the keys of those up to this much larger. */
  private static final int FURTHER_COST = 4;

  /** The tables that keys are read from. */
  interface Sources {
    /** What reading some columns of a scan costs, in bytes. */
    long cost(PlanNode.Scan scan, int columns);

    SelectBuilder read(PlanNode.Scan scan, Collection<ColumnRef> columns);
  }

  /** A set's values, or if it is not {@code complete}, its lowest and its highest. */
  private record Keys(List<Expr> values, boolean complete) {}

  /**
   * The most that one set of keys may {@linkplain Sources#cost cost}.
   *
   * @param unfiltered the same for all the keys of a table, which less often rule anything out
   */
  record Budget(long filtered, long unfiltered) {
    Budget(long any) {
      this(any, any);
    }
  }

  private final QueryPlan query;
  private final Conditions conditions;
  private final Executor executor;
  private final Sources sources;
  private final Map<Expr, Expr> subqueryResults = new HashMap<>();
  private final Map<KeySet, Optional<Keys>> read = new HashMap<>();

  /** The scans whose conditions are being resolved, and which so cannot give keys. */
  private final Set<PlanNode.Scan> underWay = Collections.newSetFromMap(new IdentityHashMap<>());

  private @Nullable Map<PlanNode.Scan, List<Expr>> byScan;
  private Consumer<ColumnRef> runAhead = subquery -> {};

  RowFilters(QueryPlan query, Conditions conditions, Executor executor, Sources sources) {
    this.query = query;
    this.conditions = conditions;
    this.executor = executor;
    this.sources = sources;
  }

  /** Gives a way to have a subquery {@linkplain #bind bound} early, if keys depend on its value. */
  void runAheadBy(Consumer<ColumnRef> runner) {
    runAhead = runner;
  }

  /** Sets the value of a subquery that conditions refer to. */
  void bind(ColumnRef subquery, Expr value) {
    subqueryResults.put(subquery, value);
  }

  /** A scan's filter on partition columns, with the values of the subqueries that have run. */
  List<Expr> partitionFilter(PlanNode.Scan scan) {
    return bound(query.partitionFilter(scan));
  }

  private List<Expr> bound(List<Expr> tests) {
    return tests.stream().map(test -> test.rewrite(subqueryResults::get)).toList();
  }

  /** The sets that a scan's partition columns are tested against. */
  List<KeySet> partitionKeys(PlanNode.Scan scan) {
    return scan.partitionColumns().isEmpty()
        ? List.of()
        : on(scan, scan.partitionColumns()).stream()
            .flatMap(condition -> keySets(condition).stream())
            .toList();
  }

  private List<Expr> all(PlanNode.Scan scan) {
    if (byScan == null) {
      byScan = PartitionPruning.rowFilters(query, conditions);
    }
    return byScan.getOrDefault(scan, List.of());
  }

  /** A scan's conditions on some of its columns. They must be resolved before they can run. */
  List<Expr> on(PlanNode.Scan scan, Collection<ColumnRef> columns) {
    return conditions.impliedFor(bound(all(scan)), columns::contains);
  }

  /** Those of the conditions that test keys, with the cheapest to resolve first. */
  List<Expr> testingKeys(List<Expr> tests) {
    IdentityHashMap<Expr, Long> costs = new IdentityHashMap<>();
    List<Expr> testing = tests.stream().filter(test -> !keySets(test).isEmpty()).toList();
    testing.forEach(
        test -> costs.put(test, keySets(test).stream().mapToLong(this::cost).max().orElse(0)));
    return testing.stream()
        .sorted(Comparator.comparing(test -> costs.getOrDefault(test, 0L)))
        .toList();
  }

  private static List<KeySet> keySets(Expr condition) {
    List<KeySet> found = new ArrayList<>();
    KeySet.testedBy(condition).ifPresent(found::add);
    condition.children().forEach(child -> found.addAll(keySets(child)));
    return found;
  }

  /**
   * Replaces each test of keys in a scan's conditions with a comparison with constants, or drops
   * it.
   */
  List<Expr> resolve(PlanNode.Scan scan, List<Expr> tests, Budget budget) {
    underWay.add(scan);
    try {
      return conditions.weakened(
          tests,
          test ->
              KeySet.testedBy(test)
                  .map(set -> compare(test.children().get(0), keys(set, budget)))
                  .orElse(test));
    } finally {
      underWay.remove(scan);
    }
  }

  private Expr compare(Expr value, Optional<Keys> keys) {
    if (keys.isEmpty()) {
      return Constant.TRUE;
    } else if (keys.get().values().isEmpty()) {
      return Constant.FALSE;
    }
    List<Expr> arguments = new ArrayList<>(List.of(value));
    arguments.addAll(keys.get().values());
    String operator = keys.get().complete() ? "in" : "between";
    return conditions.functions().call(operator, arguments, conditions.position());
  }

  private Optional<Keys> keys(KeySet set, Budget budget) {
    if (!read.containsKey(set) && budget.filtered > 0 && cost(set) <= budget.filtered) {
      PlanNode.Scan scan = set.scan();
      all(scan).stream()
          .flatMap(test -> ColumnFlow.columnsOf(test).stream())
          .filter(column -> !scan.columns().containsKey(column))
          .forEach(runAhead);
      // All the keys of a table seldom filter another small one.
      Budget further = new Budget(Math.min(budget.filtered, FURTHER_COST * cost(set)), 0);
      List<Expr> tests = resolve(scan, on(scan, scan.columns().keySet()), further);
      if (!tests.isEmpty() || cost(set) <= budget.unfiltered) {
        read.put(set, readKeys(set, tests));
      }
    }
    return read.getOrDefault(set, Optional.empty());
  }

  private long cost(KeySet set) {
    PlanNode.Scan scan = set.scan();
    Set<ColumnRef> columns = scan.columns().keySet();
    boolean ready =
        !underWay.contains(scan)
            && partitionFilter(scan).stream()
                .allMatch(test -> columns.containsAll(ColumnFlow.columnsOf(test)));
    return ready ? sources.cost(scan, columnsOf(set, on(scan, columns)).size()) : Long.MAX_VALUE;
  }

  private static Set<ColumnRef> columnsOf(KeySet set, List<Expr> tests) {
    Set<ColumnRef> columns = new LinkedHashSet<>(ColumnFlow.columnsOf(set.key()));
    tests.forEach(test -> columns.addAll(ColumnFlow.columnsOf(test)));
    return columns;
  }

  private Optional<Keys> readKeys(KeySet set, List<Expr> tests) {
    ColumnSql sql = new ColumnSql();
    SelectBuilder rows = sources.read(set.scan(), columnsOf(set, tests));
    for (Expr test : tests) {
      rows = rows.filtered(sql.of(test));
    }
    String keys =
        "SELECT DISTINCT k FROM (%s) WHERE k IS NOT NULL"
            .formatted(rows.select(List.of(sql.of(set.key()) + " AS k")));
    String listOrEnds =
        """
        WITH keys AS MATERIALIZED (%s) \
        SELECT %3$s, n FROM (SELECT unnest(CASE WHEN count(*) > %2$d THEN [min(k), max(k)] \
        ELSE (SELECT list(k) FROM (FROM keys LIMIT %2$d)) END) AS v, count(*) AS n FROM keys)"""
            .formatted(keys, MAX_KEYS, Constants.readable("v", set.key().type()));
    try {
      return Optional.of(
          executor.query(
              listOrEnds,
              row -> {
                List<Expr> values = new ArrayList<>();
                boolean complete = true;
                while (row.next()) {
                  values.add(Constants.read(row, set.key().type()));
                  complete = row.getLong(2) <= MAX_KEYS;
                }
                return new Keys(values, complete);
              }));
    } catch (EngineException e) {
      // A condition may fail on a row that the query itself never tests. If not, it fails again.
      executor.checkpoint();
      return Optional.empty();
    }
  }
}

package dev.skep.hiveql.analysis;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.analysis.NameScope.Field;
import dev.skep.hiveql.lookup.FunctionLookup;
import dev.skep.hiveql.lookup.QueryRules;
import dev.skep.hiveql.lookup.TableLookup;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.plan.QueryPlan.Definition;
import dev.skep.hiveql.plan.QueryPlan.Output;
import dev.skep.hiveql.pruning.Conditions;
import dev.skep.hiveql.pruning.PartitionPruning;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is shared while one query is analyzed. */
final class Analysis {
  /** A WITH query or a view that has been analyzed, and its index in the plan. */
  record Shared(int index, List<Field> fields) {}

  private final TableLookup tables;
  private final FunctionLookup functions;
  private final QueryRules rules;
  private final List<Definition> definitions = new ArrayList<>();
  private final Map<Object, Shared> shared = new HashMap<>();
  private final Set<Object> underWay = new HashSet<>();
  private final IdentityHashMap<Expr, Expression> mentions = new IdentityHashMap<>();
  private int columns;
  private boolean readsPartitions;
  private Relation.@Nullable Table changed;

  Analysis(TableLookup tables, FunctionLookup functions, QueryRules rules) {
    this.tables = tables;
    this.functions = functions;
    this.rules = rules;
  }

  TableLookup tables() {
    return tables;
  }

  FunctionLookup functions() {
    return functions;
  }

  QueryRules rules() {
    return rules;
  }

  /** Has this use of a table tell where each of its rows is stored. */
  void numberRowsOf(Relation.Table table) {
    changed = table;
  }

  @SuppressWarnings("ReferenceEquality") // Generated text gives two uses of a table one position.
  boolean numbersRowsOf(Relation.Table table) {
    return table == changed;
  }

  ColumnRef newColumn(HiveType type) {
    return new ColumnRef(++columns, type);
  }

  /** Rows of new columns, which {@code plan} fills. */
  AnalyzedRows newRows(List<Column> columns, Function<List<ColumnRef>, PlanNode> plan) {
    List<ColumnRef> ids = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      ColumnRef id = newColumn(column.type());
      ids.add(id);
      fields.add(Field.of(null, column.name(), id));
    }
    return new AnalyzedRows(plan.apply(ids), fields);
  }

  PlanNode.Scan scan(TableSchema table, Map<ColumnRef, String> names, Position position) {
    readsPartitions |= !table.partitionColumns().isEmpty();
    return new PlanNode.Scan(table, names, position);
  }

  /** An equal copy of a column, whose identity lets a later check find where it was written. */
  Expr mention(Expr value, Expression node) {
    if (!(value instanceof ColumnRef column)) {
      return value;
    }
    ColumnRef copy = new ColumnRef(column.id(), column.type());
    mentions.put(copy, node);
    return copy;
  }

  Position positionOf(Expr mention, Node otherwise) {
    Node node = mentions.get(mention);
    return (node == null ? otherwise : node).position();
  }

  /** Analyzes a WITH query or view on first use. Empty if its analysis is still in progress. */
  Optional<Shared> share(Object key, String name, Supplier<AnalyzedRows> body) {
    if (!shared.containsKey(key)) {
      AnalyzedRows rows = unlessUnderWay(key, body).orElse(null);
      if (rows != null) {
        shared.put(key, new Shared(definitions.size(), rows.fields()));
        definitions.add(new Definition(name, rows.plan()));
      }
    }
    return Optional.ofNullable(shared.get(key));
  }

  /** Empty if the definition refers to itself. */
  <T> Optional<T> unlessUnderWay(Object key, Supplier<T> work) {
    if (!underWay.add(key)) {
      return Optional.empty();
    }
    T result = work.get();
    underWay.remove(key);
    return Optional.of(result);
  }

  /** How many WITH queries and views are being analyzed, one inside another. */
  int depth() {
    return underWay.size();
  }

  QueryPlan finish(AnalyzedRows rows, Position position) {
    Map<PlanNode.Scan, List<Expr>> filters =
        readsPartitions
            ? PartitionPruning.partitionFilters(
                rows.plan(), definitions, new Conditions(functions, position))
            : Map.of();
    QueryPlan query =
        new QueryPlan(
            rows.plan(),
            rows.fields().stream().map(field -> new Output(field.name(), field.value())).toList(),
            List.copyOf(definitions),
            rows.distributeBy(),
            rows.totalOrder(),
            filters);
    StrictChecks.check(query, rules);
    return query;
  }
}

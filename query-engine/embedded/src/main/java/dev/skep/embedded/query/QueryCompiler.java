package dev.skep.embedded.query;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.ClosingRows;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.resolution.FunctionTable;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.generate.InputOrder;
import dev.skep.hiveql.generate.RowOrder;
import dev.skep.hiveql.generate.SelectBuilder;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.ColumnUsage;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.PlanNode.Assignment;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.plan.QueryPlan.Definition;
import dev.skep.hiveql.plan.QueryPlan.Output;
import dev.skep.hiveql.plan.SortKey;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Compiles one plan into one DuckDB query. It leaves out the casts and nested selects that it can,
 * since parsing and binding them is much of a small query's time. DuckDB may move a condition into
 * a subquery, to before its filters and {@code unnest}, so a function that consumes rows must be in
 * a select list.
 */
public final class QueryCompiler {
  private final Executor executor;
  private final FunctionTable functions;
  private final ScratchFiles scratch;
  private final PartitionScans scans;
  private final Function<PlanNode.Transform, TransformScript> scripts;
  private final Position position;
  private final QueryPlan query;
  private final ColumnUsage usage;
  private final ColumnSql sql = new ColumnSql();
  private final ScanPushdown pushdown;
  private final IdentityHashMap<PlanNode.Filter, List<Expr>> remaining = new IdentityHashMap<>();
  private final List<String> definitions = new ArrayList<>();
  private final List<RowOrder> definitionOrders = new ArrayList<>();
  private final Map<ColumnRef, PlanNode.Subquery> unwritten = new HashMap<>();
  private final Map<ColumnRef, Expr> ranAhead = new HashMap<>();

  /** Nothing can run ahead inside an expression's subquery, since it may read the outer row. */
  private int subqueryDepth;

  /** Inside a correlated subquery, DuckDB fails on some joins of a shared scan. */
  private boolean correlated;

  private boolean sortsBack;

  public QueryCompiler(
      Executor executor,
      FunctionTable functions,
      ScratchFiles scratch,
      PartitionScans scans,
      Function<PlanNode.Transform, TransformScript> scripts,
      Position position,
      QueryPlan query) {
    this.executor = executor;
    this.functions = functions;
    this.scratch = scratch;
    this.scans = scans;
    this.scripts = scripts;
    this.position = position;
    this.query = query;
    this.usage = new ColumnUsage(query);
    this.pushdown = new ScanPushdown(usage, sql);
  }

  /**
   * Makes the rows come in the order of the files. DuckDB keeps that order in a Java scan only by
   * using one thread, so a filter over much input is read in parallel and sorted by position
   * instead.
   */
  QueryCompiler inFileOrder() {
    List<PlanNode> nodes = query.nodes();
    sortsBack =
        nodes.stream().anyMatch(PlanNode.Filter.class::isInstance)
            && nodes.stream().allMatch(QueryCompiler::isRowByRow);
    return this;
  }

  /** {@code present} turns an output's SQL and type into what is selected. */
  CompiledQuery compile(BiFunction<String, HiveType, String> present) {
    for (PlanNode node : query.nodes()) {
      if (node instanceof PlanNode.Subquery subquery) {
        unwritten.put(subquery.result(), subquery);
      }
    }
    scans.filters().runAheadBy(this::runAhead);
    writeDefinitions();
    SelectBuilder rows = write(query.root());
    List<String> outputs = new ArrayList<>();
    for (Output output : query.outputs()) {
      outputs.add(present.apply(sql.of(output.value()), output.value().type()));
    }
    executor.expectPlain(
        query.nodes().stream()
            .allMatch(node -> isRowByRow(node) || node instanceof PlanNode.Aggregate));
    String with = with();
    return new CompiledQuery(
        columns -> with + rows.select(columns),
        outputs,
        rows.sortKeys().stream().map(key -> sql.of(key.expr())).distinct().toList(),
        sql.sortTerms(rows.sortKeys()),
        scans.bytes());
  }

  /** Chooses and records the partitions to read, and runs any TRANSFORM. */
  public CompiledQuery compile() {
    return compile((value, type) -> value);
  }

  private static boolean isRowByRow(PlanNode node) {
    return node instanceof PlanNode.Scan
        || node instanceof PlanNode.Filter
        || node instanceof PlanNode.Project;
  }

  private String with() {
    List<String> all = new ArrayList<>(scans.definitions());
    all.addAll(definitions);
    return all.isEmpty() ? "" : "WITH " + String.join(",\n", all) + "\n";
  }

  private void writeDefinitions() {
    Map<Integer, Set<ColumnRef>> wanted = new HashMap<>();
    for (PlanNode node : query.nodes()) {
      if (node instanceof PlanNode.Reference reference) {
        Set<ColumnRef> columns =
            wanted.computeIfAbsent(reference.definition(), index -> new LinkedHashSet<>());
        usage.needed(reference.columns()).forEach(copy -> columns.add((ColumnRef) copy.value()));
      }
    }
    for (Definition definition : query.definitions()) {
      int index = definitions.size();
      SelectBuilder rows = write(definition.plan());
      Set<ColumnRef> columns = new LinkedHashSet<>(wanted.getOrDefault(index, Set.of()));
      columns.addAll(rows.order().columns());
      String body = rows.select(ColumnSql.names(List.copyOf(columns)));
      String keeping = onlyReads(definition.plan()) ? "NOT MATERIALIZED " : "";
      definitions.add("w" + index + " AS " + keeping + "(" + body + ")");
      definitionOrders.add(rows.order());
    }
  }

  /** Reading a table again is cheaper than holding it in memory for a second reader. */
  private static boolean onlyReads(PlanNode plan) {
    if (plan instanceof PlanNode.Filter filter) {
      return filter.condition().deterministic() && onlyReads(filter.input());
    } else if (plan instanceof PlanNode.Project project) {
      return project.assignments().stream().allMatch(column -> column.value().deterministic())
          && onlyReads(project.input());
    }
    return plan instanceof PlanNode.Scan;
  }

  private SelectBuilder write(PlanNode plan) {
    if (plan instanceof PlanNode.Scan scan) {
      Optional<ColumnRef> order =
          sortsBack ? Optional.of(sql.newColumn(Primitive.BIGINT)) : Optional.empty();

      return scans.read(scan, usage.needed(scan), pushdown.of(scan), order, !correlated);
    } else if (plan instanceof PlanNode.Values values) {
      return values(values);
    } else if (plan instanceof PlanNode.Reference reference) {
      return reference(reference);
    } else if (plan instanceof PlanNode.Project project) {
      List<Assignment> added = pushdown.move(usage.needed(project.assignments()), project.input());
      return sql.projected(write(project.input()), added);
    } else if (plan instanceof PlanNode.Filter filter) {
      return filter(filter);
    } else if (plan instanceof PlanNode.Subquery) {
      return subqueries(plan, Set.of());
    } else if (plan instanceof PlanNode.Join join) {
      return join(join);
    } else if (plan instanceof PlanNode.Aggregate aggregate) {
      List<Assignment> aggregates =
          pushdown.move(usage.needed(aggregate.aggregates()), aggregate.input());
      return new GroupingSql(aggregate, sql).over(write(aggregate.input()), aggregates);
    } else if (plan instanceof PlanNode.Window window) {
      return window(window);
    } else if (plan instanceof PlanNode.SetOperation operation) {
      return setOperation(operation);
    } else if (plan instanceof PlanNode.LateralView view) {
      return lateralView(view);
    } else if (plan instanceof PlanNode.Sort sort) {
      return write(sort.input()).ordered(new RowOrder(sort.keys(), true));
    } else if (plan instanceof PlanNode.Limit limit) {
      return limit(limit);
    } else if (plan instanceof PlanNode.Sample sample) {
      String percent = BigDecimal.valueOf(sample.percent()).toPlainString();
      return SelectBuilder.ofQuery(
          write(sample.input()).selectAll() + " USING SAMPLE " + percent + "% (bernoulli, 0)");
    }
    return transform((PlanNode.Transform) plan);
  }

  private SelectBuilder filter(PlanNode.Filter filter) {
    List<Expr> conditions =
        remaining.computeIfAbsent(
            filter,
            unused -> {
              List<Expr> unmet = PartitionScans.unmet(query, filter);
              usage.replace(filter.condition(), unmet);
              return unmet.stream().map(part -> pushdown.move(part, filter.input())).toList();
            });
    Set<ColumnRef> tested = new HashSet<>();
    conditions.forEach(part -> tested.addAll(ColumnFlow.columnsOf(part)));
    SelectBuilder rows = subqueries(filter.input(), tested);
    for (Expr condition : conditions) {
      rows = rows.filtered(sql.of(condition));
    }
    return rows;
  }

  private SelectBuilder limit(PlanNode.Limit limit) {
    SelectBuilder input = write(limit.input());
    String rows = sorted(input) + " LIMIT " + limit.count() + " OFFSET " + limit.offset();
    if (!input.sortKeys().isEmpty() && !limit.equals(query.root())) {
      // DuckDB 1.5 would filter the scan by a later join's keys, and so take the top of other rows.
      rows = "WITH top AS MATERIALIZED (" + rows + ") SELECT * FROM top";
    }
    return SelectBuilder.ofQuery(rows).ordered(input.order());
  }

  private String sorted(SelectBuilder rows) {
    return rows.selectAll() + sql.orderBy(rows.sortKeys());
  }

  private SelectBuilder values(PlanNode.Values values) {
    if (values.columns().isEmpty()) {
      return SelectBuilder.ofQuery("SELECT 1");
    }
    StringJoiner rows = new StringJoiner(", ");
    for (List<Expr> row : values.rows()) {
      rows.add(row.stream().map(sql::of).collect(Collectors.joining(", ", "(", ")")));
    }
    String names = String.join(", ", ColumnSql.names(values.columns()));
    return SelectBuilder.ofQuery("SELECT * FROM (VALUES " + rows + ") v(" + names + ")");
  }

  private SelectBuilder reference(PlanNode.Reference reference) {
    List<Assignment> columns = new ArrayList<>(usage.needed(reference.columns()));
    List<SortKey> order = new ArrayList<>();
    RowOrder inside = definitionOrders.get(reference.definition());
    for (SortKey key : inside.keys()) {
      ColumnRef copy = sql.newColumn(key.expr().type());
      columns.add(new Assignment(copy, key.expr()));
      order.add(key.map(unused -> copy));
    }
    return SelectBuilder.ofQuery(
            SelectBuilder.of("w" + reference.definition()).select(sql.assignments(columns)))
        .ordered(new RowOrder(order, inside.requested()));
  }

  /** IN and EXISTS are written straight into the filter that tests them, to become semi joins. */
  private SelectBuilder subqueries(PlanNode plan, Set<ColumnRef> tested) {
    if (!(plan instanceof PlanNode.Subquery subquery)) {
      return write(plan);
    }
    ColumnRef result = subquery.result();
    if (query.prunesBy(result)) {
      runAhead(result);
    }
    SelectBuilder input = subqueries(subquery.input(), tested);
    unwritten.remove(result);
    Expr known = ranAhead.get(result);
    if (known != null) {
      return input.adding(List.of(sql.assignment(new Assignment(result, known))));
    } else if (!usage.needs(result)) {
      return input;
    }
    String value = subquery(subquery);
    if (tested.contains(result)
        && usage.hasOneReader(result)
        && !(subquery.test() instanceof PlanNode.Subquery.Scalar)) {
      sql.inline(result, value);
      return input;
    }
    return input.adding(List.of(value + " AS " + ColumnSql.name(result)));
  }

  /** Runs a scalar subquery whose value decides which partitions to read, unless it is too late. */
  private void runAhead(ColumnRef result) {
    PlanNode.Subquery subquery = unwritten.remove(result);
    if (subquery == null) {
      return;
    }
    String value = subquery(subquery);
    Constant text =
        executor.query(
            with() + "SELECT CAST(" + value + " AS VARCHAR)",
            rows -> new Constant(rows.next() ? rows.getString(1) : null, Primitive.STRING));
    Expr known = functions.cast(text, result.type(), position);
    ranAhead.put(result, known);
    scans.filters().bind(result, known);
  }

  private String subquery(PlanNode.Subquery subquery) {
    boolean wasCorrelated = correlated;
    correlated |= ColumnFlow.isCorrelated(subquery);
    subqueryDepth++;
    SelectBuilder rows = write(subquery.query());
    subqueryDepth--;
    correlated = wasCorrelated;
    String value = sql.of(subquery.value());
    if (subquery.test() instanceof PlanNode.Subquery.Comparison test) {
      String operator = test.operator() + (test.all() ? " ALL" : " ANY");
      return "(%s) %s (%s)"
          .formatted(sql.of(test.operand()), operator, rows.select(List.of(value)));
    } else if (subquery.test() instanceof PlanNode.Subquery.Exists) {
      return "EXISTS (" + rows.select(List.of()) + ")";
    } else if (!givesOneRowAtMost(subquery.query())) {
      String message = "A subquery that stands for one value gave more than one row.";
      value =
          "CASE WHEN count(*) > 1 THEN %s ELSE first(%s) END"
              .formatted(DuckDbSql.failure(DuckDbSql.string(message)), value);
    }
    return "(" + rows.select(List.of(value)) + ")";
  }

  private static boolean givesOneRowAtMost(PlanNode plan) {
    return (plan instanceof PlanNode.Project project && givesOneRowAtMost(project.input()))
        || (plan instanceof PlanNode.Aggregate aggregate && aggregate.keys().isEmpty())
        || (plan instanceof PlanNode.Limit limit && limit.count() <= 1);
  }

  private SelectBuilder join(PlanNode.Join join) {
    String left = write(join.left()).asFrom();
    String right = write(join.right()).asFrom();
    String nested = join.right() instanceof PlanNode.Join ? "(" + right + ")" : right;
    return SelectBuilder.of(
        "%s\n%s JOIN %s ON %s".formatted(left, join.kind(), nested, sql.of(join.condition())));
  }

  private SelectBuilder window(PlanNode.Window window) {
    SelectBuilder input = write(window.input());
    List<Assignment> functions = usage.needed(window.functions());
    SelectBuilder rows =
        input.adding(
            functions.stream()
                .map(function -> sql.assignment(InputOrder.apply(function, input.sortKeys())))
                .toList());
    if (functions.isEmpty() || input.order().requested()) {
      return rows;
    }
    Expr.Window last = (Expr.Window) functions.get(functions.size() - 1).value();
    return rows.ordered(RowOrder.after(last.over()));
  }

  private SelectBuilder setOperation(PlanNode.SetOperation operation) {
    List<String> operands = new ArrayList<>();
    for (PlanNode.SetOperation.Operand operand : operation.operands()) {
      List<Assignment> columns = new ArrayList<>();
      for (ColumnRef column : operation.columns()) {
        columns.add(new Assignment(column, operand.values().get(columns.size())));
      }
      operands.add(
          "(" + write(operand.plan()).select(sql.assignments(usage.needed(columns))) + ")");
    }
    String operator = "\n" + operation.operator() + (operation.all() ? " ALL " : " ");
    return SelectBuilder.of(
        operation.operator() == PlanNode.SetOperation.Operator.EXCEPT
            ? "(" + String.join(operator, operands) + ")"
            : balanced(operands, operator));
  }

  /** Joins operands as a balanced tree, since DuckDB nests a chain of them and limits the depth. */
  private static String balanced(List<String> operands, String operator) {
    int half = operands.size() / 2;
    if (half == 0) {
      return operands.get(0);
    }
    String left = balanced(operands.subList(0, half), operator);
    String right = balanced(operands.subList(half, operands.size()), operator);
    return "(" + left + operator + right + ")";
  }

  /** Sorts the input first, since sorting after the unnest would shuffle one row's elements. */
  private SelectBuilder lateralView(PlanNode.LateralView view) {
    SelectBuilder input = write(view.input());
    String array = sql.of(view.array());
    Optional<ClosingRows> closing = closingRows(view);
    if (closing.isPresent()) {
      input = withClosingRows(input, array, closing.get());
    } else if (view.form() == PlanNode.LateralView.Form.OUTER) {
      array = "CASE WHEN len(" + array + ") > 0 THEN " + array + " ELSE [NULL] END";
    }
    return (input.sortKeys().isEmpty() ? input : SelectBuilder.ofQuery(sorted(input)))
        .adding(List.of("unnest(" + array + ") AS " + ColumnSql.name(view.element())));
  }

  private Optional<ClosingRows> closingRows(PlanNode.LateralView view) {
    return view.form() == PlanNode.LateralView.Form.ALONE
            && subqueryDepth == 0
            && view.input() instanceof PlanNode.Project project
        ? project.assignments().stream()
            .filter(each -> each.column().equals(view.array()))
            .findAny()
            .flatMap(each -> ClosingRows.of(each.value()))
        : Optional.empty();
  }

  /** Runs a table function over all its input now, to learn the rows of its close(). */
  private SelectBuilder withClosingRows(SelectBuilder input, String array, ClosingRows function) {
    Path file = scratch.newPath();
    String rows = with() + input.select(List.of(array)) + sql.orderBy(input.sortKeys());
    executor.execute(
        "COPY (" + rows + ") TO " + DuckDbSql.string(file.toString()) + " (FORMAT parquet)");
    return SelectBuilder.ofQuery(
        "FROM " + DuckDbSql.parquet(List.of(file)) + " UNION ALL SELECT " + function.close());
  }

  private SelectBuilder transform(PlanNode.Transform transform) {
    SelectBuilder input = write(transform.input());
    TransformScript script = scripts.apply(transform);
    String lines = input.select(List.of(script.lineSql(sql))) + sql.orderBy(input.sortKeys());
    return script.run(with() + lines);
  }
}

package dev.skep.cluster.sparksql;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.CharType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.VarcharType;
import dev.skep.hiveql.Quoting;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes one plan as one Spark query. The SQL may name {@link HiveClasses}. Every method throws
 * {@link Inexpressible} for what Spark cannot compute as Hive does.
 */
public final class SparkQuery {
  private final QueryPlan plan;
  private final ColumnUsage usage;
  private final SparkExpressions expressions;
  private final BiFunction<PlanNode.Scan, Collection<String>, String> sources;
  private final List<String> definitions = new ArrayList<>();
  private final List<RowOrder> definitionOrders = new ArrayList<>();

  /**
   * @param evaluator computes a constant expression of a primitive type
   * @param sources gives the table, or the bracketed query, from which a scan reads some columns
   */
  public SparkQuery(
      QueryPlan plan,
      CallSettings settings,
      Function<Expr, Constant> evaluator,
      BiFunction<PlanNode.Scan, Collection<String>, String> sources) {
    this.plan = plan;
    this.usage =
        new ColumnUsage(
            plan.withOutputs(
                Stream.concat(
                        plan.outputs().stream(),
                        plan.distributeBy().stream().map(key -> new Output("", key)))
                    .toList()));
    this.expressions = new SparkExpressions(settings, evaluator);
    this.sources = sources;
  }

  /** A query for the text that Hive prints for each output. */
  public String asText() {
    return select(SparkText::sql, false);
  }

  /** A query for Parquet files that leave the cluster, in which a TIMESTAMP has no zone. */
  public String asValues() {
    return select((value, type) -> value, false);
  }

  /**
   * A query whose rows go into a table or a directory of the cluster.
   *
   * @param textSerde the properties of the SerDe, if the rows are written as text
   */
  public String asStored(Optional<Map<String, String>> textSerde) {
    return select(
        (value, type) ->
            textSerde
                .map(serde -> TextValues.asInHive(stored(value, type), type, serde))
                .orElseGet(() -> stored(value, type)),
        true);
  }

  /** As {@link #asValues}, for a query in Spark's own SQL that has these columns. */
  public static String zoneless(String query, List<Column> columns) {
    List<String> names = IntStream.range(0, columns.size()).mapToObj(i -> "_col" + i).toList();
    List<String> values =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    "CAST(%1$s AS %2$s) AS %1$s"
                        .formatted(names.get(i), SparkLiterals.type(columns.get(i).type())))
            .toList();
    return SelectBuilder.of("(" + query + "\n) q(" + String.join(", ", names) + ")").select(values);
  }

  /** A table holds an instant, so a time that the cluster's zone skips would come back changed. */
  private static String stored(String value, HiveType type) {
    if (type instanceof CharType) {
      return SparkText.sql(value, type);
    }
    String instant = "CAST({0} AS " + SparkLiterals.nativeType(type) + ")";
    String failure =
        "raise_error(concat('The cluster cannot store ', {0}, ', a time that ', current_timezone(), ' skips.'))";
    return Templates.fill(
        type == Primitive.TIMESTAMP
            ? "if(CAST(%1$s AS TIMESTAMP_NTZ) <> {0}, %2$s, %1$s)".formatted(instant, failure)
            : instant,
        value);
  }

  /** A call of one of the server's functions on empty columns, from which Spark tells its type. */
  public static String probe(
      ServerRoutine function,
      List<Expr> arguments,
      CallSettings settings,
      Function<Expr, Constant> evaluator) {
    SparkExpressions expressions = new SparkExpressions(settings, evaluator);
    List<Assignment> columns = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    for (Expr argument : arguments) {
      ColumnRef column = expressions.newColumn(argument.type());
      columns.add(new Assignment(column, new Constant(null, argument.type())));
      operands.add(argument.isConstant() ? argument : column);
    }
    return SelectBuilder.of("range(1)")
        .adding(expressions.assignments(columns))
        .select(List.of(function.sql() + "(" + expressions.nativeArguments(operands) + ")"));
  }

  private String select(BiFunction<String, HiveType, String> present, boolean writes) {
    writeDefinitions();
    SelectBuilder rows = write(plan.root());
    List<String> outputs = new ArrayList<>();
    for (Output output : plan.outputs()) {
      outputs.add(
          present.apply(expressions.of(output.value()), output.value().type())
              + " AS _col"
              + outputs.size());
    }
    String with = definitions.isEmpty() ? "" : "WITH " + String.join(",\n", definitions) + "\n";
    if (!writes || plan.totalOrder()) {
      return with + rows.select(outputs) + orderBy(" ORDER BY ", rows);
    }
    String keys =
        plan.distributeBy().stream().map(expressions::of).collect(Collectors.joining(", "));
    return with
        + SelectBuilder.ofQuery(
                rows.selectAll()
                    + (keys.isEmpty() ? "" : " DISTRIBUTE BY " + keys)
                    + orderBy(" SORT BY ", rows))
            .select(outputs);
  }

  private String orderBy(String clause, SelectBuilder rows) {
    return rows.sortKeys().isEmpty() ? "" : clause + SortKey.sql(rows.sortKeys(), expressions::of);
  }

  private String sorted(SelectBuilder rows) {
    return rows.selectAll() + orderBy(" ORDER BY ", rows);
  }

  /** For an operator whose rows come out in the order in which they went in. */
  private SelectBuilder inOrder(SelectBuilder rows) {
    return SelectBuilder.ofQuery(sorted(rows));
  }

  private void writeDefinitions() {
    for (Definition definition : plan.definitions()) {
      SelectBuilder rows = write(definition.plan());
      definitions.add("skep_with" + definitions.size() + " AS (" + rows.selectAll() + ")");
      definitionOrders.add(rows.order());
    }
  }

  private SelectBuilder write(PlanNode node) {
    if (node instanceof PlanNode.Scan scan) {
      return scan(scan);
    } else if (node instanceof PlanNode.Values values) {
      return values(values);
    } else if (node instanceof PlanNode.Reference reference) {
      return reference(reference);
    } else if (node instanceof PlanNode.Project project) {
      return write(project.input())
          .adding(expressions.assignments(usage.needed(project.assignments())));
    } else if (node instanceof PlanNode.Filter filter) {
      List<Expr> conditions = ColumnFlow.conjuncts(filter.condition());
      return subqueries(filter.input(), conditions)
          .filtered(SparkExpressions.condition(expressions.of(filter.condition())));
    } else if (node instanceof PlanNode.Subquery) {
      return subqueries(node, List.of());
    } else if (node instanceof PlanNode.Join join) {
      return join(join);
    } else if (node instanceof PlanNode.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (node instanceof PlanNode.Window window) {
      return window(window);
    } else if (node instanceof PlanNode.SetOperation operation) {
      return setOperation(operation);
    } else if (node instanceof PlanNode.LateralView view) {
      return lateralView(view);
    } else if (node instanceof PlanNode.Sort sort) {
      return write(sort.input()).ordered(new RowOrder(sort.keys(), true));
    } else if (node instanceof PlanNode.Limit limit) {
      SelectBuilder input = write(limit.input());
      long count = Math.min(limit.count(), Integer.MAX_VALUE - limit.offset());
      return SelectBuilder.ofQuery(sorted(input) + " LIMIT " + count + " OFFSET " + limit.offset())
          .ordered(input.order());
    } else if (node instanceof PlanNode.Sample sample) {
      return write(sample.input()).filtered("rand() * 100 < " + sample.percent() + "D");
    } else if (node instanceof PlanNode.Transform transform) {
      return new SparkScripts(transform, expressions).over(inOrder(write(transform.input())));
    }
    throw new Inexpressible(node.getClass().getSimpleName());
  }

  private SelectBuilder scan(PlanNode.Scan scan) {
    List<String> columns = new ArrayList<>();
    usage
        .needed(scan)
        .forEach(
            (column, name) -> {
              // The metastore prunes only by a bare column.
              boolean isPlainKey =
                  column.type() instanceof VarcharType && scan.partitionColumns().contains(column);
              // Hadoop spells a local file with one slash.
              String value =
                  name.equals(PlanNode.Scan.FILE_NAME)
                      ? "regexp_replace(input_file_name(), '^file:///', 'file:/')"
                      : SparkCasts.fromNative(
                          Quoting.name(name), isPlainKey ? Primitive.STRING : column.type());
              columns.add(value + " AS " + SparkExpressions.name(column));
            });
    return SelectBuilder.ofQuery(
        SelectBuilder.of(sources.apply(scan, usage.needed(scan).values())).select(columns));
  }

  private SelectBuilder values(PlanNode.Values values) {
    if (values.columns().isEmpty()) {
      return SelectBuilder.ofQuery("VALUES (1)");
    }
    List<String> rows =
        values.rows().stream()
            .map(row -> row.stream().map(expressions::of).collect(Collectors.joining(", ")))
            .toList();
    // Spark's VALUES takes only what it can fold, which no lambda or random value is.
    boolean foldable =
        values.rows().stream().flatMap(List::stream).allMatch(Expr::isConstant)
            && rows.stream().noneMatch(row -> row.contains("->"));
    String table =
        foldable
            ? "VALUES (" + String.join("), (", rows) + ")"
            : "SELECT " + String.join(" UNION ALL SELECT ", rows);
    return SelectBuilder.ofQuery(
        "SELECT * FROM ("
            + table
            + ") v("
            + String.join(", ", SparkExpressions.names(values.columns()))
            + ")");
  }

  private SelectBuilder reference(PlanNode.Reference reference) {
    List<Assignment> columns = new ArrayList<>(usage.needed(reference.columns()));
    List<SortKey> order = new ArrayList<>();
    RowOrder inside = definitionOrders.get(reference.definition());
    for (SortKey key : inside.keys()) {
      ColumnRef copy = expressions.newColumn(key.expr().type());
      columns.add(new Assignment(copy, key.expr()));
      order.add(key.map(unused -> copy));
    }
    return SelectBuilder.ofQuery(
            SelectBuilder.of("skep_with" + reference.definition())
                .select(expressions.assignments(columns)))
        .ordered(new RowOrder(order, inside.requested()));
  }

  /**
   * A subquery that is one of a filter's conditions is written into it, to become a semi or anti
   * join.
   */
  private SelectBuilder subqueries(PlanNode node, List<Expr> conditions) {
    if (!(node instanceof PlanNode.Subquery subquery)) {
      return write(node);
    }
    SelectBuilder input = subqueries(subquery.input(), conditions);
    ColumnRef result = subquery.result();
    if (!usage.needs(result)) {
      return input;
    }
    boolean tested =
        usage.hasOneReader(result)
            && conditions.stream().anyMatch(condition -> isTestOf(condition, result));
    String value = subquery(subquery, tested);
    if (tested) {
      expressions.inline(result, value);
      return input;
    }
    return input.adding(List.of(value + " AS " + SparkExpressions.name(result)));
  }

  private static boolean isTestOf(Expr condition, ColumnRef column) {
    return condition.equals(column)
        || (condition instanceof Expr.Call call
            && call.routine().name().equals("not")
            && call.arguments().equals(List.of(column)));
  }

  private String subquery(PlanNode.Subquery subquery, boolean tested) {
    SelectBuilder rows = write(subquery.query());
    String value = expressions.of(subquery.value());
    if (!(subquery.test() instanceof PlanNode.Subquery.Comparison test)) {
      return (subquery.test() instanceof PlanNode.Subquery.Exists ? "EXISTS " : "")
          + "("
          + rows.select(List.of(value))
          + ")";
    }
    String operand = "(" + expressions.of(test.operand()) + ")";
    if (tested && test.operator().equals("=") && !test.all()) {
      return operand + " IN (" + rows.select(List.of(value)) + ")";
    }
    // Elsewhere Spark's IN gives false for NULL, and it has no ANY or ALL.
    String comparison = operand + " " + test.operator() + " (" + value + ")";
    return "CASE WHEN EXISTS (%s) THEN %s WHEN NOT EXISTS (%s) THEN %s END"
        .formatted(
            rows.filtered((test.all() ? "NOT " : "") + comparison).select(List.of()),
            !test.all(),
            rows.filtered(operand + " IS NULL OR (" + value + ") IS NULL").select(List.of()),
            test.all());
  }

  private SelectBuilder join(PlanNode.Join join) {
    String kind =
        join.kind() == PlanNode.Join.Kind.SEMI || join.kind() == PlanNode.Join.Kind.ANTI
            ? "LEFT " + join.kind()
            : join.kind().name();
    return SelectBuilder.of(
        "%s\n%s JOIN (%s) ON %s"
            .formatted(
                write(join.left()).asFrom(),
                kind,
                write(join.right()).selectAll(),
                expressions.of(join.condition())));
  }

  private SelectBuilder aggregate(PlanNode.Aggregate aggregate) {
    SelectBuilder input = write(aggregate.input());
    List<Assignment> operands = new ArrayList<>();
    List<Assignment> functions =
        overColumns(usage.needed(aggregate.aggregates()), input.order().keys(), operands);
    return new SparkGrouping(aggregate, expressions)
        .over(input.adding(expressions.assignments(operands)), functions);
  }

  private SelectBuilder window(PlanNode.Window window) {
    SelectBuilder input = write(window.input());
    List<Assignment> needed = usage.needed(window.functions());
    List<Assignment> operands = new ArrayList<>();
    List<Assignment> functions = overColumns(needed, input.sortKeys(), operands);
    SelectBuilder rows =
        input.adding(expressions.assignments(operands)).adding(expressions.assignments(functions));
    return needed.isEmpty() || input.order().requested()
        ? rows
        : rows.ordered(
            RowOrder.after(((Expr.Window) needed.get(needed.size() - 1).value()).over()));
  }

  /** Gives each computed operand of the functions a column, so that a template can repeat it. */
  private List<Assignment> overColumns(
      List<Assignment> functions, List<SortKey> order, List<Assignment> operands) {
    Map<Expr, ColumnRef> columns = new LinkedHashMap<>();
    UnaryOperator<Expr> toColumn =
        operand ->
            operand instanceof ColumnRef || operand.isConstant()
                ? operand
                : columns.computeIfAbsent(operand, key -> expressions.newColumn(key.type()));
    List<Assignment> changed =
        functions.stream()
            .map(
                function ->
                    new Assignment(
                        function.column(),
                        InputOrder.apply(function, order).value().mapChildren(toColumn)))
            .toList();
    columns.forEach((operand, column) -> operands.add(new Assignment(column, operand)));
    return changed;
  }

  private SelectBuilder setOperation(PlanNode.SetOperation operation) {
    StringJoiner operands =
        new StringJoiner("\n" + operation.operator() + (operation.all() ? " ALL " : " "));
    for (PlanNode.SetOperation.Operand operand : operation.operands()) {
      List<Assignment> columns = new ArrayList<>();
      for (ColumnRef column : operation.columns()) {
        columns.add(new Assignment(column, operand.values().get(columns.size())));
      }
      operands.add(
          "(" + write(operand.plan()).select(expressions.assignments(usage.needed(columns))) + ")");
    }
    return SelectBuilder.ofQuery(operands.toString());
  }

  private SelectBuilder lateralView(PlanNode.LateralView view) {
    String outer = view.form() == PlanNode.LateralView.Form.OUTER ? "OUTER " : "";
    String element = SparkExpressions.name(view.element());
    if (view.input() instanceof PlanNode.Project project
        && project.assignments().get(0).value() instanceof Expr.Call call
        && call.routine() instanceof ServerRoutine function
        && function.columns() > 0) {
      // A user's table function gives columns, where the plan has an array of rows.
      String columns =
          IntStream.range(0, function.columns())
              .mapToObj(i -> element + "_" + i)
              .collect(Collectors.joining(", "));
      String rows =
          "%s LATERAL VIEW %s%s(%s) %s AS %s"
              .formatted(
                  inOrder(write(project.input())).from(),
                  outer,
                  function.sql(),
                  expressions.nativeArguments(call.arguments()),
                  element,
                  columns);
      String row =
          function.columns() == 1
              ? columns
              : "CAST(struct("
                  + columns
                  + ") AS "
                  + SparkLiterals.nativeType(view.element().type())
                  + ")";
      return SelectBuilder.of(rows)
          .adding(List.of(SparkCasts.fromNative(row, view.element().type()) + " AS " + element));
    }
    return SelectBuilder.ofQuery(
        "SELECT * FROM %s LATERAL VIEW %sexplode(%s) %s AS %4$s"
            .formatted(
                inOrder(write(view.input())).from(), outer, expressions.of(view.array()), element));
  }
}

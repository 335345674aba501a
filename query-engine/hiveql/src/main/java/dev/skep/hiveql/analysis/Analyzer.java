package dev.skep.hiveql.analysis;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.analysis.NameScope.Field;
import dev.skep.hiveql.lookup.FunctionLookup;
import dev.skep.hiveql.lookup.QueryRules;
import dev.skep.hiveql.lookup.TableLookup;
import dev.skep.hiveql.lookup.ViewShape;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.plan.QueryPlan.Output;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Query.NamedQuery;
import dev.skep.hiveql.tree.QueryBody;
import dev.skep.hiveql.tree.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Resolves and types queries by Hive's rules. Every mistake is a {@link HiveQlException}.
 *
 * @param database where a name without a database is looked for
 */
public record Analyzer(
    TableLookup tables, FunctionLookup functions, QueryRules rules, String database) {

  public QueryPlan query(Query query) {
    return query(query, List.of());
  }

  /** A query that may also read the WITH queries of its statement. */
  public QueryPlan query(Query query, List<NamedQuery> with) {
    Environment environment = begin().with(with);
    AnalyzedRows rows = new QueryAnalyzer(environment).query(query);
    return environment.analysis().finish(rows, query.position());
  }

  /**
   * The rows of an INSERT, converted by position to the target's types and given its names.
   *
   * @param defaults what DEFAULT in VALUES stands for
   */
  public QueryPlan insertSource(
      Query query, List<NamedQuery> with, List<Column> targets, Function<Column, Expr> defaults) {
    QueryPlan source;
    if (query.body() instanceof QueryBody.Values values
        && query.ordering().equals(Query.Ordering.NONE)) {
      Environment environment = begin();
      checkWidth(query, values.rows().get(0).size(), targets);
      AnalyzedRows rows = new ValuesAnalyzer(environment).assigned(values, targets, defaults);
      source = environment.analysis().finish(rows, query.position());
    } else {
      source = query(query, with);
      checkWidth(query, source.outputs().size(), targets);
    }
    List<Output> outputs = new ArrayList<>();
    for (Column target : targets) {
      Expr value = source.outputs().get(outputs.size()).value();
      try {
        outputs.add(new Output(target.name(), functions.assign(value, target, query.position())));
      } catch (HiveQlException e) {
        throw query.error(e.code(), "Column " + target.name() + ": " + e.reason());
      }
    }
    return source.withOutputs(outputs);
  }

  /**
   * The rows that a statement changes or matches. The outputs are the table's columns, which hold
   * an updated or inserted row and are otherwise NULL; then the ordinal of the {@link
   * RowChange.Action}; and then {@link PlanNode.Scan#FILE_NUMBER} and {@link
   * PlanNode.Scan#ROW_NUMBER}, which are NULL for an inserted row.
   *
   * @param defaults what DEFAULT stands for, and a column that an INSERT leaves out
   */
  public QueryPlan changedRows(
      RowChange change, TableLookup.Table target, Function<Column, Expr> defaults) {
    Environment environment = begin();
    AnalyzedRows rows = new RowChangeAnalyzer(environment, change, target, defaults).analyze();
    return environment.analysis().finish(rows, change.position());
  }

  /** Checks the query of a new view. */
  public ViewShape view(Query query) {
    Environment environment = begin();
    AnalyzedRows rows = new QueryAnalyzer(environment).query(query);
    return new ViewShape(
        rows.fields().stream()
            .map(field -> new Column(field.name(), field.value().type()))
            .toList(),
        environment.namespace().columnsSeen());
  }

  /** An expression without subqueries, in which a column's id is its index in {@code columns}. */
  public Expr expression(Expression expression, List<Column> columns) {
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      fields.add(Field.of(null, column.name(), new ColumnRef(fields.size(), column.type())));
    }
    return new ExpressionAnalyzer(begin(), Clause.plain("this expression", NameScope.of(fields)))
        .analyze(expression);
  }

  private Environment begin() {
    return Environment.top(new Analysis(tables, functions, rules), Namespace.of(database));
  }

  private static void checkWidth(Query query, int width, List<Column> targets) {
    if (width != targets.size()) {
      String names = targets.stream().map(Column::name).collect(Collectors.joining(", "));
      throw query.invalid(
          "The target takes %d columns (%s), but the query gives %d."
              .formatted(targets.size(), names, width));
    }
  }
}

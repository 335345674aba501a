package dev.skep.hiveql.analysis;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.analysis.NameScope.Field;
import dev.skep.hiveql.lookup.FunctionLookup;
import dev.skep.hiveql.lookup.TableLookup;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Identifier;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.RowChange.Action;
import dev.skep.hiveql.tree.RowChange.Branch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Plans UPDATE, DELETE and MERGE as one query, so that the source and each condition are computed
 * once, and a value only for the rows that get it.
 */
final class RowChangeAnalyzer {
  private final Environment environment;
  private final FunctionLookup functions;
  private final RowChange change;
  private final TableLookup.Table target;
  private final Function<Column, Expr> defaults;
  private final AnalyzedRows source;
  private final NameScope scope;

  RowChangeAnalyzer(
      Environment environment,
      RowChange change,
      TableLookup.Table target,
      Function<Column, Expr> defaults) {
    this.environment = environment;
    this.functions = environment.functions();
    this.change = change;
    this.target = target;
    this.defaults = defaults;
    environment.analysis().numberRowsOf(change.target());
    this.source =
        new FromAnalyzer(environment).relation(Objects.requireNonNull(change.rows().from()));
    this.scope = environment.scope(source.fields());
  }

  AnalyzedRows analyze() {
    Subqueries inConditions = new Subqueries(environment, scope);
    Projection decided = new Projection(environment.analysis());
    Projection tested = new Projection(environment.analysis());
    Expr action = decided.add(action(inConditions, tested));
    PlanNode rows = decided.over(tested.over(inConditions.over(filtered())));
    if (change.verb() == RowChange.Verb.MERGE) {
      rows = new PlanNode.Filter(rows, call("isnotnull", action));
    }
    Subqueries inValues = new Subqueries(environment, scope);
    List<Field> fields = newRow(action, inValues);
    fields.add(Field.of(null, ":action", action));
    for (String name : List.of(PlanNode.Scan.FILE_NUMBER, PlanNode.Scan.ROW_NUMBER)) {
      fields.add(Field.of(null, name, stored(name)));
    }
    return new AnalyzedRows(inValues.over(rows), fields);
  }

  private PlanNode filtered() {
    Expression where = change.rows().where();
    if (where == null) {
      return source.plan();
    }
    Subqueries subqueries = new Subqueries(environment, scope);
    Expr condition = analyzer("WHERE", subqueries).condition(where);
    return new PlanNode.Filter(subqueries.over(source.plan()), condition);
  }

  /** NULL for a row that is of no interest. */
  private Expr action(Subqueries subqueries, Projection tested) {
    if (change.verb() != RowChange.Verb.MERGE) {
      return code(change.branches().get(0).action());
    }
    Expr matched = call("isnotnull", stored(PlanNode.Scan.ROW_NUMBER));
    List<Expr> cases = new ArrayList<>();
    for (Branch branch : change.branches()) {
      Expr applies = branch.action() == Action.INSERT ? call("not", matched) : matched;
      Expression condition = branch.condition();
      Expr holds =
          condition == null ? Constant.TRUE : analyzer("WHEN", subqueries).condition(condition);
      Expr fits = tested.add(call("when", applies, holds, Constant.FALSE));
      cases.addAll(List.of(fits, code(branch.action())));
      if (branch.action() != Action.INSERT) {
        // As in Hive, a later branch gets a row only if this condition is false, and not NULL.
        cases.addAll(List.of(call("isnull", fits), code(Action.KEEP)));
      }
    }
    // As in Hive, a second match is an error even where no branch takes it.
    if (change.has(Action.UPDATE) || change.has(Action.DELETE)) {
      cases.addAll(List.of(matched, code(Action.KEEP)));
    }
    return functions.call("when", cases, change.position());
  }

  private List<Field> newRow(Expr action, Subqueries subqueries) {
    Map<Action, Map<Column, Expr>> given = new LinkedHashMap<>();
    for (Branch branch : change.branches()) {
      if (branch.action() != Action.DELETE) {
        given.put(branch.action(), values(branch, subqueries));
      }
    }
    List<Field> fields = new ArrayList<>();
    for (Column column : target.schema().allColumns()) {
      List<Expr> cases = new ArrayList<>();
      given.forEach(
          (kind, values) -> {
            cases.add(call("=", action, code(kind)));
            cases.add(Objects.requireNonNull(values.get(column)));
          });
      Expr value =
          switch (change.verb()) {
            case UPDATE -> cases.get(1);
            case DELETE -> Constant.NULL;
            case MERGE ->
                cases.isEmpty() ? Constant.NULL : functions.call("when", cases, change.position());
          };
      fields.add(Field.of(null, column.name(), assign(value, column, change)));
    }
    return fields;
  }

  /** A value for each of the table's columns. */
  private Map<Column, Expr> values(Branch branch, Subqueries subqueries) {
    boolean inserts = branch.action() == Action.INSERT;
    List<Column> columns = columns(branch);
    if (columns.size() != branch.values().size()) {
      String names = columns.stream().map(Column::name).collect(Collectors.joining(", "));
      throw branch.invalid(
          "The target takes %d columns (%s), but VALUES gives %d."
              .formatted(columns.size(), names, branch.values().size()));
    }
    ExpressionAnalyzer expressions = analyzer(inserts ? "VALUES" : "SET", subqueries);
    Map<Column, Expr> values = new HashMap<>();
    for (Expression node : branch.values()) {
      Column column = columns.get(values.size());
      boolean absent = node instanceof Expression.Name name && name.name().equals("default");
      values.put(
          column,
          assign(absent ? defaults.apply(column) : expressions.analyze(node), column, node));
    }
    for (Column column : target.schema().allColumns()) {
      values.computeIfAbsent(
          column,
          left -> inserts ? assign(defaults.apply(left), left, branch) : stored(left.name()));
    }
    return values;
  }

  private List<Column> columns(Branch branch) {
    List<Column> all = target.schema().allColumns();
    List<String> names = all.stream().map(Column::name).toList();
    List<Column> listed = new ArrayList<>();
    for (Identifier name : branch.columns()) {
      if (!names.contains(name.name())) {
        throw name.error(
            Code.NOT_FOUND,
            "There is no column %s in %s.%s"
                .formatted(
                    name.name(), target.schema().name(), Spelling.didYouMean(name.name(), names)));
      }
      Column column = all.get(names.indexOf(name.name()));
      boolean partitions = target.schema().partitionColumns().contains(column);
      if (listed.contains(column)) {
        throw name.invalid("The column " + name.name() + " is given twice.");
      } else if (branch.action() == Action.UPDATE
          && (partitions || target.bucketColumns().contains(column.name()))) {
        throw name.invalid(
            "The %s column %s cannot be updated. Insert the new rows, and delete the old ones."
                .formatted(partitions ? "partition" : "bucket", name.name()));
      }
      listed.add(column);
    }
    return listed.isEmpty() ? all : listed;
  }

  private Expr assign(Expr value, Column column, Node node) {
    try {
      return functions.assign(value, column, node.position());
    } catch (HiveQlException e) {
      throw node.error(e.code(), "Column " + column.name() + ": " + e.reason());
    }
  }

  /** The target's columns come before the source's. */
  private Expr stored(String name) {
    return source.fields().stream()
        .filter(field -> field.name().equals(name))
        .findFirst()
        .orElseThrow()
        .value();
  }

  private ExpressionAnalyzer analyzer(String clause, Subqueries subqueries) {
    return new ExpressionAnalyzer(environment, new Clause(clause, scope, null, null, subqueries));
  }

  private Expr call(String function, Expr... arguments) {
    return functions.call(function, List.of(arguments), change.position());
  }

  private static Expr code(Action action) {
    return Constant.of(action.ordinal());
  }
}

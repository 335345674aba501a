package dev.skep.hiveql.plan;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import java.util.List;
import java.util.Map;

/**
 * A relational operator. A column has one id throughout the statement, and unless a node says
 * otherwise it passes on all columns of its input; {@link ColumnUsage} tells which are needed.
 */
public sealed interface PlanNode {
  List<PlanNode> inputs();

  /** An operator with one input. */
  sealed interface Unary extends PlanNode {
    PlanNode input();

    @Override
    default List<PlanNode> inputs() {
      return List.of(input());
    }
  }

  /** An operator without input. */
  sealed interface Leaf extends PlanNode {
    @Override
    default List<PlanNode> inputs() {
      return List.of();
    }
  }

  /** A new column and its value. */
  record Assignment(ColumnRef column, Expr value) {}

  /** Reads a stored table. {@code columns} maps each column to its name in the table. */
  record Scan(TableSchema table, Map<ColumnRef, String> columns, Position position)
      implements Leaf {
    /** The virtual column that holds the file from which a row was read. */
    public static final String FILE_NAME = "input__file__name";

    /**
     * In the target of a row change: a number for the row's file, which holds for one statement.
     */
    public static final String FILE_NUMBER = ":file";

    /** In the target of a row change: the row's place in its file, from 0. */
    public static final String ROW_NUMBER = ":row";

    /** In the table's order. */
    public List<ColumnRef> partitionColumns() {
      List<String> names = table.partitionColumns().stream().map(Column::name).toList();
      return columns.keySet().stream().filter(key -> names.contains(columns.get(key))).toList();
    }
  }

  /** Literal rows. */
  record Values(List<ColumnRef> columns, List<List<Expr>> rows) implements Leaf {
    /** What a SELECT without FROM reads. */
    public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));
  }

  /**
   * Reads a WITH query or a view. Each assignment's value is an output of the definition.
   *
   * @param definition an index into {@link QueryPlan#definitions}
   */
  record Reference(int definition, List<Assignment> columns) implements Leaf {}

  /** Adds computed columns. */
  record Project(PlanNode input, List<Assignment> assignments) implements Unary {}

  record Filter(PlanNode input, Expr condition) implements Unary {}

  /** SEMI and ANTI pass on only the left columns. */
  record Join(Kind kind, PlanNode left, PlanNode right, Expr condition, Position position)
      implements PlanNode {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI
    }

    @Override
    public List<PlanNode> inputs() {
      return List.of(left, right);
    }
  }

  /**
   * Gives the keys and the aggregates, and no other column of its input.
   *
   * @param sets the grouping sets; empty for a plain GROUP BY
   * @param aggregates each an {@link Expr.Aggregate} or an {@link Expr.Grouping}
   */
  record Aggregate(
      PlanNode input, List<ColumnRef> keys, List<List<ColumnRef>> sets, List<Assignment> aggregates)
      implements Unary {
    public static Aggregate distinct(PlanNode input, List<ColumnRef> columns) {
      return new Aggregate(input, columns.stream().distinct().toList(), List.of(), List.of());
    }

    /** The keys that no grouping set replaces with NULL. */
    public List<ColumnRef> steadyKeys() {
      return keys.stream().filter(key -> sets.stream().allMatch(set -> set.contains(key))).toList();
    }
  }

  /** Adds columns, each an {@link Expr.Window}. */
  record Window(PlanNode input, List<Assignment> functions) implements Unary {}

  /** Gives only its own columns, to which each operand's correspond by position. */
  record SetOperation(
      Operator operator, boolean all, List<ColumnRef> columns, List<Operand> operands)
      implements PlanNode {
    public enum Operator {
      UNION,
      INTERSECT,
      EXCEPT
    }

    public record Operand(PlanNode plan, List<Expr> values) {}

    /** Whether rows are compared, so that every column matters. */
    public boolean comparesRows() {
      return operator != Operator.UNION || !all;
    }

    @Override
    public List<PlanNode> inputs() {
      return operands.stream().map(Operand::plan).toList();
    }
  }

  /** Repeats each row for every element of an array. */
  record LateralView(PlanNode input, Expr array, Form form, ColumnRef element) implements Unary {
    public enum Form {
      INNER,
      /** Each row comes at least once. */
      OUTER,
      /** A table function that stands alone in SELECT: only the element is used. */
      ALONE
    }
  }

  /**
   * Adds the result of a subquery, which may refer to the input's columns.
   *
   * @param value the subquery's one column
   */
  record Subquery(PlanNode input, ColumnRef result, Test test, PlanNode query, Expr value)
      implements PlanNode {
    /** What is asked of the subquery's rows. */
    public sealed interface Test {}

    /**
     * The one value. It is {@code independent} if it is the same for every row of the statement.
     */
    public record Scalar(boolean independent) implements Test {}

    public record Exists() implements Test {}

    /** {@code operand = ANY (query)}, which is IN, or another comparison with ANY or ALL. */
    public record Comparison(Expr operand, String operator, boolean all) implements Test {}

    @Override
    public List<PlanNode> inputs() {
      return List.of(query, input);
    }
  }

  /** Each key is a column. The order holds until a join, an aggregate or a set operation. */
  record Sort(PlanNode input, List<SortKey> keys) implements Unary {}

  record Limit(PlanNode input, long offset, long count) implements Unary {}

  /** Keeps each row with the given chance. */
  record Sample(PlanNode input, double percent) implements Unary {}

  /** Gives only the columns that a user's script prints, when it is fed the arguments. */
  record Transform(PlanNode input, List<Expr> arguments, Script script, List<ColumnRef> columns)
      implements Unary {}

  /**
   * The command of a TRANSFORM, with the serde properties of what it reads and prints.
   *
   * @param lastTakesRest whether the last column holds the rest of the line, separators included
   */
  record Script(
      String command,
      Map<String, String> inputFormat,
      Map<String, String> outputFormat,
      boolean lastTakesRest,
      Position position) {}
}

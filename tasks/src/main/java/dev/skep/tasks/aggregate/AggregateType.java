package dev.skep.tasks.aggregate;

import dev.skep.hiveql.SqlText;
import dev.skep.task.ColumnName;
import dev.skep.task.Footprint;
import dev.skep.task.Scope;
import dev.skep.task.Task;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskType;
import dev.skep.tasks.table.Target;
import dev.skep.tasks.table.TargetTable;
import dev.skep.yaml.Default;
import dev.skep.yaml.Doc;
import dev.skep.yaml.Inline;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Template;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code aggregate} task. */
public final class AggregateType implements TaskType {
  @Override
  public String key() {
    return "aggregate";
  }

  @Override
  public Class<? extends Task> declaration() {
    return Aggregate.class;
  }

  @Doc("Groups, and may pivot, a table's period.")
  record Aggregate(
      @Doc("The table whose period is read.") Template from,
      @Inline Target target,
      @Doc("A condition on the rows to take.") Optional<Template> where,
      @Doc("The columns to group by, or `EXPRESSION AS name`.") List<Template> by,
      @Doc("Name: aggregate expression.") Map<ColumnName, Template> measures,
      @Doc("Turns each measure into one column for each value, named `MEASURE_VALUE`.")
          Optional<Pivot> pivot)
      implements Task {
    Aggregate {
      if (measures.isEmpty()) {
        throw new InvalidValueException(
            "Name at least one of the 'measures', as in 'orders: count(*)'.");
      }
    }

    @Override
    public Footprint footprint(Scope scope) {
      return target.footprint(scope).readsPeriod(scope.table(from)).build();
    }

    @Override
    public void run(TaskContext context) {
      Grouping grouping = new Grouping(this, context);
      SqlText query = grouping.query();
      pivot.ifPresent(grouping::accountForUnlisted);
      new TargetTable(target, context).replace(query);
    }
  }

  record Pivot(
      @Doc("The column whose values become columns.") ColumnName column,
      @Doc("The values.") List<String> values,
      @Doc(
              "What becomes of rows with another value, or NULL: the task fails, they count in `MEASURE_other`, or they are skipped and the log counts them.")
          @Default("fail")
          Unlisted unlisted) {
    enum Unlisted {
      FAIL,
      OTHER,
      SKIP
    }

    Pivot {
      if (values.isEmpty()) {
        throw new InvalidValueException(
            "List the pivot's 'values', so that the table has the same columns every day.");
      }
    }
  }
}

import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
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
import java.time.DayOfWeek;
import java.util.List;

/** A task type of your own: {@code calendar: {into: dim.days, weekend: [friday, saturday]}}. */
public final class CalendarType implements TaskType {
  @Override
  public String key() {
    return "calendar";
  }

  @Override
  public Class<? extends Task> declaration() {
    return Calendar.class;
  }

  /** The components are the YAML keys; {@code Target} brings {@code into} and its companions. */
  @Doc("Writes one row that describes the run's day.")
  record Calendar(
      @Inline Target target,
      @Doc("The days off.") @Default("[saturday, sunday]") List<DayOfWeek> weekend)
      implements Task {
    @Override
    public Footprint footprint(Scope scope) {
      return target.footprint(scope).build();
    }

    @Override
    public void run(TaskContext context) {
      DayOfWeek day = context.period().start().getDayOfWeek();
      String query =
          "SELECT %s AS weekday, %s AS working"
              .formatted(Quoting.string(day.name()), !weekend.contains(day));
      new TargetTable(target, context).replace(SqlText.generated(query, target.into().position()));
    }
  }
}

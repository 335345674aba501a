package dev.skep.pipeline;

import dev.skep.period.Grain;
import dev.skep.yaml.Default;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Located;
import dev.skep.yaml.Shorthand;
import dev.skep.yaml.Template;
import dev.skep.yaml.Yaml;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** A pipeline's file as written. */
@Doc("A Skep pipeline. Its name is the name of its file.")
public record PipelineDeclaration(
    @Doc("What it is for.") Optional<String> description,
    @Doc("Unix cron (5 fields), Quartz cron (6 or 7), @hourly, @daily or @monthly.")
        Optional<Cron> schedule,
    @Doc("The zone of the schedule, of dt and of the SQL session. Default: UTC.")
        Optional<ZoneId> timezone,
    @Doc("The first dt that the scheduler may run.") Optional<Located<String>> start,
    @Doc("The last dt that the scheduler may run.") Optional<Located<String>> end,
    @Doc("How time is cut into periods.") Optional<Partition> partition,
    @Doc("Which periods run after the server was down or the pipeline paused.") @Default("missed")
        CatchUp catchUp,
    @Doc("How far back the scheduler reruns stale periods by itself.") Optional<Duration> refresh,
    @Doc("The engine of tasks that name none.") Optional<Located<String>> engine,
    @Doc("Parameters and their defaults.") Map<Located<String>, Template> params,
    @Doc("Options for all tasks.") Optional<Yaml.Mapping> defaults,
    @Doc("When a period counts as late: a duration after its scheduled time, or a time of day.")
        Optional<Deadline> deadline,
    @Doc("Who is told of failures.") Optional<Yaml> alerts,
    @Doc("Tasks by name.") Map<Located<String>, Yaml.Mapping> tasks) {

  public PipelineDeclaration {
    if (tasks.isEmpty()) {
      throw new InvalidValueException("tasks", "The pipeline has no tasks. Add one under 'tasks'.");
    }
    if (catchUp == CatchUp.ALL && start.isEmpty()) {
      throw new InvalidValueException(
          "catch_up", "'catch_up: all' runs every period since 'start'. Add that key.");
    }
  }

  public enum CatchUp {
    /** Every period since it was first scheduled. */
    MISSED,
    /** Every period since {@code start}. */
    ALL,
    LATEST,
    NONE
  }

  public record Partition(
      @Doc("The length of a period. Default: that of the schedule, else day.") @Shorthand
          Optional<Grain> every,
      @Doc("How dt is written. Default: yyyy-MM-dd-HH, yyyy-MM-dd or yyyy-MM.")
          Optional<Located<String>> format,
      @Doc("The partition column. Default: dt.") Optional<String> column,
      @Doc("How many periods dt lies before the time of the run. Default: 1.")
          Optional<Integer> lag) {
    static final Partition USUAL =
        new Partition(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public Partition {
      if (lag.isPresent() && (lag.get() < 0 || lag.get() > 10_000)) {
        throw new InvalidValueException("lag", "'lag' must be from 0 to 10000 periods.");
      }
      if (column.isPresent() && !column.get().matches("\\w+")) {
        throw new InvalidValueException(
            "column", "Name one column, in letters, digits and underscores.");
      }
    }
  }
}

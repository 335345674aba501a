package dev.skep.tasks.sql;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.SqlText;
import dev.skep.task.Footprint;
import dev.skep.task.Scope;
import dev.skep.task.Task;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskType;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Shorthand;
import dev.skep.yaml.Template;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code sql} task. */
public final class SqlType implements TaskType {
  private static final int LOGGED_ROWS = 1000;

  @Override
  public String key() {
    return "sql";
  }

  @Override
  public Class<? extends Task> declaration() {
    return Sql.class;
  }

  @Doc("Runs a HiveQL script by Hive's own rules, as one transaction. Results go to the log.")
  record Sql(
      @Doc("The script.") @Shorthand Optional<Template> text,
      @Doc("A file that holds it.") Optional<Template> file)
      implements Task {
    Sql {
      if (text.isPresent() == file.isPresent()) {
        throw new InvalidValueException("Give either the HiveQL itself or its 'file'.");
      }
      if (text.filter(script -> script.text().matches("(?i)\\S+\\.(hql|sql|q)")).isPresent()) {
        throw new InvalidValueException("To run a file, write 'sql: {file: PATH}'.");
      }
    }

    private SqlText script(Scope scope) {
      return text.map(scope::sql).orElseGet(() -> scope.sqlFile(file.orElseThrow()));
    }

    @Override
    public Footprint footprint(Scope scope) {
      return Footprint.builder().runs(script(scope)).build();
    }

    @Override
    public void run(TaskContext context) {
      context.transaction().execute(script(context), new LoggedRows(context));
    }
  }

  private static final class LoggedRows implements RowSink {
    private final TaskContext context;
    private long rows;

    LoggedRows(TaskContext context) {
      this.context = context;
    }

    @Override
    public void row(List<@Nullable String> values) {
      if (++rows <= LOGGED_ROWS) {
        context.log(
            values.stream()
                .map(value -> Objects.requireNonNullElse(value, "NULL"))
                .collect(Collectors.joining("\t")));
      }
    }

    @Override
    public void end() {
      if (rows > LOGGED_ROWS) {
        context.log("... and " + (rows - LOGGED_ROWS) + " more rows");
      }
      rows = 0;
    }
  }
}

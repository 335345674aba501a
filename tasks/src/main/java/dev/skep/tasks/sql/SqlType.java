package dev.skep.tasks.sql;

import dev.skep.engine.ResultPage;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Statement;
import dev.skep.place.Targets;
import dev.skep.session.ResultPager;
import dev.skep.session.ResultSink;
import dev.skep.task.Footprint;
import dev.skep.task.Scope;
import dev.skep.task.SourceFile;
import dev.skep.task.Task;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskType;
import dev.skep.tasks.source.Location;
import dev.skep.tasks.source.SourceFiles;
import dev.skep.tasks.source.SourcePatterns;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Shorthand;
import dev.skep.yaml.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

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
      SqlText script = text.map(scope::sql).orElseGet(() -> scope.sqlFile(file.orElseThrow()));
      if (Scripts.split(script).isEmpty()) {
        throw text.or(() -> file)
            .orElseThrow()
            .error(
                "This script has no statement, so the task would do nothing. Write one, or remove the task.");
      }
      return script;
    }

    @Override
    public Footprint footprint(Scope scope) {
      SqlText script = script(scope);
      Footprint.Builder footprint = Footprint.builder().runs(script);
      List<String> written = new ArrayList<>();
      for (Statement statement : statementsIfLoading(script, scope)) {
        if (statement instanceof Insert) {
          written.addAll(Targets.locationsIn(statement));
        } else if (statement instanceof Statement.Load load
            // A script may write a folder only to load it.
            && written.stream().noneMatch(load.path()::startsWith)) {
          SourcePatterns.of(path(load), Optional.empty(), scope).ifPresent(footprint::reads);
        }
      }
      return footprint.build();
    }

    @Override
    public void run(TaskContext context) {
      SqlText script = script(context);
      // Listed first, so that a file that changes while it is loaded counts as changed.
      for (Location files : loaded(script, context)) {
        context.perform(() -> context.filesRead(files.toString(), SourceFiles.list(files)));
      }
      context.transaction().execute(script, new ResultPager(new LoggedRows(context)));
    }

    @Override
    public List<SourceFile> sourceFiles(Scope scope) {
      return loaded(script(scope), scope).stream()
          .flatMap(files -> SourceFiles.list(files).stream())
          .distinct()
          .toList();
    }

    /**
     * The paths of LOAD DATA LOCAL. Without LOCAL it takes the files away, so they cannot change.
     */
    private static List<Location> loaded(SqlText script, Scope scope) {
      List<Location> paths = new ArrayList<>();
      for (Statement statement : statementsIfLoading(script, scope)) {
        if (statement instanceof Statement.Load load && load.local()) {
          paths.add(Location.of(path(load), Optional.empty(), scope));
        }
      }
      return paths;
    }

    /** None if it has no LOAD DATA, which spares most scripts a parse. */
    private static List<Statement> statementsIfLoading(SqlText script, Scope scope) {
      return script.text().toUpperCase(Locale.ROOT).contains("INPATH")
          ? scope.statements(script)
          : List.of();
    }

    private static Template path(Statement.Load load) {
      return new Template(SqlText.generated(load.path(), load.position()));
    }
  }

  private static final class LoggedRows implements ResultSink {
    private final TaskContext context;
    private long rows;

    LoggedRows(TaskContext context) {
      this.context = context;
    }

    @Override
    public void page(ResultPage page) {
      for (int row = 0; row < page.rowCount() && rows + row < LOGGED_ROWS; row++) {
        StringJoiner line = new StringJoiner("\t");
        for (int column = 0; column < page.columns().size(); column++) {
          line.add(Objects.requireNonNullElse(page.text(row, column), "NULL"));
        }
        context.log(line.toString());
      }
      rows += page.rowCount();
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

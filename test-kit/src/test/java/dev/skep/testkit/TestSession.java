package dev.skep.testkit;

import dev.skep.engine.Principal;
import dev.skep.engine.ResultPage;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.project.Project;
import dev.skep.session.ResultPager;
import dev.skep.session.ResultSink;
import dev.skep.session.SqlSession;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session of a project's engine, in which each statement is committed by itself. */
public final class TestSession implements AutoCloseable {
  private final SqlSession session;
  private @Nullable Transaction reading;
  private final List<String> notes = new CopyOnWriteArrayList<>();

  /** {@code settings} are added to the project's own, as {@code --hiveconf} adds them. */
  public TestSession(
      Project project, String engine, Map<String, String> settings, Map<String, String> variables) {
    Map<String, String> all = new LinkedHashMap<>(project.fill(project.settings().set()));
    all.putAll(settings);
    session =
        new SqlSession(
            project.engine(engine),
            new SessionOptions(
                Principal.LOCAL,
                project.settings().zone(),
                all,
                Map.of(),
                variables,
                OptionalLong.empty(),
                notes::add));
  }

  /**
   * Returns the lines that Hive would print: a tab between values, and NULL for a null. Throws what
   * a statement throws.
   */
  public List<String> sql(String script) {
    endReading();
    return printed(script, session::execute);
  }

  /**
   * As {@link #sql}, for queries. Those in a row share a transaction, as a task's do, so a cluster
   * is asked about each table only once.
   */
  public List<String> read(String queries) {
    Transaction shared = reading == null ? session.begin() : reading;
    reading = shared;
    return printed(queries, (query, sink) -> shared.execute(query, new ResultPager(sink)));
  }

  private void endReading() {
    if (reading != null) {
      reading.close();
      reading = null;
    }
  }

  private static List<String> printed(String script, BiConsumer<SqlText, ResultSink> runner) {
    StringBuilder printed = new StringBuilder();
    for (SqlText statement : Scripts.split(SqlText.ofFile(script, "test.sql"))) {
      runner.accept(
          statement,
          page -> {
            for (int row = 0; row < page.rowCount(); row++) {
              printed.append(line(page, row));
            }
          });
    }
    return printed.toString().lines().toList();
  }

  /** The engine's warnings and notes so far. */
  public List<String> notes() {
    return notes;
  }

  private static String line(ResultPage page, int row) {
    return IntStream.range(0, page.columns().size())
        .mapToObj(column -> Objects.requireNonNullElse(page.text(row, column), "NULL"))
        .collect(Collectors.joining("\t", "", "\n"));
  }

  @Override
  public void close() {
    endReading();
    session.close();
  }
}

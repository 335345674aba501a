package dev.skep.ledger.entry;

import dev.skep.task.TaskFailure;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One try at a task.
 *
 * @param number from 1, within its run
 * @param definition a hash of all that decides the task's result
 * @param message why it did not succeed or, if it did, why an auto engine chose its side. Secrets
 *     are masked
 * @param percentDone of its running statement, if the engine can tell
 */
public record Attempt(
    long id,
    long runId,
    String pipeline,
    String dt,
    String task,
    String type,
    int number,
    String engine,
    String definition,
    State state,
    Optional<TaskFailure.Kind> failure,
    String message,
    Instant startedAt,
    Optional<Instant> finishedAt,
    Optional<Long> percentDone,
    Map<Figure, Long> figures) {

  /** All columns but the detail, which can be large. */
  public static final String COLUMNS =
      "id, run_id, pipeline, dt, task, task_type, attempt_number, engine, definition, state, failure,"
          + " message, started_at, finished_at, percent_done, "
          + Arrays.stream(Figure.values()).map(Figure::toString).collect(Collectors.joining(", "));

  public Optional<Long> figure(Figure figure) {
    return Optional.ofNullable(figures.get(figure));
  }

  public static Attempt read(LedgerSql.Row row) {
    return new Attempt(
        row.number("id"),
        row.number("run_id"),
        row.text("pipeline"),
        row.text("dt"),
        row.text("task"),
        row.text("task_type"),
        row.count("attempt_number"),
        row.text("engine"),
        row.text("definition"),
        row.state(),
        row.optionalText("failure").map(TaskFailure.Kind::valueOf),
        row.text("message"),
        row.instant("started_at"),
        row.optionalInstant("finished_at"),
        row.optionalNumber("percent_done"),
        Figure.read(row, figure -> true));
  }

  /** Its figures under the names that commands and the API show. */
  public Map<String, Long> figuresByName() {
    Map<String, Long> named = new LinkedHashMap<>();
    figures.forEach((figure, value) -> named.put(figure.toString(), value));
    return named;
  }
}

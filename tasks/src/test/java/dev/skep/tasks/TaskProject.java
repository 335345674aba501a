package dev.skep.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.attempt.AttemptRunner;
import dev.skep.dispatch.Dispatcher;
import dev.skep.dispatch.LocalHost;
import dev.skep.dispatch.RunListener;
import dev.skep.dispatch.RunRequests;
import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import dev.skep.ledger.Attempt;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.Run;
import dev.skep.ledger.State;
import dev.skep.ledger.TaskRun;
import dev.skep.plan.Planner;
import dev.skep.plan.Variant;
import dev.skep.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A project on the embedded engine, in which a test runs tasks and queries what they wrote. */
public final class TaskProject {
  public static final String DAY = "2021-03-01";

  /**
   * How a run ended.
   *
   * @param messages its warnings, and why each task that did not succeed did not
   */
  public record Outcome(State state, String messages, List<Attempt> attempts) {
    public Outcome succeeded() {
      assertThat(state).as(messages).isEqualTo(State.SUCCEEDED);
      return this;
    }

    /** Asserts that it failed, and that the messages hold each text. */
    public Outcome failed(String... texts) {
      assertThat(state).as(messages).isEqualTo(State.FAILED);
      for (String text : texts) {
        assertThat(messages).contains(text);
      }
      return this;
    }
  }

  private final Path folder;
  private final Optional<Path> settings;

  public TaskProject(Path folder) {
    this(folder, Optional.empty());
  }

  private TaskProject(Path folder, Optional<Path> settings) {
    this.folder = folder;
    this.settings = settings;
  }

  /** The same project, as with {@code --config}. */
  public TaskProject under(String settingsFile) {
    return new TaskProject(folder, Optional.of(Path.of(settingsFile)));
  }

  public Path folder() {
    return folder;
  }

  public TaskProject write(String path, String text) {
    return write(path, text.getBytes(UTF_8));
  }

  public TaskProject write(String path, byte[] content) {
    try {
      Files.createDirectories(folder.resolve(path).getParent());
      Files.write(folder.resolve(path), content);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one task, as the pipeline {@code p}. Its YAML starts on line 3 of dags/p.yaml. */
  public Outcome runTask(String dt, String task) {
    return write("dags/p.yaml", "tasks:\n  t:\n" + task.indent(4)).run("p", dt);
  }

  /** Runs a period. A mistake that planning finds is thrown. */
  public Outcome run(String pipeline, String dt) {
    try (Project project = open()) {
      Ledger ledger = new Ledger(project);
      Planner planner = new Planner(project);
      List<String> messages = new CopyOnWriteArrayList<>();
      AttemptRunner.Observer observer = (attempt, warning) -> messages.add(warning);
      RunRequests.Call call =
          new RunRequests.Call(Optional.of(dt), List.of(), false, Variant.PLAIN, false);
      Dispatcher.Setup setup =
          new Dispatcher.Setup(
              new LocalHost(project, ledger, planner, observer),
              RunListener.NONE,
              false,
              OptionalInt.empty(),
              task -> Optional.empty());
      long id;
      try (Dispatcher dispatcher = new Dispatcher(project, ledger, planner, setup)) {
        RunRequests requests = new RunRequests(project, planner, () -> ledger);
        id =
            dispatcher
                .submit(List.of(requests.manual(planner.folder().load(pipeline), call)))
                .get(0)
                .id();
        dispatcher.finishAll();
      }
      ledger.history().tasks(id).stream().map(TaskRun::note).forEach(messages::add);
      return new Outcome(
          ledger.history().run(id).map(Run::state).orElseThrow(),
          String.join("\n", messages),
          ledger.history().attempts(id));
    }
  }

  /** Runs a script as one transaction, and gives its rows with {@code |} between the values. */
  public List<String> sql(String script) {
    List<String> rows = new ArrayList<>();
    try (Project project = open();
        Session session =
            project
                .engine(project.defaultEngine())
                .openSession(SessionOptions.plain(ZoneOffset.UTC, message -> {}));
        Transaction transaction = session.begin(Author.USER)) {
      transaction.execute(
          SqlText.ofFile(script, "test"),
          row ->
              rows.add(
                  row.stream()
                      .map(value -> value == null ? "NULL" : value)
                      .collect(Collectors.joining("|"))));
      transaction.commit(CommitHook.NONE);
    }
    return rows;
  }

  private Project open() {
    return new Project(folder, settings, System.getenv(), Clock.systemUTC());
  }
}

package dev.skep.auto;

import dev.skep.engine.EngineException;
import dev.skep.engine.QueryEngine;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import dev.skep.place.Targets;
import dev.skep.plan.Access;
import dev.skep.plan.PlannedTask;
import dev.skep.project.AutoSettings;
import dev.skep.project.Project;
import dev.skep.task.Footprint;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the side of an auto engine for one attempt. The attempt starts on the embedded engine,
 * which measures each scan after pruning and before reading it. That is exact where an estimate
 * from the text would not be, and costs at most {@code up_to} of reading. If the task is too large
 * or uses what only the cluster has, its transaction is discarded and it starts over there.
 */
public final class EngineChoice {
  private final Project project;
  private final PlannedTask task;
  private final AutoSettings settings;
  private final QueryEngine embedded;

  /** A cluster changes rows only in transactional tables, which the embedded engine refuses. */
  private final boolean changesRows;

  private volatile Optional<String> whyEmbedded = Optional.empty();
  private volatile Optional<String> whyLarge = Optional.empty();

  private EngineChoice(Project project, PlannedTask task, AutoSettings settings) {
    this.project = project;
    this.task = task;
    this.settings = settings;
    this.embedded = project.engine(task.engine());
    this.changesRows = statements().anyMatch(RowChange.class::isInstance);
    if (namesLocalPath()) {
      whyEmbedded = Optional.of("it names a path that the cluster would look for on its own disks");
    }
  }

  /** Empty unless the task's engine is of the type auto, and the task uses an engine. */
  public static Optional<EngineChoice> of(Project project, PlannedTask task) {
    return project
        .auto(task.engine())
        .filter(
            settings -> !task.waitsOnly() && task.footprint().nature() != Footprint.Nature.OPAQUE)
        .map(settings -> new EngineChoice(project, task, settings));
  }

  private Stream<Statement> statements() {
    return task.footprint().scripts().stream()
        .flatMap(script -> task.scope().statements(script).stream());
  }

  private boolean namesLocalPath() {
    return statements()
        .flatMap(statement -> Targets.locationsIn(statement).stream())
        .anyMatch(path -> !path.matches("(?si)(?!file:)[a-z][\\w+.-]+:/.*"));
  }

  /** Whether the embedded engine refused something that a cluster may know. */
  public static boolean needsCluster(Throwable failure) {
    return failure instanceof HiveQlException e
        && switch (e.code()) {
          case UNSUPPORTED, SYNTAX, LIMIT_EXCEEDED -> true;
          case NOT_FOUND -> e.reason().contains("function");
          default -> false;
        };
  }

  /** The name of the engine that runs the task now. */
  public String name() {
    return whyLarge.isPresent() ? settings.large() : Project.EMBEDDED_ENGINE;
  }

  /** Which engine runs the task, and why. */
  public String explanation() {
    String why =
        whyLarge
            .map(": "::concat)
            .or(() -> whyEmbedded.map(", whatever its size: "::concat))
            .orElse(
                changesRows
                    ? ", whatever its size: it changes rows"
                    : ": it reads no more than " + settings.upTo());
    return "Runs on " + name() + why + (why.endsWith(".") ? "" : ".");
  }

  public QueryEngine engine() {
    SharedCatalog catalog = (SharedCatalog) embedded;
    if (whyLarge.isEmpty()) {
      return catalog.limitedTo(
          () -> whyEmbedded.isPresent() || changesRows ? Long.MAX_VALUE : settings.upTo().bytes());
    }
    Set<TableName> inputs =
        task.access().reads().stream().map(Access.Read::table).collect(Collectors.toSet());
    return new LargeEngine(project.engine(settings.large()), embedded, inputs);
  }

  /**
   * Lifts the limit on bytes, for a rerun that goes back to files or versions that a cluster cannot
   * see.
   */
  public void keepEmbeddedForRerun() {
    whyEmbedded =
        whyEmbedded.or(
            () -> Optional.of("only that engine can take back the rows of its earlier run"));
  }

  /**
   * Turns to the cluster if that may succeed where the embedded engine has failed, and tells
   * whether it did.
   */
  public boolean handOver(Throwable failure) {
    boolean tooLarge =
        failure instanceof OutOfMemoryError
            || (failure instanceof EngineException e && e.isTooLarge());
    if (whyLarge.isPresent() || !(tooLarge || needsCluster(failure)) || namesLocalPath()) {
      return false;
    }
    whyLarge = Optional.of(String.valueOf(failure.getMessage()));
    return true;
  }
}

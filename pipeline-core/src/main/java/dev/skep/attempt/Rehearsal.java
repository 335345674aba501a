package dev.skep.attempt;

import dev.skep.auto.EngineChoice;
import dev.skep.engine.Derivation;
import dev.skep.engine.EngineException;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.SessionOptions;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.tree.Statement;
import dev.skep.plan.Access;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.plan.Reach;
import dev.skep.planner.Planner;
import dev.skep.project.Project;
import dev.skep.session.SqlSession;
import dev.skep.task.Footprint;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.DefinitionException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs tasks against engines that only analyze. Each task sees the tables that those before it
 * would have made, in its own pipeline and in the others that write what it reads.
 */
public final class Rehearsal implements AutoCloseable {
  /**
   * The outcome of rehearsing one task.
   *
   * @param statements the HiveQL that it would run, with secrets masked
   * @param checked false if its tables are unknown, so that the tasks after it cannot be checked
   */
  public record Result(
      String task,
      boolean checked,
      List<String> statements,
      List<Derivation> lineage,
      List<String> warnings,
      Optional<String> error) {
    private boolean succeeded() {
      return checked && error.isEmpty();
    }
  }

  private final Project project;
  private final Planner planner;
  private final Map<String, QueryEngine> engines = new HashMap<>();
  private final Map<List<String>, Result> results = new HashMap<>();
  private final Set<List<String>> entered = new HashSet<>();
  private final Set<String> soughtDatabases = new HashSet<>();
  private final IdentityHashMap<Plan, Map<Writing, List<PlannedTask>>> writers =
      new IdentityHashMap<>();
  private final Map<Writing, List<Plan>> producers = new HashMap<>();

  public Rehearsal(Project project, Planner planner) {
    this.project = project;
    this.planner = planner;
  }

  /**
   * Rehearses a plan's tasks in order. Each task is rehearsed only once, even if asked for another
   * period.
   */
  public List<Result> of(Plan plan) {
    return plan.tasks().values().stream().map(task -> rehearse(plan, task).orElseThrow()).toList();
  }

  /** A table as the tasks rehearsed so far would leave it. */
  public Optional<TableSchema> table(String engine, TableName name) {
    SessionOptions options = SessionOptions.plain(project.settings().zone(), note -> {});
    return SqlSession.once(rehearsed(engine), options, transaction -> transaction.table(name));
  }

  private QueryEngine rehearsed(String engine) {
    return engines.computeIfAbsent(engine, name -> project.engine(name).rehearsal());
  }

  /** Empty if the task is still being rehearsed, because pipelines read each other's tables. */
  private Optional<Result> rehearse(Plan plan, PlannedTask task) {
    List<String> key = List.of(plan.pipeline().name(), task.name());
    if (entered.add(key)) {
      boolean ready = true;
      for (String earlier : task.access().after()) {
        ready &= rehearse(plan, plan.task(earlier)).map(Result::succeeded).orElse(true);
      }
      for (Access.Read read : task.access().reads()) {
        ready &= rehearseWriters(read.table(), plan).stream().allMatch(Result::checked);
      }
      for (Access.Write write : task.access().writes()) {
        if (!write.isOutside()) {
          ready &= rehearseWriters(write.table(), plan).stream().allMatch(Result::checked);
        }
      }
      results.put(key, ready ? run(plan, task) : unchecked(task));
    }
    return Optional.ofNullable(results.get(key));
  }

  private static Result unchecked(PlannedTask task) {
    return new Result(task.name(), false, List.of(), List.of(), List.of(), Optional.empty());
  }

  /** How a task writes a table, in the order in which such tasks must be rehearsed. */
  private enum Role {
    DEFINES,
    CREATES_IF_MISSING,
    NEEDS_IT;

    static Role of(PlannedTask task, TableName table) {
      if (task.access().writes(table, Access.Kind.DEFINITION::equals)) {
        return DEFINES;
      }
      return task.footprint().writes().stream().anyMatch(write -> write.table().equals(table))
          ? CREATES_IF_MISSING
          : NEEDS_IT;
    }
  }

  private record Writing(TableName table, Role role) {}

  /**
   * Rehearses the table's writers in other pipelines, if their role comes before that of every
   * writer in this pipeline.
   */
  private List<Result> rehearseWriters(TableName table, Plan plan) {
    List<Result> done = new ArrayList<>();
    for (Role role : Role.values()) {
      Writing writing = new Writing(table, role);
      if (!writers(plan, writing).isEmpty()) {
        break;
      }
      for (Plan other : producers.computeIfAbsent(writing, this::findProducers)) {
        writers(other, writing).stream()
            .filter(task -> !followsUnfinished(other, task))
            .forEach(task -> rehearse(other, task).ifPresent(done::add));
      }
    }
    return done;
  }

  private List<Plan> findProducers(Writing writing) {
    return planner.producers().of(writing.table()).stream()
        .filter(plan -> !writers(plan, writing).isEmpty())
        .toList();
  }

  private List<PlannedTask> writers(Plan plan, Writing writing) {
    return writers.computeIfAbsent(plan, Rehearsal::writersByRole).getOrDefault(writing, List.of());
  }

  private static Map<Writing, List<PlannedTask>> writersByRole(Plan plan) {
    Map<Writing, List<PlannedTask>> byRole = new HashMap<>();
    for (Map.Entry<TableName, List<PlannedTask>> table : plan.writers().entrySet()) {
      for (PlannedTask task : table.getValue()) {
        Writing writing = new Writing(table.getKey(), Role.of(task, table.getKey()));
        byRole.computeIfAbsent(writing, key -> new ArrayList<>()).add(task);
      }
    }
    return byRole;
  }

  /**
   * Whether the task comes after one that is still being rehearsed, and so would not find its input
   * yet.
   */
  private boolean followsUnfinished(Plan plan, PlannedTask task) {
    Function<String, List<String>> key = name -> List.of(plan.pipeline().name(), name);
    Function<String, Collection<String>> earlier =
        name -> results.containsKey(key.apply(name)) ? Set.of() : plan.task(name).access().after();
    return Reach.from(task.name(), earlier).stream()
        .map(key)
        .anyMatch(other -> entered.contains(other) && !results.containsKey(other));
  }

  private Result run(Plan plan, PlannedTask task) {
    RehearsedExecution execution =
        new RehearsedExecution(task, planner, project.secrets(), () -> rehearsed(task.engine()));
    try (execution) {
      return execution.rehearse();
    } catch (HiveQlException e) {
      if (EngineChoice.needsCluster(e) && project.auto(task.engine()).isPresent()) {
        execution.warn(e.getMessage() + " The task is left to the cluster, unchecked.");
        return execution.result(false, Optional.empty());
      }
      if (e.code() == HiveQlException.Code.NOT_FOUND && rehearseDatabaseMaker(plan, task)) {
        return run(plan, task);
      }
      if (e.code() == HiveQlException.Code.TABLE_NOT_FOUND && followsCommand(plan, task)) {
        execution.warn(e.getMessage() + " A command before this task may make it.");
        return execution.result(false, Optional.empty());
      }
      return execution.result(true, Optional.of(e));
    } catch (DefinitionException | TaskFailure | EngineException e) {
      return execution.result(true, Optional.of(e));
    }
  }

  /**
   * Rehearses the tasks of other pipelines that create a database that this task writes to, and
   * returns whether any succeeded. It is tried only after a failure, because it parses every script
   * of the project.
   */
  private boolean rehearseDatabaseMaker(Plan plan, PlannedTask task) {
    Set<String> databases = new HashSet<>();
    task.access().writes().forEach(write -> databases.add(write.table().database()));
    databases.remove(TableName.DEFAULT_DATABASE);
    databases.removeIf(database -> !soughtDatabases.add(database));
    boolean found = false;
    for (Plan other : databases.isEmpty() ? List.<Plan>of() : planner.producers().all()) {
      for (PlannedTask maker : other.tasks().values()) {
        if (!other.pipeline().name().equals(plan.pipeline().name())
            && !Collections.disjoint(databasesMade(maker), databases)
            && !followsUnfinished(other, maker)
            && rehearse(other, maker).filter(Result::succeeded).isPresent()) {
          databases.removeAll(databasesMade(maker));
          found = true;
        }
      }
    }
    return found;
  }

  private static Set<String> databasesMade(PlannedTask task) {
    Set<String> made = new HashSet<>();
    task.footprint().writes().forEach(write -> made.add(write.table().database()));
    for (SqlText script : task.footprint().scripts()) {
      for (Statement statement : task.scope().statements(script)) {
        if (statement instanceof Statement.CreateDatabase create) {
          made.add(create.name().name());
        }
      }
    }
    return made;
  }

  private static boolean followsCommand(Plan plan, PlannedTask task) {
    return Reach.from(task.name(), name -> plan.task(name).access().after()).stream()
        .map(name -> plan.task(name).footprint().nature())
        .anyMatch(
            nature -> nature == Footprint.Nature.OPAQUE || nature == Footprint.Nature.WAITING);
  }

  @Override
  public void close() {
    engines.values().forEach(QueryEngine::close);
  }
}

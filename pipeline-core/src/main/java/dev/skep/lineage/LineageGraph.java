package dev.skep.lineage;

import dev.skep.attempt.Rehearsal;
import dev.skep.engine.Derivation;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import dev.skep.pipeline.Pipeline;
import dev.skep.pipeline.PipelineFolder;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Planner;
import dev.skep.project.Project;
import dev.skep.yaml.DefinitionException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What feeds what across a project's pipelines, as they are defined now. It runs nothing. */
public final class LineageGraph {
  /**
   * One step, between two tables or between two columns written {@code database.table.column}.
   *
   * @param task as {@code pipeline.task}
   */
  public record Edge(String from, String to, String task) {}

  private final Set<Edge> tables = new LinkedHashSet<>();
  private final Set<Edge> columns = new LinkedHashSet<>();
  private final Set<String> known = new TreeSet<>();
  private final List<String> gaps = new ArrayList<>();

  public LineageGraph(Project project, Planner planner) {
    PipelineFolder.Contents contents = planner.folder().scan();
    contents.broken().values().forEach(mistake -> gaps.add(String.valueOf(mistake.getMessage())));
    try (Rehearsal rehearsal = new Rehearsal(project, planner)) {
      for (Pipeline pipeline : contents.pipelines().values()) {
        try {
          Plan plan = planner.latest(pipeline);
          for (Rehearsal.Result result : rehearsal.of(plan)) {
            add(pipeline.name() + "." + result.task(), plan.task(result.task()), result);
          }
        } catch (DefinitionException | HiveQlException e) {
          gaps.add(String.valueOf(e.getMessage()));
        }
      }
    }
    gaps.replaceAll(project.secrets()::mask);
  }

  private void add(String name, PlannedTask task, Rehearsal.Result result) {
    result.error().ifPresent(gaps::add);
    task.access().reads().forEach(read -> known.add(read.table().toString()));
    task.access().writes().stream()
        .filter(write -> !write.isOutside())
        .forEach(write -> known.add(write.table().toString()));
    addTables(name, task);
    for (Derivation derivation : result.lineage()) {
      String target = derivation.target().toString();
      for (var column : derivation.columns().entrySet()) {
        String to = target + "." + column.getKey();
        known.add(to);
        for (var source : column.getValue()) {
          String from = source.table() + "." + source.column();
          known.add(from);
          columns.add(new Edge(from, to, name));
          tables.add(new Edge(source.table().toString(), target, name));
        }
      }
    }
  }

  /**
   * Each statement's writes come from its own reads, and from those behind its temporary tables.
   */
  private void addTables(String name, PlannedTask task) {
    Set<TableName> read = new LinkedHashSet<>(task.footprint().periodReads());
    Set<TableName> unstored = new LinkedHashSet<>();
    for (SqlText script : task.footprint().scripts()) {
      TableReferences references = task.scope().references(script);
      read.addAll(references.reads());
      for (Statement statement : references.statements()) {
        Set<TableName> sources = new LinkedHashSet<>();
        statement.walk(
            node -> {
              if (node instanceof Relation.Table table) {
                references
                    .tableOf(table)
                    .ifPresentOrElse(sources::add, () -> sources.addAll(unstored));
              }
              return true;
            });
        for (QualifiedName target : targets(statement)) {
          references
              .tableOf(target)
              .ifPresentOrElse(table -> link(sources, table, name), () -> unstored.addAll(sources));
        }
      }
    }
    task.footprint().writes().forEach(write -> link(read, write.table(), name));
  }

  private static List<QualifiedName> targets(Statement statement) {
    if (statement instanceof Insert insert) {
      return insert.branches().stream()
          .map(Insert.Branch::target)
          .filter(Insert.TableTarget.class::isInstance)
          .map(target -> ((Insert.TableTarget) target).table())
          .toList();
    }
    if (statement instanceof RowChange change) {
      return List.of(change.target().name());
    } else if (statement instanceof CreateTable create) {
      return List.of(create.name());
    }
    return statement instanceof Statement.CreateView view ? List.of(view.name()) : List.of();
  }

  private void link(Set<TableName> sources, TableName target, String task) {
    sources.forEach(source -> tables.add(new Edge(source.toString(), target.toString(), task)));
  }

  /** Every table and column that a pipeline reads or writes. */
  public Set<String> names() {
    return Collections.unmodifiableSet(known);
  }

  /** The mistakes in pipelines that hide parts of the graph. */
  public List<String> gaps() {
    return List.copyOf(gaps);
  }

  public List<Edge> tableEdges() {
    return List.copyOf(tables);
  }

  /** The edges into the columns of a table. */
  public List<Edge> columnsOf(String table) {
    return columns.stream().filter(edge -> edge.to().startsWith(table + ".")).toList();
  }

  /** Every step that leads to a table or column, the nearest first. */
  public List<Edge> upstream(String name) {
    return walk(name, Edge::to, Edge::from);
  }

  public List<Edge> downstream(String name) {
    return walk(name, Edge::from, Edge::to);
  }

  private List<Edge> walk(String start, Function<Edge, String> near, Function<Edge, String> far) {
    Map<String, List<Edge>> byNearEnd =
        Stream.concat(tables.stream(), columns.stream()).collect(Collectors.groupingBy(near));
    List<Edge> found = new ArrayList<>(byNearEnd.getOrDefault(start, List.of()));
    Set<String> seen = new HashSet<>(Set.of(start));
    for (int i = 0; i < found.size(); i++) {
      String next = far.apply(found.get(i));
      if (seen.add(next)) {
        found.addAll(byNearEnd.getOrDefault(next, List.of()));
      }
    }
    return found;
  }
}

package dev.skep.plan;

import dev.skep.hiveql.HiveQlException;
import dev.skep.pipeline.Pipeline;
import dev.skep.yaml.DefinitionException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Finds tasks of different pipelines that each need the other's result for the same period. */
public final class PipelineCycles {
  private record Node(String pipeline, String task) {
    @Override
    public String toString() {
      return pipeline + "." + task;
    }
  }

  private final Planner planner;
  private final Plan subject;
  private final Span span;
  private final Map<String, Optional<Plan>> plans = new HashMap<>();
  private final Map<Node, Map<Node, String>> earlier = new HashMap<>();

  private PipelineCycles(Planner planner, Plan subject) {
    this.planner = planner;
    this.subject = subject;
    this.span = Span.of(subject.period());
    plans.put(subject.pipeline().name(), Optional.of(subject));
  }

  /** Throws if a cycle passes through a plan. */
  public static void refuse(Planner planner, Plan plan) {
    PipelineCycles cycles = new PipelineCycles(planner, plan);
    for (String task : plan.tasks().keySet()) {
      Node node = new Node(plan.pipeline().name(), task);
      // The plan itself has no cycle, so each one has a task here that needs another pipeline.
      if (cycles.before(node).keySet().stream().anyMatch(n -> !n.pipeline.equals(node.pipeline))) {
        cycles.searchFrom(node);
      }
    }
  }

  private void searchFrom(Node start) {
    Map<Node, Node> neededBy = new HashMap<>();
    Deque<Node> open = new ArrayDeque<>();
    open.add(start);
    while (!open.isEmpty() && !neededBy.containsKey(start)) {
      Node node = open.remove();
      for (Node next : before(node).keySet()) {
        if (neededBy.putIfAbsent(next, node) == null) {
          open.add(next);
        }
      }
    }
    Deque<String> reasons = new ArrayDeque<>();
    Node needed = start;
    for (Node node = neededBy.remove(start); node != null; node = neededBy.remove(node)) {
      reasons.push("\n  %s %s %s".formatted(node, before(node).get(needed), needed));
      needed = node;
    }
    if (!reasons.isEmpty()) {
      throw new DefinitionException(
          subject.pipeline().task(start.task()).position(),
          "Tasks of several pipelines form a cycle:"
              + String.join("", reasons)
              + "\nRemove a wait or an 'after', or have one of them read only an earlier dt.");
    }
  }

  /** The tasks that one follows, and why. */
  private Map<Node, String> before(Node node) {
    return earlier.computeIfAbsent(node, this::needs);
  }

  private Map<Node, String> needs(Node node) {
    Map<Node, String> needs = new LinkedHashMap<>();
    PlannedTask task = plan(node.pipeline()).orElseThrow().task(node.task());
    task.access().after().forEach(name -> needs.put(new Node(node.pipeline(), name), "follows"));
    for (String other : task.footprint().awaitedPipelines()) {
      plan(other)
          .filter(plan -> !other.equals(node.pipeline()))
          .ifPresent(
              plan ->
                  plan.tasks()
                      .keySet()
                      .forEach(name -> needs.put(new Node(other, name), "waits for")));
    }
    for (Access.Read read : task.access().reads()) {
      for (Plan producer : planner.producers().of(read.table())) {
        String other = producer.pipeline().name();
        if (!other.equals(node.pipeline()) && plan(other).isPresent()) {
          for (PlannedTask writer : plan(other).get().tasks().values()) {
            if (task.access().needs(writer.access(), read.table(), span)) {
              needs.put(new Node(other, writer.name()), "reads " + read.table() + ", written by");
            }
          }
        }
      }
    }
    return needs;
  }

  /** Another pipeline in the same period, if it has that period. */
  private Optional<Plan> plan(String pipeline) {
    return plans.computeIfAbsent(
        pipeline,
        name -> {
          try {
            Pipeline other = planner.folder().load(name);
            return subject.period().parts(other.partitioning()).stream()
                .findFirst()
                .filter(period -> period.key().equals(span.key()))
                .map(period -> planner.plan(other, period, Variant.PLAIN));
          } catch (DefinitionException | HiveQlException reportedForItself) {
            return Optional.empty();
          }
        });
  }
}

package dev.skep.dispatch;

import dev.skep.hiveql.TableName;
import dev.skep.plan.Access;
import dev.skep.task.Footprint;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which task of another run a task must wait for.
 *
 * <p>It cannot deadlock. A task waits for one of a later period only if that one can never wait for
 * it in turn, so any cycle would lie within one period; and there, tasks that feed each other go in
 * the order of their runs.
 */
final class Precedence {
  /** {@code needed} if the held task must not run should the other fail. */
  record Hold(Step by, boolean needed) {}

  private final Map<TableName, NavigableSet<Step>> writers = new HashMap<>();
  private final Map<TableName, NavigableSet<Step>> readers = new HashMap<>();
  private final Map<List<Object>, NavigableSet<Step>> byIdentity = new HashMap<>();
  private final TaskGraph graph = new TaskGraph();

  void add(Step step) {
    graph.add(step);
    step.access.writes().forEach(write -> index(writers, write.table(), step));
    step.access.reads().forEach(read -> index(readers, read.table(), step));
    index(byIdentity, step.job.identity(), step);
  }

  void remove(Step step) {
    step.access.writes().forEach(write -> unindex(writers, write.table(), step));
    step.access.reads().forEach(read -> unindex(readers, read.table(), step));
    unindex(byIdentity, step.job.identity(), step);
    if (byIdentity.isEmpty()) {
      graph.clear();
    }
  }

  private static <K> void index(Map<K, NavigableSet<Step>> index, K key, Step step) {
    index.computeIfAbsent(key, k -> new TreeSet<>(Step.BY_PERIOD)).add(step);
  }

  private static <K> void unindex(Map<K, NavigableSet<Step>> index, K key, Step step) {
    NavigableSet<Step> steps = index.get(key);
    if (steps != null && steps.remove(step) && steps.isEmpty()) {
      index.remove(key);
    }
  }

  /** One reason to wait. The task that holds may have failed already, if they share a batch. */
  Optional<Hold> holdOf(Step step) {
    for (Step other :
        byIdentity.getOrDefault(step.job.identity(), Collections.emptyNavigableSet())) {
      if (other.job.run.id() >= step.job.run.id()) {
        break;
      } else if (!other.state.finished()) {
        return Optional.of(new Hold(other, false));
      }
    }
    Optional<Hold> hold = Optional.empty();
    for (Access.Read read : step.access.reads()) {
      hold =
          hold.or(
              () -> nearest(step, writers.get(read.table()), other -> toRead(step, read, other)));
    }
    for (Access.Write write : step.access.writes()) {
      if (write.kind() != Access.Kind.PARTITION && write.kind() != Access.Kind.DEFINITION) {
        boolean needed = step.task().footprint().nature() != Footprint.Nature.SNAPSHOT;
        hold =
            hold.or(() -> nearest(step, writers.get(write.table()), o -> inOrder(step, o, needed)));
      }
      if (write.kind().replacesEveryPeriod()) {
        hold =
            hold.or(() -> nearest(step, readers.get(write.table()), o -> inOrder(step, o, false)));
      }
    }
    return hold;
  }

  /** The nearest in time is likely to finish last, so a chain of periods wakes one at a time. */
  private static Optional<Hold> nearest(
      Step step, @Nullable NavigableSet<Step> others, Function<Step, Optional<Hold>> judge) {
    if (others == null) {
      return Optional.empty();
    }
    for (Set<Step> side :
        List.of(others.headSet(step, false).descendingSet(), others.tailSet(step, false))) {
      for (Step other : side) {
        Optional<Hold> hold = judge.apply(other);
        if (hold.isPresent()
            && !other.job.identity().equals(step.job.identity())
            && (!other.state.finished()
                || (hold.get().needed() && other.job.batch.equals(step.job.batch)))) {
          return hold;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Hold> toRead(Step reader, Access.Read read, Step writer) {
    for (Access.Write write : writer.access.writes()) {
      if (write.table().equals(read.table())
          && write.kind() != Access.Kind.DEFINITION
          && read.reaches().test(write, writer.job.span)) {
        int order = writer.job.span.compareEnd(reader.job.span);
        boolean whole = write.kind().replacesEveryPeriod();
        if (order < 0
            || (order > 0 && !whole && !graph.feeds(reader, writer, false))
            || (order == 0
                && (writer.job.run.id() < reader.job.run.id()
                    || !graph.feeds(reader, writer, true)))) {
          // A day's own rolling window needs the days in it; a later day's failure is not its
          // fault.
          return Optional.of(
              new Hold(writer, whole ? order == 0 : order <= 0 || !read.ownPeriod()));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Hold> inOrder(Step step, Step other, boolean needed) {
    boolean samePipeline = other.job.run.pipeline().equals(step.job.run.pipeline());
    return (samePipeline || other.job.batch.equals(step.job.batch))
            && other.job.span.compareEnd(step.job.span) < 0
        ? Optional.of(new Hold(other, needed && samePipeline && other.name.equals(step.name)))
        : Optional.empty();
  }
}

package dev.skep.plan;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Walks a graph without recursion, since chains of tasks can be long. */
public final class Reach {
  private Reach() {}

  /** A node and all that can be reached from it. */
  public static <T> Set<T> from(T start, Function<T, ? extends Collection<T>> neighbours) {
    Set<T> seen = new LinkedHashSet<>(List.of(start));
    Deque<T> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      for (T next : neighbours.apply(open.remove())) {
        if (seen.add(next)) {
          open.add(next);
        }
      }
    }
    return seen;
  }
}

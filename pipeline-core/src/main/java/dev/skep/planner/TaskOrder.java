package dev.skep.planner;

import dev.skep.hiveql.TableName;
import dev.skep.period.Period;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Access;
import dev.skep.plan.Reach;
import dev.skep.plan.Span;
import dev.skep.yaml.DefinitionException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Orders the tasks of one period. A task must follow the writers of what it reads and the tasks in
 * its {@code after}, and a cycle among those is an error. Weaker reasons, such as creating a table
 * that another task fills, apply unless they would form a cycle.
 */
final class TaskOrder {
  private record Preference(int strength, String later, String earlier) {}

  /** How a task that changes a table uses it. Those of one role that do not read it are peers. */
  private enum Role {
    READS,
    DEFINES,
    FILLS
  }

  private final Pipeline pipeline;
  private final Map<String, TableUsage> usage;
  private final Span span;
  private final Map<String, Integer> declared = new HashMap<>();

  /** For each task, those that it follows and why. */
  private final Map<String, Map<String, String>> earlier = new LinkedHashMap<>();

  private final List<Preference> preferences = new ArrayList<>();

  /** Each task's position in one valid order. Cleared once a preference contradicts it. */
  private final Map<String, Integer> rank = new HashMap<>();

  private TaskOrder(Pipeline pipeline, Period period, Map<String, TableUsage> usage) {
    this.pipeline = pipeline;
    this.usage = usage;
    this.span = Span.of(period);
  }

  /** The tasks in an order in which they may run, each with those that it directly follows. */
  static Map<String, Set<String>> of(
      Pipeline pipeline, Period period, Map<String, TableUsage> usage) {
    return new TaskOrder(pipeline, period, usage).order();
  }

  private Map<String, Set<String>> order() {
    Map<TableName, Map<Role, Set<String>>> writers = new LinkedHashMap<>();
    Map<String, String> databases = new HashMap<>();
    for (String task : usage.keySet()) {
      declared.put(task, declared.size());
      earlier.put(task, new LinkedHashMap<>());
      for (Access.Write write : usage.get(task).writes) {
        writers
            .computeIfAbsent(write.table(), t -> new EnumMap<>(Role.class))
            .computeIfAbsent(role(task, write.table()), role -> new LinkedHashSet<>())
            .add(task);
      }
      usage.get(task).createdDatabases.forEach(database -> databases.putIfAbsent(database, task));
    }
    for (String task : usage.keySet()) {
      TableUsage used = usage.get(task);
      pipeline.task(task).options().after().forEach(o -> before(task).put(o.value(), "is after"));
      for (TableName table : tables(used)) {
        writers.getOrDefault(table, Map.of()).entrySet().stream()
            .filter(group -> group.getKey() == Role.READS || !group.getValue().contains(task))
            .flatMap(group -> group.getValue().stream())
            .filter(other -> !other.equals(task))
            .forEach(other -> relate(task, other, table));
        String creator = databases.get(table.database());
        if (creator != null && !used.createdDatabases.contains(table.database())) {
          preferences.add(new Preference(2, task, creator));
        }
      }
    }
    Map<String, Set<String>> binding = sort();
    List<List<String>> peers =
        writers.values().stream()
            .flatMap(roles -> roles.entrySet().stream())
            .filter(group -> group.getKey() != Role.READS && group.getValue().size() > 1)
            .map(group -> List.copyOf(group.getValue()))
            .toList();
    if (preferences.isEmpty() && peers.isEmpty()) {
      return binding;
    }
    binding.keySet().forEach(task -> rank.put(task, rank.size()));
    preferences.sort(Comparator.comparingInt(preference -> -preference.strength()));
    preferences.forEach(preference -> prefer(preference.later(), preference.earlier()));
    peers.forEach(this::keepAsWritten);
    return sort();
  }

  private Role role(String task, TableName table) {
    Access access = access(task);
    if (access.reads(table)) {
      return Role.READS;
    }
    return access.writes(table, Access.Kind.DEFINITION::equals) ? Role.DEFINES : Role.FILLS;
  }

  /** Each task follows the one written before it or, if it cannot, all earlier ones. */
  private void keepAsWritten(List<String> tasks) {
    boolean chained = true;
    for (int i = 1; i < tasks.size(); i++) {
      chained &= prefer(tasks.get(i), tasks.get(i - 1));
      for (int j = i - 2; j >= 0 && !chained; j--) {
        prefer(tasks.get(i), tasks.get(j));
      }
    }
  }

  /** Makes one task follow another, unless that would form a cycle. */
  private boolean prefer(String later, String first) {
    if (rank.getOrDefault(first, 0) >= rank.getOrDefault(later, 0)) {
      if (follows(first, later)) {
        return false;
      }
      rank.clear();
    }
    before(later).putIfAbsent(first, "follows");
    return true;
  }

  private static Set<TableName> tables(TableUsage used) {
    Set<TableName> tables = new LinkedHashSet<>(used.schemas);
    used.reads.forEach(read -> tables.add(read.table()));
    used.writes.forEach(write -> tables.add(write.table()));
    return tables;
  }

  private Access access(String task) {
    TableUsage used = Objects.requireNonNull(usage.get(task));
    return new Access(used.reads, used.writes, Set.of());
  }

  /** Relates a task that uses a table to another that changes it. */
  private void relate(String task, String other, TableName table) {
    Access mine = access(task);
    Access theirs = access(other);
    Predicate<Access.Kind> defines = Access.Kind.DEFINITION::equals;
    if (Stream.of(task, other).allMatch(each -> keepsOtherRows(each, table))
        && (changesInPlace(task, table) || changesInPlace(other, table))) {
      // A DELETE reads its table, but one that is written before an INSERT must not undo it.
      boolean follows = position(other) < position(task);
      preferences.add(new Preference(3, follows ? task : other, follows ? other : task));
    } else if (mine.needs(theirs, table, span)) {
      before(task).putIfAbsent(other, "reads " + table + ", written by");
    } else if (theirs.writes(table, defines) && !mine.writes(table, defines)) {
      preferences.add(new Preference(2, task, other));
    } else if (theirs.writes(table, Access.Kind::addsRows) && !mine.writes(table, kind -> true)) {
      preferences.add(new Preference(1, task, other));
    } else if (position(other) < position(task)) {
      preferences.add(new Preference(0, task, other));
    } else {
      preferences.add(new Preference(0, other, task));
    }
  }

  private boolean keepsOtherRows(String task, TableName table) {
    return changesInPlace(task, table)
        || Objects.requireNonNull(usage.get(task)).effects.appends().contains(table);
  }

  private boolean changesInPlace(String task, TableName table) {
    return Objects.requireNonNull(usage.get(task)).changedInPlace.contains(table);
  }

  private int position(String task) {
    return Objects.requireNonNull(declared.get(task));
  }

  private Map<String, String> before(String task) {
    return Objects.requireNonNull(earlier.get(task));
  }

  private boolean follows(String task, String other) {
    return Reach.from(task, name -> before(name).keySet()).contains(other);
  }

  private Map<String, Set<String>> sort() {
    Map<String, Integer> unmet = new HashMap<>();
    Map<String, List<String>> later = new HashMap<>();
    Queue<String> ready = new PriorityQueue<>(Comparator.comparingInt(this::position));
    for (String task : earlier.keySet()) {
      Set<String> others = before(task).keySet();
      unmet.put(task, others.size());
      others.forEach(other -> later.computeIfAbsent(other, k -> new ArrayList<>()).add(task));
      if (others.isEmpty()) {
        ready.add(task);
      }
    }
    Map<String, Set<String>> sorted = new LinkedHashMap<>();
    while (!ready.isEmpty()) {
      String task = ready.remove();
      sorted.put(task, new LinkedHashSet<>(before(task).keySet()));
      for (String next : later.getOrDefault(task, List.of())) {
        if (unmet.merge(next, -1, Integer::sum) == 0) {
          ready.add(next);
        }
      }
    }
    if (sorted.size() < earlier.size()) {
      throw cycle(task -> !sorted.containsKey(task));
    }
    return sorted;
  }

  private DefinitionException cycle(Predicate<String> stuck) {
    List<String> path = new ArrayList<>();
    String task = earlier.keySet().stream().filter(stuck).findFirst().orElseThrow();
    while (!path.contains(task)) {
      path.add(task);
      task = before(task).keySet().stream().filter(stuck).findFirst().orElseThrow();
    }
    path.add(task);
    List<String> cycle = path.subList(path.indexOf(task), path.size());
    StringBuilder reasons = new StringBuilder();
    for (int i = 0; i + 1 < cycle.size(); i++) {
      String next = cycle.get(i + 1);
      reasons.append("\n  %s %s %s".formatted(cycle.get(i), before(cycle.get(i)).get(next), next));
    }
    return new DefinitionException(
        pipeline.task(task).position(),
        "The tasks form a cycle: "
            + String.join(" -> ", cycle)
            + reasons
            + "\nRemove an 'after', have one of them read only an earlier dt, or make them one script.");
  }
}

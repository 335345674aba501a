package dev.skep.refresh;

import dev.skep.engine.Dependency;
import dev.skep.engine.Dependency.Definition;
import dev.skep.engine.QueryEngine;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.Result;
import dev.skep.plan.PlannedTask;
import dev.skep.project.Project;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells which dependencies a result was made with. Version 0.1.0 recorded none, so its results are
 * taken to have used the views and functions that their tasks name, as those were at the upgrade.
 */
final class UsedDependencies {
  private final Project project;
  private final long lastAttemptBeforeUpgrade;
  private final Map<String, Map<Dependency, Definition>> definitionsByEngine = new HashMap<>();

  UsedDependencies(Project project, Ledger ledger) {
    this.project = project;
    this.lastAttemptBeforeUpgrade = ledger.results().lastAttemptBeforeUpgrade();
  }

  /** Each with its fingerprint. */
  Map<Dependency, String> of(Result result, PlannedTask task) {
    Map<Dependency, String> recorded = result.inputs().dependencies();
    if (result.attemptId() > lastAttemptBeforeUpgrade || !recorded.isEmpty()) {
      return recorded;
    }
    Map<Dependency, Definition> known =
        definitionsByEngine.computeIfAbsent(task.engine(), this::definitionsAtUpgrade);
    return known.isEmpty() ? recorded : namedBy(task, known);
  }

  private Map<Dependency, Definition> definitionsAtUpgrade(String engine) {
    Map<Dependency, Definition> definitions = new LinkedHashMap<>();
    project.engine(engine).definitionsAtUpgrade().forEach(each -> definitions.put(each.of(), each));
    return definitions;
  }

  private Map<Dependency, String> namedBy(PlannedTask task, Map<Dependency, Definition> known) {
    QueryEngine engine = project.engine(task.engine());
    Deque<TableName> open = new ArrayDeque<>(task.footprint().periodReads());
    for (SqlText script : task.footprint().scripts()) {
      open.addAll(task.scope().references(script).reads());
    }
    Map<Dependency, String> used = new LinkedHashMap<>();
    StringBuilder text = new StringBuilder(task.scope().meaning(task.definition()));
    while (!open.isEmpty()) {
      TableName table = open.remove();
      Definition view = known.get(Dependency.ofView(table));
      if (view != null && used.put(view.of(), view.fingerprint()) == null) {
        text.append('\n').append(view.query());
        open.addAll(engine.viewSources(table));
      }
    }
    for (Definition each : known.values()) {
      if (each.of().kind() == Dependency.Kind.FUNCTION && mayCall(text, each.of())) {
        used.put(each.of(), each.fingerprint());
      }
    }
    return used;
  }

  /**
   * Searches the text, because a call may be in any of a task's keys, and not only in its scripts.
   * A false match costs one rerun, and only once that function is redefined.
   */
  private static boolean mayCall(CharSequence text, Dependency function) {
    String name = Pattern.quote(TableName.parse(function.name()).table());
    return Pattern.compile("(?i)\\b" + name + "`?\\s*\\(").matcher(text).find();
  }
}

package dev.skep.refresh;

import dev.skep.engine.Dependency;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.entry.Result;
import dev.skep.placeholder.Secrets;
import dev.skep.plan.PlannedTask;
import dev.skep.rerun.CurrentPipelines;
import dev.skep.rerun.TableStates;
import dev.skep.task.SourceFile;
import dev.skep.task.TaskFailure;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Compares the files, views and scripts that a task used with what it would use now. */
record SourceChanges(
    Secrets secrets,
    CurrentPipelines definitions,
    UsedDependencies dependencies,
    Consumer<String> warnings) {
  void find(ExaminedTask examined, Result result, TableStates states) {
    if (!result.inputs().files().isEmpty()) {
      compareFiles(examined, result);
    }
    for (Map.Entry<Dependency, String> used : dependencies.of(result, examined.task).entrySet()) {
      if (!isRedefinedByRuns(used.getKey(), examined.task)) {
        states
            .fingerprint(used.getKey())
            .filter(now -> !now.equals(used.getValue()))
            .ifPresent(now -> examined.note(used.getKey() + " has changed", now));
      }
    }
  }

  /** Whether runs change a view or table, because the task or each period defines it anew. */
  private boolean isRedefinedByRuns(Dependency used, PlannedTask task) {
    if (used.kind() != Dependency.Kind.VIEW && used.kind() != Dependency.Kind.TABLE) {
      return false;
    }
    TableName view = TableName.parse(used.name());
    return task.access().writes(view, kind -> true)
        || definitions.producersOf(view).stream()
            .flatMap(plan -> plan.tasks().values().stream())
            .anyMatch(other -> other.effects().views().contains(view));
  }

  private void compareFiles(ExaminedTask examined, Result result) {
    Map<String, SourceFile> then = new LinkedHashMap<>();
    for (List<SourceFile> files : result.inputs().files().values()) {
      files.forEach(file -> then.put(file.location(), file));
    }
    int read = then.size();
    List<SourceFile> now;
    try {
      now = examined.task.definition().task().sourceFiles(examined.task.scope());
    } catch (TaskFailure | UncheckedIOException e) {
      warnings.accept(secrets.mask(String.valueOf(e.getMessage())));
      return;
    }
    for (SourceFile listed : now) {
      SourceFile file = listed.named(secrets::mask);
      SourceFile before = then.remove(file.location());
      if (!file.equals(before)) {
        examined.note(
            file.location() + (before == null ? " has arrived" : " has changed"), file.toString());
      }
    }
    // Files that have all gone were archived. One that goes while others stay was withdrawn.
    if (then.size() < read) {
      then.keySet().forEach(location -> examined.note(location + " was withdrawn", location));
    }
  }
}

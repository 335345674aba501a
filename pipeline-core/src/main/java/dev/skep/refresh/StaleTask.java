package dev.skep.refresh;

import dev.skep.ledger.Run;
import dev.skep.ledger.RunRequest;
import dev.skep.plan.Plan;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A task that would now give another result for a period than it did.
 *
 * @param reason what has changed
 * @param evidence differs for each state of what has changed
 * @param withheld why it is not rerun, if it is not
 */
public record StaleTask(
    Plan plan, String task, String reason, String evidence, Optional<String> withheld) {
  /** One run for each period, of the tasks that are to be rerun. */
  public static List<RunRequest> requests(List<StaleTask> stale) {
    Map<List<String>, RunRequest> requests = new LinkedHashMap<>();
    for (StaleTask task : stale) {
      if (task.withheld.isEmpty()) {
        requests
            .computeIfAbsent(
                List.of(task.plan.pipeline().name(), task.plan.period().key()),
                key ->
                    new RunRequest(
                        task.plan,
                        new HashSet<>(),
                        Run.Origin.REFRESH,
                        false,
                        false,
                        Optional.empty()))
            .tasks()
            .add(task.task);
      }
    }
    return List.copyOf(requests.values());
  }
}

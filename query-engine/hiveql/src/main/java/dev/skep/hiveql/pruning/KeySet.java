package dev.skep.hiveql.pruning;

import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.Routine;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values that {@code key} takes in the wanted rows of a scan. A call of it tests whether its
 * argument is one of them. No engine can run that call: it reads the values, or drops the test.
 */
public record KeySet(PlanNode.Scan scan, Expr key) implements Routine {
  static final String NAME = "in_key_set";

  /** The set that a condition tests, if it is such a call. */
  public static Optional<KeySet> testedBy(Expr condition) {
    return condition instanceof Expr.Call call && call.routine() instanceof KeySet keys
        ? Optional.of(keys)
        : Optional.empty();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean deterministic() {
    return true;
  }

  // A scan is compared by identity, since comparing its columns would take long.
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof KeySet keys && scan == keys.scan && key.equals(keys.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }
}

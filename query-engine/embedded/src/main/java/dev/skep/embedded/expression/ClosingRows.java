package dev.skep.embedded.expression;

import dev.skep.hiveql.plan.Expr;
import java.util.Optional;
import java.util.function.Supplier;

/** The template of a table function that may give more rows once it has seen its last input. */
public interface ClosingRows extends Supplier<String> {
  static Optional<ClosingRows> of(Expr value) {
    return value instanceof Expr.Call call
            && call.routine() instanceof ScalarRoutine routine
            && routine.template() instanceof ClosingRows closing
        ? Optional.of(closing)
        : Optional.empty();
  }

  /** Ends the function's input, and returns SQL for the list of its remaining rows. */
  String close();
}

package dev.skep.embedded.expression;

import dev.skep.hiveql.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The template of a call that can skip the call in its first argument. That is decided only when
 * the SQL is written, since the inner call may turn out to be a key of GROUP BY.
 *
 * @param plain over the call's own arguments
 * @param skipping the same with the inner call's first argument in the inner call's place
 */
public record Fused(String plain, String skipping) implements Supplier<String> {
  @Override
  public String get() {
    return plain;
  }

  /** The call without the inner one, if that is still there. */
  static Optional<Expr> of(Expr.Call call) {
    if (call.routine() instanceof ScalarRoutine routine
        && routine.template() instanceof Fused fused
        && call.arguments().get(0) instanceof Expr.Call inner) {
      List<Expr> arguments = new ArrayList<>(call.arguments());
      arguments.set(0, inner.arguments().get(0));
      return Optional.of(
          new Expr.Call(
              new ScalarRoutine(routine.name(), fused.skipping, true), arguments, call.type()));
    }
    return Optional.empty();
  }
}

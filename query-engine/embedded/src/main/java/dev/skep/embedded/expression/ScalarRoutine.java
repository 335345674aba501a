package dev.skep.embedded.expression;

import dev.skep.hiveql.plan.Routine;
import java.util.function.Supplier;

/** A scalar function as a {@link SqlTemplate}, which is asked for when the SQL is written. */
record ScalarRoutine(String name, Supplier<String> template, boolean deterministic)
    implements Routine {
  private record Fixed(String text) implements Supplier<String> {
    @Override
    public String get() {
      return text;
    }
  }

  ScalarRoutine(String name, String template, boolean deterministic) {
    this(name, new Fixed(template), deterministic);
  }
}

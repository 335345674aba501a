package dev.skep.embedded.function.math;

import dev.skep.embedded.expression.FunctionFamily;

/** The math family. */
public final class MathFunctions extends FunctionFamily {
  @Override
  protected void declare() {}
}

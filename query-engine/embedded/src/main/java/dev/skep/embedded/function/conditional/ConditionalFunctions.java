package dev.skep.embedded.function.conditional;

import dev.skep.embedded.expression.FunctionFamily;

/** The conditional family. */
public final class ConditionalFunctions extends FunctionFamily {
  @Override
  protected void declare() {}
}

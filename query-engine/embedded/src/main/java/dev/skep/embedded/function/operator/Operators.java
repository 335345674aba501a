package dev.skep.embedded.function.operator;

import dev.skep.embedded.expression.FunctionFamily;

/** The operator family. */
public final class Operators extends FunctionFamily {
  @Override
  protected void declare() {}
}

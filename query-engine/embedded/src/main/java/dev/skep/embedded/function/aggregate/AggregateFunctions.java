package dev.skep.embedded.function.aggregate;

import dev.skep.embedded.expression.FunctionFamily;

/** The aggregate family. */
public final class AggregateFunctions extends FunctionFamily {
  @Override
  protected void declare() {}
}

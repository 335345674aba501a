package dev.skep.embedded.function.table;

import dev.skep.embedded.expression.FunctionFamily;

/** The table family. */
public final class TableFunctions extends FunctionFamily {
  @Override
  protected void declare() {}
}

package dev.skep.embedded.function.window;

import dev.skep.embedded.expression.FunctionFamily;

/** The window family. */
public final class WindowFunctions extends FunctionFamily {
  @Override
  protected void declare() {}
}

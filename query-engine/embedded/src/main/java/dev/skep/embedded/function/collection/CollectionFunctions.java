package dev.skep.embedded.function.collection;

import dev.skep.embedded.expression.FunctionFamily;

/** The collection family. */
public final class CollectionFunctions extends FunctionFamily {
  @Override
  protected void declare() {}
}

package dev.skep.embedded.function;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.expression.FunctionSource;
import dev.skep.embedded.expression.FunctionTable;
import dev.skep.embedded.function.aggregate.AggregateFunctions;
import dev.skep.embedded.function.collection.CollectionFunctions;
import dev.skep.embedded.function.conditional.ConditionalFunctions;
import dev.skep.embedded.function.math.MathFunctions;
import dev.skep.embedded.function.operator.Operators;
import dev.skep.embedded.function.table.TableFunctions;
import dev.skep.embedded.function.window.WindowFunctions;
import java.util.List;

/** All the functions that a statement can call. */
public final class Functions {
  /** Loaded on first use. The commonest come first, since a search declares each that it passes. */
  private static final class Native {
    static final List<FunctionSource> FAMILIES =
        List.of(
            new Operators(),
            new AggregateFunctions(),
            new ConditionalFunctions(),
            new MathFunctions(),
            new WindowFunctions(),
            new CollectionFunctions(),
            new TableFunctions());
  }

  private Functions() {}

  /** The running statement's table. */
  public static FunctionTable of(StatementContext context) {
    return context.perStatement(
        FunctionTable.class, () -> new FunctionTable(context, () -> Native.FAMILIES));
  }
}

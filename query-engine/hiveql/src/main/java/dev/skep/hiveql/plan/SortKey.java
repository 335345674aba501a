package dev.skep.hiveql.plan;

import java.util.function.UnaryOperator;

/** One key of an ordering, with the place of NULLs decided. */
public record SortKey(Expr expr, boolean descending, boolean nullsFirst) {
  public SortKey map(UnaryOperator<Expr> change) {
    return new SortKey(change.apply(expr), descending, nullsFirst);
  }
}

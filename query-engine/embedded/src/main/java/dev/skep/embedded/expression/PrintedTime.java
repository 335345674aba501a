package dev.skep.embedded.expression;

import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The template of a function that prints a time in a spelling that a cast reads. Hive scripts often
 * read it back at once, as in {@code to_date(from_unixtime(n))}, which then needs no text.
 *
 * @param condition under which the text is that of {@code time}, a DATE or a TIMESTAMP
 * @param otherwise the text in any other case
 */
public record PrintedTime(String condition, String time, String otherwise)
    implements Supplier<String> {
  @Override
  public String get() {
    return template(Primitive.STRING);
  }

  /** The cast of a value, if that is such a call and the type a time. */
  static Optional<Expr> readBack(Expr value, HiveType type) {
    return (type == Primitive.DATE || type == Primitive.TIMESTAMP)
            && value instanceof Expr.Call call
            && call.routine() instanceof ScalarRoutine routine
            && routine.template() instanceof PrintedTime printed
        ? Optional.of(
            new Expr.Call(
                new ScalarRoutine(routine.name(), printed.template(type), true),
                call.arguments(),
                type))
        : Optional.empty();
  }

  private String template(HiveType type) {
    return "CASE WHEN %s THEN CAST(%s AS %s) ELSE %s END"
        .formatted(
            condition, time, DuckDbSql.type(type), Casts.sql(otherwise, Primitive.STRING, type));
  }
}

package dev.skep.embedded.expression;

import dev.skep.embedded.expression.text.NumberReaders;
import dev.skep.formats.vector.ColumnBuffer;
import dev.skep.formats.vector.TextReader;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.List;
import java.util.Optional;

/** A value that Java can take from a string's bytes, so that a scan need not pass the string on. */
public interface TextValue {
  /** If the expression is such a value of its first child, and any others are constants. */
  static Optional<TextValue> of(Expr value) {
    if (value instanceof Expr.Cast cast) {
      boolean number = cast.type().isNumeric() && ColumnBuffer.isNumber(cast.type());
      return number && cast.operand().type() == Primitive.STRING
          ? Optional.of(new Numeric(cast.type()))
          : Optional.empty();
    }
    return value instanceof Expr.Call call
            && call.routine() instanceof ScalarRoutine routine
            && routine.template() instanceof TextValue text
        ? Optional.of(text)
        : Optional.empty();
  }

  HiveType type();

  /** The same value in SQL. */
  String sql(String text);

  /**
   * One reader for each of some values of this class, which may share their work: each in turn must
   * be given the same texts, from the same array.
   */
  List<TextReader> readers(List<TextValue> values);

  /** A cast. */
  record Numeric(HiveType type) implements TextValue {
    @Override
    public String sql(String text) {
      return Casts.sql(text, Primitive.STRING, type);
    }

    @Override
    public List<TextReader> readers(List<TextValue> values) {
      return values.stream().map(value -> NumberReaders.of(value.type(), true)).toList();
    }
  }
}

package dev.skep.embedded.expression;

import dev.skep.embedded.expression.text.ChainedReader;
import dev.skep.embedded.expression.text.NumberReaders;
import dev.skep.formats.bytes.Utf8;
import dev.skep.formats.vector.ColumnBuffer;
import dev.skep.formats.vector.TextFunction;
import dev.skep.formats.vector.TextReader;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A value that Java can take from a string's bytes, so that a scan need not pass the string on. */
public interface TextValue {
  /** A value, and the string that it is taken from. */
  record Taken(TextValue value, Expr text) {}

  /** If the expression is such a value, perhaps of what a function has made of a string. */
  static Optional<Taken> of(Expr expression) {
    return ofFirstChild(expression)
        .map(
            value -> {
              Expr text = expression.children().get(0);
              return of(text)
                  .filter(inner -> Chained.canLink(inner.value()) && Chained.canLink(value))
                  .map(inner -> new Taken(new Chained(inner.value(), value), inner.text()))
                  .orElse(new Taken(value, text));
            });
  }

  /** Any other children are constants. */
  private static Optional<TextValue> ofFirstChild(Expr value) {
    if (value.children().isEmpty() || value.children().get(0).type() != Primitive.STRING) {
      return Optional.empty();
    } else if (value instanceof Expr.Cast cast) {
      return ColumnBuffer.isNumber(cast.type()) && cast.type() != Primitive.BOOLEAN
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

  /** Whether it can cost more than to pass the string on, and so should wait for a filter. */
  default boolean costly() {
    return false;
  }

  /** A variant of a function, whose {@code template} is the same in SQL. */
  record Computed(TextFunction function, String variant, String template)
      implements TextValue, Supplier<String> {
    public Computed(TextFunction function, String variant) {
      this(function, variant, function.sql(variant, "{0}"));
    }

    /** The call, whose first argument is the text. */
    public Expr of(CallSite call, List<Expr> arguments) {
      call.context().executor().define(function);
      return call.lateSql(type(), this, /* deterministic= */ true, arguments);
    }

    @Override
    public String get() {
      return template;
    }

    @Override
    public HiveType type() {
      return function.result();
    }

    @Override
    public String sql(String text) {
      return SqlTemplate.fill(template, text);
    }

    @Override
    public boolean costly() {
      return true;
    }

    @Override
    public List<TextReader> readers(List<TextValue> values) {
      return values.stream().map(value -> ((Computed) value).reader()).toList();
    }

    /** A file's bytes need not be UTF-8, as those in DuckDB are. */
    private TextReader reader() {
      TextReader reader = function.reader(variant);
      return (bytes, from, to, result) -> {
        if (Utf8.firstInvalid(bytes, from, to) < 0) {
          reader.read(bytes, from, to, result);
        } else {
          byte[] mended = Utf8.mended(bytes, from, to);
          reader.read(mended, 0, mended.length, result);
        }
      };
    }
  }

  /** One value of another, as in {@code CAST(trim(s) AS INT)}. */
  record Chained(TextValue inner, TextValue outer) implements TextValue {
    /** Other values would lose the work that they share. */
    static boolean canLink(TextValue value) {
      return value instanceof Computed || value instanceof Numeric || value instanceof Chained;
    }

    @Override
    public HiveType type() {
      return outer.type();
    }

    @Override
    public String sql(String text) {
      return outer.sql(inner.sql(text));
    }

    @Override
    public boolean costly() {
      return true;
    }

    @Override
    public List<TextReader> readers(List<TextValue> values) {
      return values.stream().map(value -> ((Chained) value).reader()).toList();
    }

    private TextReader reader() {
      return new ChainedReader(
          inner.readers(List.of(inner)).get(0), outer.readers(List.of(outer)).get(0));
    }
  }

  /** A cast to a number or a time. */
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

package dev.skep.embedded.function.hive;

import static dev.skep.hiveql.HiveType.Primitive.STRING;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.expression.ClosingRows;
import dev.skep.embedded.function.callback.ValueText;
import dev.skep.embedded.resolution.CallSite;
import dev.skep.embedded.resolution.Definition;
import dev.skep.embedded.resolution.JavaCalls;
import dev.skep.formats.udf.FunctionClass;
import dev.skep.formats.udf.FunctionClass.Argument;
import dev.skep.formats.udf.FunctionClass.Call;
import dev.skep.formats.udf.FunctionDescriptions;
import dev.skep.formats.udf.FunctionException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.lookup.FunctionLookup.Kind;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a call of a Hive function class into an expression that DuckDB sends to Java. */
public final class ClassCalls {
  private ClassCalls() {}

  static Definition define(FunctionClass function, Definition.Overload overload) {
    return new Definition(
            Kind.valueOf(function.kind().name()), FunctionDescriptions.summary(function))
        .by(overload);
  }

  /** Throws a positioned error if the class does not take the arguments. */
  public static Expr resolve(CallSite call, FunctionClass function) {
    List<Argument> arguments =
        call.arguments().stream().map(argument -> describe(call, argument)).toList();
    Call bound;
    try {
      bound = function.bind(arguments, call.session().changedSettings());
    } catch (FunctionException e) {
      String types =
          arguments.stream()
              .map(argument -> argument.type().toString())
              .collect(Collectors.joining(", "));
      throw call.mismatch(
          "%s does not take (%s): %s".formatted(call.name(), types, e.getMessage()));
    }
    boolean grouped = function.kind() == FunctionClass.Kind.AGGREGATE;
    // A table function does not declare whether it keeps rows until close(), so assume it does.
    boolean mayKeepRows = function.kind() == FunctionClass.Kind.TABLE;
    boolean stateless = function.deterministic() && !mayKeepRows;
    // A function with state, such as a counter, needs an instance for each place that calls it.
    Object variant = stateless ? arguments : bound;
    Body body = new Body(bound, arguments, grouped, stateless);
    List<String> texts =
        IntStream.range(0, call.size())
            .filter(i -> !arguments.get(i).constant())
            .mapToObj(i -> ValueText.encodeSql("{" + i + "}", call.type(i)))
            .toList();
    JavaCalls java = call.javaCalls();
    if (grouped) {
      String result =
          ValueText.decodeSql(java.sql(call.name(), variant, body, List.of("{0}")), bound.type());
      return call.aggregate(bound.type(), GroupText.gather(texts).then(result), call.arguments());
    }
    String result = ValueText.decodeSql(java.sql(call.name(), variant, body, texts), bound.type());
    if (mayKeepRows) {
      return call.lateSql(
          bound.type(),
          new Closing(result, bound, call),
          function.deterministic(),
          call.arguments());
    }
    return function.deterministic()
        ? call.sql(bound.type(), result, call.arguments())
        : call.volatileSql(bound.type(), result, call.arguments());
  }

  /** Many classes demand that some argument be a constant, and read it once. */
  private static Argument describe(CallSite call, Expr argument) {
    HiveType type = argument.type();
    if (!argument.isConstant()) {
      return new Argument(type, false, null);
    } else if (argument instanceof Constant literal
        && (literal.value() == null || type.isText() || type.isIntegral())) {
      return new Argument(type, true, Objects.toString(literal.value(), null));
    }
    Constant text =
        call.functions()
            .fold(call.sql(STRING, ValueText.encodeSql("{0}", type), argument), call.position());
    return new Argument(type, true, ValueText.decode((String) text.value(), type));
  }

  private record Closing(String template, Call call, CallSite site) implements ClosingRows {
    @Override
    public String get() {
      return template;
    }

    @Override
    public String close() {
      try {
        String rows = Objects.requireNonNull(ValueText.encode(call.lastRows(), call.type()));
        return ValueText.decodeSql(DuckDbSql.string(rows), call.type());
      } catch (FunctionException e) {
        throw site.error(Code.INVALID, site.name() + " failed: " + e.getMessage() + ".");
      }
    }
  }

  /** Takes the texts of the arguments that vary: one row's, or the {@link GroupText}. */
  private record Body(Call call, List<Argument> arguments, boolean grouped, boolean deterministic)
      implements JavaCalls.Body {

    @Override
    public @Nullable String apply(List<@Nullable String> texts) {
      List<? extends @Nullable Object> input =
          grouped ? GroupText.rows(texts.get(0), this::values) : values(texts);
      return ValueText.encode(call.evaluate(input), call.type());
    }

    private List<@Nullable Object> values(List<@Nullable String> texts) {
      List<@Nullable Object> values = new ArrayList<>(arguments.size());
      int next = 0;
      for (Argument argument : arguments) {
        values.add(
            argument.constant()
                ? argument.value()
                : ValueText.decode(texts.get(next++), argument.type()));
      }
      return values;
    }

    @Override
    public void finish() {
      call.finish();
    }
  }
}

package dev.skep.embedded.resolution;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.CastChecks;
import dev.skep.embedded.expression.Constants;
import dev.skep.embedded.resolution.CallSite.Clauses;
import dev.skep.embedded.session.SessionState;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.lookup.FunctionLookup;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.Over;
import dev.skep.hiveql.plan.SortKey;
import dev.skep.hiveql.type.CommonTypes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves a statement's calls. The first source whose overload takes the arguments wins. */
public final class FunctionTable implements FunctionLookup {
  private final SessionState session;
  private final Executor executor;
  private final JavaCalls javaCalls;
  private final Instant startTime;
  private final Supplier<List<FunctionSource>> sourceFactory;
  private final Conversions conversions;
  private final Map<Expr, Constant> folded = new HashMap<>();
  private @Nullable List<FunctionSource> sources;
  private @Nullable BiConsumer<CallSite, Expr> observer;

  /** The sources are made when the first function is looked for. */
  public FunctionTable(
      SessionState session,
      Executor executor,
      JavaCalls javaCalls,
      Instant startTime,
      Supplier<List<FunctionSource>> sources) {
    this.session = session;
    this.executor = executor;
    this.javaCalls = javaCalls;
    this.startTime = startTime;
    this.sourceFactory = sources;
    this.conversions = new Conversions(session, executor);
  }

  SessionState session() {
    return session;
  }

  Executor executor() {
    return executor;
  }

  JavaCalls javaCalls() {
    return javaCalls;
  }

  Instant startTime() {
    return startTime;
  }

  /** Shows each call that is resolved from now on, with its result. */
  public void observe(BiConsumer<CallSite, Expr> listener) {
    observer = listener;
  }

  public SortedSet<String> names() {
    SortedSet<String> names = new TreeSet<>();
    sources().forEach(source -> names.addAll(source.names()));
    return names;
  }

  /** The line that DESCRIBE FUNCTION shows, or null for an unknown name. */
  public @Nullable String describe(String name) {
    Definition definition = find(name);
    return definition == null ? null : definition.description().replace("_FUNC_", name);
  }

  @Override
  public Kind kind(String name, Position position) {
    Definition definition = find(name);
    if (definition == null) {
      throw new HiveQlException(
          Code.NOT_FOUND,
          position,
          "There is no function " + name + "." + Spelling.didYouMean(name, names()));
    }
    return definition.kind();
  }

  @Override
  public Expr call(String name, List<Expr> arguments, Position position) {
    return resolve(Kind.SCALAR, new CallSite(this, name, arguments, Clauses.NONE, position));
  }

  @Override
  public Expr field(Expr value, String name, Position position) {
    return Fields.access(value, name, position);
  }

  @Override
  public Expr aggregate(
      String name,
      List<Expr> arguments,
      boolean distinct,
      @Nullable Expr filter,
      List<SortKey> withinGroup,
      Position position) {
    if (!withinGroup.isEmpty() && kind(name, position) == Kind.WINDOW) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          name + " WITHIN GROUP is not supported. Count the rows that sort before the value.");
    }
    Clauses clauses = new Clauses(distinct, filter, withinGroup, false, null);
    return resolve(Kind.AGGREGATE, new CallSite(this, name, arguments, clauses, position));
  }

  @Override
  public Expr window(
      String name,
      List<Expr> arguments,
      boolean distinct,
      boolean ignoreNulls,
      Over over,
      Position position) {
    Clauses clauses =
        new Clauses(distinct, null, List.of(), ignoreNulls, RangeFrames.measurable(over, position));
    Kind kind = kind(name, position) == Kind.AGGREGATE ? Kind.AGGREGATE : Kind.WINDOW;
    return resolve(kind, new CallSite(this, name, arguments, clauses, position));
  }

  @Override
  public TableCall tableFunction(String name, List<Expr> arguments, Position position) {
    Expr rows = resolve(Kind.TABLE, new CallSite(this, name, arguments, Clauses.NONE, position));
    boolean single = rows.type() instanceof StructType;
    HiveType row = single ? rows.type() : ((ArrayType) rows.type()).element();
    if (arguments.equals(List.of(rows))) {
      return new TableCall(rows, List.of(new Column("col", row)), false);
    }
    List<Column> columns = ((StructType) row).fields();
    Expr values = columns.size() == 1 ? field(rows, columns.get(0).name(), position) : rows;
    return new TableCall(values, columns, single);
  }

  @Override
  public Expr cast(Expr value, HiveType type, Position position) {
    return conversions.cast(value, type, position);
  }

  Expr convert(Expr value, HiveType type, Position position) {
    return conversions.convert(value, type, position);
  }

  /** Checks only a cast to text. A write checks its other casts together with the query's. */
  @Override
  public Expr assign(Expr value, Column target, Position position) {
    Expr converted = conversions.cast(value, target.type(), position);
    return !value.type().equals(target.type())
            && converted instanceof Expr.Cast cast
            && cast.type().isText()
            && !session.wrapsOnOverflow()
        ? new CastChecks(target.name()).checked(cast)
        : converted;
  }

  @Override
  public HiveType unionType(HiveType left, HiveType right, Position position) {
    // Older releases converted a number or a date to text here, as CASE still does.
    HiveType common =
        session.version().major() < 3
            ? CommonTypes.forValues(left, right)
            : CommonTypes.forUnion(left, right);
    if (common == null) {
      String older =
          CommonTypes.forValues(left, right) == null
              ? ""
              : " With hive_version below 3, both become text.";
      throw new HiveQlException(
          Code.TYPE_MISMATCH,
          position,
          "One column cannot hold both %s and %s. Cast one to the other.%s"
              .formatted(left, right, older));
    }
    return common;
  }

  @Override
  public HiveType comparisonType(HiveType left, HiveType right, Position position) {
    return conversions.comparisonType(left, right, position);
  }

  @Override
  public Expr number(String text, Position position) {
    return LiteralValues.number(text, position);
  }

  @Override
  public Expr typedLiteral(HiveType type, String text, Position position) {
    return LiteralValues.temporal(type, text, position);
  }

  @Override
  public Expr interval(Expr amount, String unit, Position position) {
    CallSite call = new CallSite(this, "interval", List.of(amount), Clauses.NONE, position);
    return Intervals.of(call, unit);
  }

  @Override
  public Constant fold(Expr constant, Position position) {
    if (constant instanceof Constant literal) {
      return literal;
    } else if (constant.type().isComplex() || constant.type() == Primitive.BINARY) {
      throw new HiveQlException(
          Code.TYPE_MISMATCH,
          position,
          "A constant of type " + constant.type() + " cannot stand here.");
    }
    return folded.computeIfAbsent(constant, key -> Constants.evaluate(key, executor));
  }

  private Expr resolve(Kind kind, CallSite call) {
    Kind actual = kind(call.name(), call.position());
    if (actual != kind) {
      throw call.error(Code.INVALID, call.name() + misplaced(actual));
    }
    call = InstantArguments.adapt(call);
    for (FunctionSource source : sources()) {
      Definition definition = source.find(call.name());
      Expr resolved =
          definition == null || definition.kind() != kind ? null : definition.resolve(call);
      if (resolved != null) {
        if (observer != null) {
          observer.accept(call, resolved);
        }
        return resolved;
      }
    }
    String types =
        call.arguments().stream().map(a -> a.type().toString()).collect(Collectors.joining(", "));
    throw call.mismatch(
        call.name() + " does not take (" + types + "). Usage: " + describe(call.name()));
  }

  private static String misplaced(Kind kind) {
    return switch (kind) {
      case SCALAR -> " is a scalar function, which cannot stand here.";
      case AGGREGATE -> " is an aggregate, which cannot stand here.";
      case WINDOW -> " is a window function, and needs OVER (...).";
      case TABLE -> " gives rows. Put it alone in the SELECT list, or in a LATERAL VIEW.";
    };
  }

  private @Nullable Definition find(String name) {
    for (FunctionSource source : sources()) {
      Definition definition = source.find(name);
      if (definition != null) {
        return definition;
      }
    }
    return null;
  }

  private List<FunctionSource> sources() {
    if (sources == null) {
      sources = sourceFactory.get();
    }
    return sources;
  }
}

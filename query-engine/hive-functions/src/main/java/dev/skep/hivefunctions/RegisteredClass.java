package dev.skep.hivefunctions;

import dev.skep.formats.udf.FunctionClass;
import dev.skep.hiveql.HiveType;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.jspecify.annotations.Nullable;

/** A function as Hive's registry holds it, which has already wrapped the older interfaces. */
record RegisteredClass(FunctionInfo info, Class<?> type, FunctionHost host)
    implements FunctionClass {

  @Override
  public Kind kind() {
    if (info.isGenericUDF()) {
      return Kind.SCALAR;
    }
    return info.isGenericUDAF() ? Kind.AGGREGATE : Kind.TABLE;
  }

  @Override
  public String className() {
    return type().getName();
  }

  @Override
  public Optional<Description> description() {
    return Optional.ofNullable(
            type().getAnnotation(org.apache.hadoop.hive.ql.exec.Description.class))
        .map(text -> new Description(text.value(), text.extended()));
  }

  @Override
  public boolean deterministic() {
    UDFType traits = type().getAnnotation(UDFType.class);
    return traits == null || (traits.deterministic() && !traits.stateful());
  }

  @Override
  public Call bind(List<Argument> arguments, Map<String, String> settings) {
    return host.run(
        () -> {
          CallArguments inputs = new CallArguments(arguments, settings);
          FunctionInstance instance =
              switch (kind()) {
                case SCALAR -> new ScalarInstance(newScalar(inputs), inputs);
                case AGGREGATE -> new AggregateInstance(info.getGenericUDAFResolver(), inputs);
                case TABLE -> new TableInstance((GenericUDTF) newInstance(), inputs);
              };
          return new HostedCall(instance.type(), instance, host);
        });
  }

  @SuppressWarnings("deprecation") // Users' classes extend the deprecated UDF.
  private GenericUDF newScalar(CallArguments inputs)
      throws ReflectiveOperationException, UDFArgumentException {
    if (host.loader() == FunctionHost.HIVE) {
      // The registry may have configured a built-in function, and is loaded already.
      return info.getGenericUDF();
    }
    Object function = newInstance();
    return function instanceof UDF plain
        ? new PlainUdf(plain, inputs.inspectors())
        : (GenericUDF) function;
  }

  /** Asking {@code info} for an instance would load every built-in function, in about a second. */
  private Object newInstance() throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  private record HostedCall(HiveType type, FunctionInstance instance, FunctionHost host)
      implements Call {
    @Override
    public @Nullable Object evaluate(List<? extends @Nullable Object> input) {
      return host.<@Nullable Object>run(() -> instance.evaluate(input));
    }

    @Override
    public Object lastRows() {
      return host.run(instance::lastRows);
    }

    @Override
    public void finish() {
      host.run(
          () -> {
            instance.finish();
            return instance;
          });
    }
  }
}

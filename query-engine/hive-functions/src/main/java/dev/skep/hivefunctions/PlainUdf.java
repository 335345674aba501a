package dev.skep.hivefunctions;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils.ConversionHelper;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory.ObjectInspectorOptions;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/**
 * A {@code UDF} as a {@code GenericUDF}. Hive's own bridge makes the call through its registry,
 * which takes a second to load every built-in function.
 */
@SuppressWarnings("deprecation") // Users' classes extend the deprecated class.
final class PlainUdf extends GenericUDF {
  private final UDF function;
  private final Method method;
  private final ConversionHelper conversion;

  PlainUdf(UDF function, ObjectInspector[] arguments) throws UDFArgumentException {
    this.function = function;
    method =
        function
            .getResolver()
            .getEvalMethod(
                Stream.of(arguments).map(TypeInfoUtils::getTypeInfoFromObjectInspector).toList());
    method.setAccessible(true);
    conversion = new ConversionHelper(method, arguments);
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return ObjectInspectorFactory.getReflectionObjectInspector(
        method.getGenericReturnType(), ObjectInspectorOptions.JAVA);
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object[] values = new Object[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].get();
    }
    try {
      Object result = method.invoke(function, conversion.convertIfNecessary(values));
      return result instanceof HiveDecimalWritable decimal
          ? HiveDecimalWritable.enforcePrecisionScale(
              decimal, HiveDecimal.SYSTEM_DEFAULT_PRECISION, HiveDecimal.SYSTEM_DEFAULT_SCALE)
          : result;
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new HiveException(e);
    }
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString(function.getClass().getSimpleName(), arguments);
  }
}

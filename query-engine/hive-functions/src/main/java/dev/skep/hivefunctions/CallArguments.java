package dev.skep.hivefunctions;

import dev.skep.formats.udf.FunctionClass.Argument;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** A call's arguments and settings, in the forms that Hive's interfaces take. */
record CallArguments(List<Argument> arguments, Map<String, String> settings) {
  ObjectInspector[] inspectors() {
    return arguments.stream().map(CallArguments::inspector).toArray(ObjectInspector[]::new);
  }

  private static ObjectInspector inspector(Argument argument) {
    ObjectInspector plain =
        TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(Types.toHive(argument.type()));
    return argument.constant()
        ? ObjectInspectorUtils.getConstantObjectInspector(
            plain, HiveValues.toHive(argument.value(), argument.type()))
        : plain;
  }

  @Nullable Object[] row(List<? extends @Nullable Object> values) {
    @Nullable Object[] row = new Object[arguments.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = HiveValues.toHive(values.get(i), arguments.get(i).type());
    }
    return row;
  }

  /** The job's context, if the function overrides {@code configure}: making one is slow. */
  Optional<MapredContext> context(Object function, Class<?> base) throws NoSuchMethodException {
    if (function.getClass().getMethod("configure", MapredContext.class).getDeclaringClass()
        == base) {
      return Optional.empty();
    }
    Configuration configuration = new Configuration(false);
    settings.forEach(configuration::set);
    return Optional.of(MapredContext.createDummy(configuration));
  }
}

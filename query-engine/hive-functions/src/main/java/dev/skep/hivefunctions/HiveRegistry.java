package dev.skep.hivefunctions;

import dev.skep.formats.udf.FunctionClass;
import dev.skep.formats.udf.FunctionException;
import dev.skep.formats.udf.HiveFunctions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.FunctionUtils;
import org.apache.hadoop.hive.ql.exec.FunctionUtils.UDFClassType;
import org.apache.hadoop.hive.ql.exec.Registry;

/** Finds function classes in Hive's registry and in users' jars. */
public final class HiveRegistry implements HiveFunctions {

  @Override
  public Set<String> builtInNames() {
    return new FunctionHost(FunctionHost.HIVE).run(FunctionRegistry::getFunctionNames);
  }

  @Override
  public Optional<FunctionClass> builtIn(String name, List<Path> jars) {
    FunctionHost host = new FunctionHost(FunctionHost.HIVE);
    if (!builtInNames().contains(name)) {
      return Optional.empty();
    } else if (name.equals("reflect") || name.equals("java_method")) {
      return Optional.of(fromJars(name, Reflect.class.getName(), jars));
    }
    FunctionInfo info = host.run(() -> FunctionRegistry.getFunctionInfo(name));
    return Optional.of(new RegisteredClass(info, host.run(info::getFunctionClass), host));
  }

  @Override
  public FunctionClass fromJars(String name, String className, List<Path> jars) {
    FunctionHost host = FunctionHost.of(jars);
    return host.run(
        () -> {
          Class<?> type = Class.forName(className, true, host.loader());
          UDFClassType kind = FunctionUtils.getUDFClassType(type);
          if (kind == UDFClassType.UNKNOWN || kind == UDFClassType.TABLE_FUNCTION_RESOLVER) {
            throw new FunctionException(
                className + " is not a UDF, GenericUDF, UDAF, GenericUDAFResolver or GenericUDTF");
          }
          return new RegisteredClass(new Registry(false).registerFunction(name, type), type, host);
        });
  }
}

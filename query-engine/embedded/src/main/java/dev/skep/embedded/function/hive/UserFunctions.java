package dev.skep.embedded.function.hive;

import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.resolution.Definition;
import dev.skep.embedded.resolution.FunctionSource;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.engine.Dependency;
import dev.skep.formats.udf.FunctionClass;
import dev.skep.formats.udf.FunctionException;
import dev.skep.formats.udf.HiveFunctions;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Functions that users have created, from their jars. */
public record UserFunctions(
    CatalogTransaction catalog,
    SessionState session,
    SessionResources resources,
    ResourceFiles resourceFiles,
    ActivityRecorder recorder,
    Position position) {

  /** The session's temporary functions, which hide built-in ones. */
  public FunctionSource temporary() {
    return new Source(this::temporaryClass, resources.classByFunction()::keySet);
  }

  /** The catalog's functions. A name without a database is looked for in the current one. */
  public FunctionSource permanent() {
    return new Source(this::permanentClass, this::permanentNames);
  }

  public Optional<FunctionClass> temporaryClass(String name) {
    return Optional.ofNullable(resources.classByFunction().get(name))
        .map(className -> load(name, className, List.of()));
  }

  public Optional<FunctionClass> permanentClass(String name) {
    Optional<StoredFunction> stored = stored(name);
    stored.ifPresent(
        function ->
            recorder.recordDependency(Dependency.ofFunction(function.database(), function.name())));
    return stored.map(function -> load(name, function.className(), function.jars()));
  }

  public Optional<StoredFunction> stored(String name) {
    return catalog.function(database(name), unqualified(name));
  }

  public String database(String name) {
    return name.indexOf('.') > 0 ? name.substring(0, name.indexOf('.')) : session.database();
  }

  public static String unqualified(String name) {
    return name.substring(name.indexOf('.') + 1);
  }

  private Set<String> permanentNames() {
    Set<String> names = new HashSet<>();
    for (String database : catalog.databaseNames()) {
      catalog.functions(database).forEach(function -> names.add(database + "." + function.name()));
    }
    return names;
  }

  /** Looks in the function's own jars and then in the session's. */
  public FunctionClass load(String name, String className, List<String> ownJars) {
    Set<Path> jars = new LinkedHashSet<>(resourceFiles.jars(ownJars));
    jars.addAll(resources.jars());
    try {
      return HiveFunctions.load().fromJars(name, className, List.copyOf(jars));
    } catch (FunctionException e) {
      throw new HiveQlException(
          Code.NOT_FOUND,
          position,
          "The function " + name + " cannot be loaded: " + e.getMessage() + ".");
    }
  }

  private record Source(
      Function<String, Optional<FunctionClass>> finder, Supplier<Set<String>> lister)
      implements FunctionSource {
    @Override
    public @Nullable Definition find(String name) {
      return finder
          .apply(name)
          .map(function -> ClassCalls.define(function, call -> ClassCalls.resolve(call, function)))
          .orElse(null);
    }

    @Override
    public Set<String> names() {
      return lister.get();
    }
  }
}

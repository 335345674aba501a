package dev.skep.embedded;

import dev.skep.duckdb.SpillArea;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.text.NumberReaders;
import dev.skep.embedded.function.Functions;
import dev.skep.embedded.function.hive.HiveBuiltIns;
import dev.skep.embedded.function.hive.SessionResources;
import dev.skep.embedded.query.AnalyzerFactory;
import dev.skep.embedded.resolution.FunctionTable;
import dev.skep.embedded.resolution.JavaCalls;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.HiveVersion;
import dev.skep.embedded.session.SessionState;
import dev.skep.engine.EngineContext;
import dev.skep.engine.SemanticsProvider;
import dev.skep.engine.SessionOptions;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.lookup.Semantics;
import dev.skep.hiveql.tree.Statement.CreateMacro;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Types another engine's statements with the embedded engine's functions. It needs no warehouse.
 */
public final class EmbeddedSemantics implements SemanticsProvider {
  /** DuckDB only computes constants here, and starts with the first one. */
  private final SpillArea noSpilling = new SpillArea(() -> null);

  @Override
  public <T> T analyze(
      EngineContext context,
      SessionOptions options,
      Map<String, CreateMacro> macros,
      Position statement,
      Function<Semantics, T> analysis) {
    SessionState session = session(context, options, statement);
    session.macros().putAll(macros);
    try (Executor executor = new Executor(noSpilling);
        SessionResources resources = new SessionResources(context.project(), session);
        JavaCalls javaCalls = new JavaCalls(executor, statement)) {
      NumberReaders.functions().forEach(executor::define);
      FunctionTable functions =
          new FunctionTable(
              session,
              executor,
              javaCalls,
              context.clock().instant(),
              () -> Functions.builtIn(new HiveBuiltIns(resources)));
      Semantics semantics =
          new Semantics(
              functions,
              AnalyzerFactory.rulesOf(session),
              session.zone(),
              session.dialect(),
              session::setting);
      return executor.runStatement(
          statement,
          OptionalLong.empty(),
          Duration.ofMillis(session.get(HiveSettings.TASK_TIMEOUT)),
          () -> analysis.apply(semantics));
    }
  }

  private static SessionState session(
      EngineContext context, SessionOptions options, Position statement) {
    String version = context.options().get("hive_version");
    SessionState session =
        new SessionState(
            SessionOptions.plain(options.zone(), options.messages()),
            version == null ? HiveVersion.LATEST : HiveVersion.parse(version));
    options
        .settings()
        .forEach(
            (name, value) -> {
              try {
                session.set(name, value, statement);
              } catch (HiveQlException e) {
                if (e.code() == Code.UNSUPPORTED && name.matches("hive\\.(?!metastore\\.).*")) {
                  throw new HiveQlException(
                      e.code(),
                      statement,
                      "Skep does not follow "
                          + name
                          + " when it translates HiveQL, so the results could differ from Hive's. Remove the setting.");
                }
                // The others that the embedded engine refuses are the cluster's own, such as its
                // metastore.
                if (e.code() != Code.UNSUPPORTED) {
                  throw e;
                }
              }
            });
    // A cluster's arithmetic overflows as Hive's does, and its writes are checked afterwards.
    session.set(HiveSettings.OVERFLOW.name(), "wrap", statement);
    return session;
  }
}

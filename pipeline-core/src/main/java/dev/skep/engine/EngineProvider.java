package dev.skep.engine;

/** A kind of engine, found by {@link java.util.ServiceLoader}. */
public interface EngineProvider {
  /** Its name after {@code type:} in the settings. */
  String type();

  QueryEngine open(EngineContext context);
}

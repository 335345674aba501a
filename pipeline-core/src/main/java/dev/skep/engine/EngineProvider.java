package dev.skep.engine;

import java.util.Optional;
import java.util.ServiceLoader;

/** A kind of engine, found by {@link java.util.ServiceLoader}. */
public interface EngineProvider {
  /** Its name after {@code type:} in the settings. */
  String type();

  /**
   * @throws dev.skep.yaml.InvalidValueException for a {@code hive_version} that it does not know
   */
  QueryEngine open(EngineContext context);

  static Optional<EngineProvider> of(String type) {
    return ServiceLoader.load(EngineProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.type().equals(type))
        .findFirst();
  }
}

package dev.skep.embedded.catalog;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A database. {@code default} always exists. Its tables go under its {@code location}, if any. */
public record Database(
    String name,
    Optional<String> comment,
    Optional<String> location,
    Map<String, String> properties)
    implements Entry {
  public Database {
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  public static Database named(String name) {
    return new Database(name, Optional.empty(), Optional.empty(), Map.of());
  }

  @Override
  public Key key() {
    return Key.ofDatabase(name);
  }
}

package dev.skep.embedded.catalog;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A database. {@code default} always exists. Its tables go under its {@code location}, if any. */
public record CatalogDatabase(
    String name,
    Optional<String> comment,
    Optional<String> location,
    Map<String, String> properties)
    implements Entry {
  public CatalogDatabase {
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  public static CatalogDatabase named(String name) {
    return new CatalogDatabase(name, Optional.empty(), Optional.empty(), Map.of());
  }

  @Override
  public Key key() {
    return Key.ofDatabase(name);
  }
}

package dev.skep.embedded.catalog;

import java.util.List;

/** A permanent function: {@code CREATE FUNCTION database.name AS className USING JAR ...}. */
public record StoredFunction(String database, String name, String className, List<String> jars) {
  public StoredFunction {
    jars = List.copyOf(jars);
  }
}

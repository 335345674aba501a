package dev.skep.embedded.catalog;

import java.util.List;

/** A permanent function: {@code CREATE FUNCTION database.name AS className USING JAR ...}. */
public record StoredFunction(String database, String name, String className, List<String> jars)
    implements Entry {
  public StoredFunction {
    jars = List.copyOf(jars);
  }

  @Override
  public Key key() {
    return new Key(Kind.FUNCTION, database, name);
  }
}

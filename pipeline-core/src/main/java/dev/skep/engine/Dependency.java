package dev.skep.engine;

import dev.skep.hiveql.TableName;
import java.util.Locale;

/**
 * Something other than rows that a query's result depends on.
 *
 * @param name a table's, view's or function's full name, or a file's location as the script gives
 *     it
 */
public record Dependency(Kind kind, String name) {
  public enum Kind {
    /** The properties that say how a table's files are read. */
    TABLE,
    VIEW,
    FUNCTION,
    /** A jar, or a file for TRANSFORM. */
    FILE
  }

  /**
   * A view or function as it was defined at some time.
   *
   * @param query empty for a function
   */
  public record Definition(Dependency of, String fingerprint, String query) {}

  public static Dependency ofFunction(String database, String name) {
    return new Dependency(Kind.FUNCTION, database + "." + name);
  }

  public static Dependency ofView(TableName view) {
    return new Dependency(Kind.VIEW, view.toString());
  }

  public static Dependency ofTable(TableName table) {
    return new Dependency(Kind.TABLE, table.toString());
  }

  @Override
  public String toString() {
    return kind == Kind.TABLE
        ? "the SerDe or schema of " + name
        : "the " + kind.name().toLowerCase(Locale.ROOT) + " " + name;
  }
}

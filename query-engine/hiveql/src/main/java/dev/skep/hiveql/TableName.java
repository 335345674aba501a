package dev.skep.hiveql;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table's full name, in lower case as Hive keeps it. */
public record TableName(String database, String table) implements Comparable<TableName> {
  public static final String DEFAULT_DATABASE = "default";

  public TableName {
    database = database.toLowerCase(Locale.ROOT);
    table = table.toLowerCase(Locale.ROOT);
  }

  /** Reads {@code table} or {@code database.table}. */
  public static TableName parse(String name) {
    int dot = name.indexOf('.');
    return dot < 0
        ? new TableName(DEFAULT_DATABASE, name)
        : new TableName(name.substring(0, dot), name.substring(dot + 1));
  }

  public String sql() {
    return Quoting.name(database) + "." + Quoting.name(table);
  }

  // A record's own equals and hashCode are several times slower until they are fully compiled.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableName name
        && table.equals(name.table)
        && database.equals(name.database);
  }

  @Override
  public int hashCode() {
    return 31 * database.hashCode() + table.hashCode();
  }

  @Override
  public int compareTo(TableName other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}

package dev.skep.hiveql;

import dev.skep.hiveql.type.HiveType;

/** A named value of a table, a result or a struct. */
public record Column(String name, HiveType type) {
  /** As in a column list of CREATE TABLE. */
  public String sql() {
    return Quoting.name(name) + " " + type.sql();
  }
}

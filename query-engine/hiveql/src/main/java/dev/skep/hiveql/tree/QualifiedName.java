package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import org.jspecify.annotations.Nullable;

/** The name of a table, a view or a WITH query, with the database only if it was written. */
public record QualifiedName(Position position, @Nullable String database, String name)
    implements Node {
  public TableName resolve(String currentDatabase) {
    return new TableName(database == null ? currentDatabase : database, name);
  }

  @Override
  public String toString() {
    return database == null ? name : database + "." + name;
  }
}

package dev.skep.embedded.catalog;

import dev.skep.hiveql.TableName;
import java.util.Locale;

/** What the catalog keeps under a name. */
public sealed interface Entry permits Database, StoredFunction, Table {
  /** The store holds its ordinal. */
  enum Kind {
    DATABASE,
    TABLE,
    FUNCTION
  }

  /** A full name. A database is itself in the database with the empty name. */
  record Key(Kind kind, String database, String name) {
    public static Key ofDatabase(String name) {
      return new Key(Kind.DATABASE, "", name);
    }

    public static Key ofTable(TableName name) {
      return new Key(Kind.TABLE, name.database(), name.table());
    }

    @Override
    public String toString() {
      String word = kind.name().toLowerCase(Locale.ROOT);
      return word + " " + (database.isEmpty() ? name : database + "." + name);
    }
  }

  Key key();
}

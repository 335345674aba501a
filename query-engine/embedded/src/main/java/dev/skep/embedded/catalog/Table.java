package dev.skep.embedded.catalog;

import dev.skep.hiveql.TableName;
import java.time.Instant;

/**
 * A table or view in the catalog.
 *
 * @param id survives a rename; a table that is dropped and created again has a new one
 */
public record Table(long id, TableDefinition definition, Folder folder, Instant created)
    implements Entry {
  public TableName name() {
    return definition.name();
  }

  @Override
  public Key key() {
    return Key.ofTable(name());
  }
}

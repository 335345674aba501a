package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import java.util.List;

/**
 * The rules of a trial environment, which may write folders of its own but none of a base's table.
 */
public record TrialIsolation(Warehouse base) implements Isolation {
  @Override
  public boolean writesDirectory(String location, Position position) {
    List<TableName> tables = base.tablesAt(List.of(location));
    if (!tables.isEmpty()) {
      throw new HiveQlException(
          HiveQlException.Code.INVALID,
          position,
          "%s has files of the base's table %s, which a trial must leave alone. Name a folder of the trial's own."
              .formatted(location, tables.get(0)));
    }
    return true;
  }

  @Override
  public void readsBypassed(Table table, String location, Position position) {
    throw new HiveQlException(
        HiveQlException.Code.INVALID,
        position,
        "%s would read the files in %s, which lack what this trial wrote there through another table, or one that it has dropped. Overwrite those rows first, keep the table with CREATE TABLE IF NOT EXISTS, or delete this environment's warehouse and store."
            .formatted(table.name(), location));
  }
}

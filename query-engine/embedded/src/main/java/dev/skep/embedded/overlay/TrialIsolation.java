package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Position;
import dev.skep.place.Place;
import dev.skep.place.Targets;

/**
 * The rules of a trial environment, which may write folders of its own but none of a base's table.
 */
public record TrialIsolation(Warehouse base) implements Isolation {
  @Override
  public boolean writesDirectory(String location, Position position) {
    Place place = Targets.location(base.project(), location);
    CatalogReader catalog = base.definitions();
    for (String database : catalog.databaseNames()) {
      for (Table table : catalog.tables(database)) {
        if (table.folder().kind() == Folder.Kind.LOCATION
            && table.definition().view().isEmpty()
            && Targets.location(base.project(), table.folder().path()).overlaps(place)) {
          throw new HiveQlException(
              HiveQlException.Code.INVALID,
              position,
              "%s has files of the base's table %s, which a trial must leave alone. Name a folder of the trial's own."
                  .formatted(location, table.name()));
        }
      }
    }
    return true;
  }
}

package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.guard.WriteGuard;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.place.Place;
import dev.skep.place.Targets;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps other settings from changing the metastore's tables that the default settings write, by
 * name or through their folders.
 */
record TableClaims(TransactionScope scope, String metastore) {
  /** Refuses changes to a table that is claimed, and records the others with their folders. */
  void admit(LayeredCatalog stored) {
    Set<TableName> tables = new HashSet<>();
    stored.changes().partitions().values().forEach(update -> tables.add(update.table()));
    stored.changes().entries().keySet().stream()
        .filter(key -> key.kind() == Entry.Kind.TABLE)
        .forEach(key -> tables.add(new TableName(key.database(), key.name())));
    WriteGuard guard = scope.locations().guard();
    for (TableName name : tables) {
      Place place = Place.table(metastore, name.toString(), PartitionSpec.NONE, name.toString());
      Optional<String> objection = guard.objection(place);
      if (objection.isPresent()) {
        throw scope.error(
            HiveQlException.Code.INVALID, "The table " + name + " " + objection.get() + ".");
      }
      guard.record(place);
      stored
          .table(name)
          .filter(table -> table.definition().view().isEmpty())
          .map(table -> scope.locations().locate(table.folder()))
          .ifPresent(folder -> guard.record(Targets.location(guard.project(), folder)));
    }
  }
}

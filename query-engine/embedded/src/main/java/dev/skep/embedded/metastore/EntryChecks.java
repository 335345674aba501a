package dev.skep.embedded.metastore;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.DatabaseMapping;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads the definitions that a commit changes again, and throws {@link LostRace} if they have
 * changed.
 */
final class EntryChecks {
  private final MetastoreClient client;
  private final MetastoreReader reader;
  private final DatabaseMapping databases;
  private final CatalogChanges changes;
  private final Map<Entry.Key, Optional<MetastoreObject>> present = new HashMap<>();

  EntryChecks(
      MetastoreClient client,
      MetastoreReader reader,
      DatabaseMapping databases,
      CatalogChanges changes) {
    this.client = client;
    this.reader = reader;
    this.databases = databases;
    this.changes = changes;
  }

  Optional<MetastoreObject> present(Entry.Key key) {
    return present.computeIfAbsent(key, unused -> client.get(ObjectName.of(key)));
  }

  /**
   * Checks an entry that the transaction creates, alters or drops.
   *
   * @param created its object, if it is new
   * @return whether another writer has just created an equal one, as parallel runs of a pipeline do
   */
  boolean isShared(Entry.Key key, Optional<MetastoreObject> created) {
    Optional<MetastoreObject> seen = reader.object(key);
    Optional<MetastoreObject> now = present(key);
    if (seen.map(this::entry).equals(now.map(this::entry))) {
      checkDatabase(key);
      return false;
    } else if (seen.isEmpty()
        && created.isPresent()
        && areEqual(entry(created.get()), entry(now.orElseThrow()))) {
      return true;
    }
    throw new LostRace(ObjectName.of(key));
  }

  /** Both transactions would write an unpartitioned table's only partition. */
  private static boolean areEqual(Entry mine, Entry theirs) {
    return (mine instanceof Table table && theirs instanceof Table other)
        ? (!table.definition().partitionColumns().isEmpty()
            && table.definition().equals(other.definition()))
        : mine.equals(theirs);
  }

  private void checkDatabase(Entry.Key key) {
    boolean dropped = changes.entries().getOrDefault(key, Optional.empty()).isEmpty();
    if (key.kind() == Entry.Kind.DATABASE) {
      if (dropped && present(key).isPresent() && hasOtherContent(key.name())) {
        throw new LostRace(ObjectName.of(key));
      }
      return;
    }
    Entry.Key database = Entry.Key.ofDatabase(key.database());
    if (!dropped && !changes.entries().containsKey(database) && present(database).isEmpty()) {
      throw new LostRace(ObjectName.of(database));
    }
  }

  private boolean hasOtherContent(String database) {
    return Stream.of(Entry.Kind.TABLE, Entry.Kind.FUNCTION)
        .anyMatch(
            kind ->
                client.names(kind, database).stream()
                    .anyMatch(
                        name ->
                            !changes.entries().containsKey(new Entry.Key(kind, database, name))));
  }

  /** Checks a table of which only partitions change. Its properties may have changed. */
  void checkWritten(Table seen) {
    Optional<Table> now = present(seen.key()).map(reader::tableOf);
    Function<Table, List<Object>> essence =
        table ->
            List.of(
                table.id(),
                table.folder(),
                table.definition().layout(),
                table.definition().partitionColumns());
    if (!now.map(essence).equals(Optional.of(essence.apply(seen)))) {
      throw new LostRace(ObjectName.of(seen.key()));
    }
    for (PartitionFilter filter : changes.reads().heldSearches(seen.id())) {
      if (!reader.partitions(seen, filter).equals(reader.afresh().partitions(seen, filter))) {
        throw new LostRace(ObjectName.of(seen.key()));
      }
    }
  }

  /**
   * Checks that a table that is dropped or moved has no partition that the transaction has not
   * seen.
   */
  void checkWhole(Table seen) {
    if (!seen.definition().partitionColumns().isEmpty()
        && client.partitions().names(seen.name()).size() != reader.partitionsSeen(seen.id())) {
      throw new LostRace(ObjectName.of(seen.key()));
    }
  }

  private Entry entry(MetastoreObject object) {
    return switch (object.name().key().kind()) {
      case DATABASE -> databases.database(object);
      case FUNCTION -> databases.function(object);
      case TABLE -> reader.tableOf(object);
    };
  }
}

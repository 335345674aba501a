package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.Catalog;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.engine.CommitOutcome;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.store.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Commits a transaction's changes to the overlay's own catalog, with {@link Markers} for those that
 * concern the base.
 */
record OverlayCatalog(Catalog own, OverlayReader definitions, OverlayFiles files)
    implements Catalog {
  @Override
  public Guarantee guarantee() {
    return own.guarantee();
  }

  @Override
  public CommitOutcome commit(CatalogChanges changes, Optional<Consumer<Handle>> hook) {
    LayeredCatalog stored = new LayeredCatalog(definitions, changes);
    CatalogChanges marked =
        new CatalogChanges(
            new LinkedHashMap<>(), new TreeMap<>(), changes.wholeTables(), changes.reads());
    changes.entries().forEach((key, entry) -> mark(key, entry, stored, marked));
    Map<Long, Table> tables = new HashMap<>();
    for (var change : changes.partitions().entrySet()) {
      stored.table(change.getValue().table()).ifPresent(table -> tables.put(table.id(), table));
    }
    changes.entries().values().stream()
        .flatMap(Optional::stream)
        .filter(Table.class::isInstance)
        .map(Table.class::cast)
        .forEach(table -> tables.put(table.id(), table));
    marked.partitions().putAll(changes.partitions());
    tables.values().forEach(table -> markPartitions(table, changes, marked));
    files.bypassed.addTo(marked);
    return own.commit(marked, hook);
  }

  private void mark(
      Entry.Key key, Optional<Entry> entry, CatalogReader stored, CatalogChanges marked) {
    if (entry.isEmpty()) {
      marked.entries().put(key, definitions.base().entry(key).map(Markers::dropped));
    } else {
      marked.put(entry.get() instanceof Table table ? withOrigin(table) : entry.get());
    }
    if (key.kind() != Entry.Kind.DATABASE && definitions.own().database(key.database()).isEmpty()) {
      stored.database(key.database()).ifPresent(marked::put);
    }
  }

  private Table withOrigin(Table table) {
    Markers.Origin origin = definitions.origin(table).orElse(null);
    if (origin == null) {
      return table;
    }
    boolean altered =
        origin.altered() || !definitions.table(table.name()).equals(Optional.of(table));
    return Markers.with(table, new Markers.Origin(origin.name(), origin.id(), altered));
  }

  private void markPartitions(Table table, CatalogChanges changes, CatalogChanges marked) {
    Table theirs = definitions.inheritsFrom(table).orElse(null);
    if (theirs == null) {
      return;
    }
    List<PartitionSpec> dropped = new ArrayList<>();
    for (var change : PartitionKey.ofTable(changes.partitions(), table.id()).entrySet()) {
      Partition partition = change.getValue().partition().orElse(null);
      Optional<OverlayReader.Source> source = files.source(change.getKey());
      if (partition == null) {
        dropped.add(change.getValue().spec());
      } else if (source.isPresent()) {
        if (partition.layout().equals(source.get().partition().layout())) {
          marked.drop(table, partition.spec());
        } else {
          marked.put(table, Markers.inherited(table, partition), false);
        }
      }
    }
    if (!dropped.isEmpty()) {
      definitions
          .base()
          .partitions(theirs, dropped)
          .values()
          .forEach(hidden -> marked.put(table, Markers.dropped(table, hidden.spec()), false));
    }
  }
}

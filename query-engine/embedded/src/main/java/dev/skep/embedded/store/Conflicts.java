package dev.skep.embedded.store;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogChanges.PartitionUpdate;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.store.layout.FileChanges;
import dev.skep.embedded.store.rows.CatalogRows;
import dev.skep.embedded.store.rows.CatalogRows.KeyedPartition;
import dev.skep.embedded.store.rows.Versioned;
import dev.skep.hiveql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds conflicts between a transaction and the commits that were made since its snapshot. */
record Conflicts(CatalogRows rows, long snapshot, CatalogChanges changes, FileChanges files) {

  /**
   * Parallel runs of a pipeline each create its database and tables. If another transaction has
   * just created an identical one, this transaction uses that. An unpartitioned table still
   * conflicts, since both transactions would write its only partition.
   */
  void joinEqualCreations() {
    for (var change : List.copyOf(changes.entries().entrySet())) {
      Entry.Key key = change.getKey();
      Entry mine = change.getValue().orElse(null);
      List<Versioned<Entry>> versions = rows.entries(key, snapshot);
      if (versions.size() != 1 || !versions.get(0).isLive() || !isNewer(versions.get(0))) {
        continue;
      }
      Entry theirs = versions.get(0).value();
      if (mine instanceof CatalogDatabase && mine.equals(theirs)) {
        changes.entries().remove(key);
      } else if (mine instanceof Table table
          && theirs instanceof Table other
          && !table.definition().partitionColumns().isEmpty()
          && table.definition().equals(other.definition())
          && rows.entriesOfTable(table.id()).isEmpty()) {
        changes.entries().remove(key);
        changes.renumber(table.id(), other.id());
        files.renumber(table.id(), other.id());
      }
    }
  }

  /** Names something that this transaction relied on and another has changed. */
  Optional<String> find(boolean definitionsChanged) {
    return inEntries().or(() -> inWrittenTables(definitionsChanged)).or(this::inPartitions);
  }

  private Optional<String> inEntries() {
    for (var change : changes.entries().entrySet()) {
      Entry.Key key = change.getKey();
      if (rows.entries(key, snapshot).stream().anyMatch(this::isNewer)) {
        return Optional.of(key.toString());
      }
      if (key.kind() == Entry.Kind.DATABASE) {
        if (change.getValue().isEmpty() && hasNewerContent(key.name())) {
          return Optional.of(key.toString());
        }
      } else if (change.getValue().isPresent()) {
        Entry.Key database = Entry.Key.ofDatabase(key.database());
        if (!key.database().equals(TableName.DEFAULT_DATABASE)
            && !changes.entries().containsKey(database)
            && live(database).isEmpty()) {
          return Optional.of(database.toString());
        }
      }
    }
    return Optional.empty();
  }

  private boolean hasNewerContent(String database) {
    return rows.entries(Entry.Kind.TABLE, database, snapshot).stream().anyMatch(this::isNewer)
        || rows.entries(Entry.Kind.FUNCTION, database, snapshot).stream().anyMatch(this::isNewer);
  }

  /** A written table may have been altered, since files keep their layout, but not moved. */
  private Optional<String> inWrittenTables(boolean definitionsChanged) {
    Set<Long> tables = new HashSet<>(changes.wholeTables());
    tables.addAll(changes.reads().held());
    if (definitionsChanged) {
      changes.partitions().keySet().forEach(key -> tables.add(key.table()));
    }
    for (long id : tables) {
      Table seen = null;
      Table now = null;
      boolean changed = false;
      for (Versioned<Entry> version : rows.entriesOfTable(id)) {
        seen = version.existedAt(snapshot) ? (Table) version.value() : seen;
        now = version.isLive() ? (Table) version.value() : now;
        changed |= isNewer(version);
      }
      if (seen == null) {
        continue;
      }
      boolean stayed =
          now != null && now.key().equals(seen.key()) && now.folder().equals(seen.folder());
      if (changed && !stayed) {
        return Optional.of(seen.key().toString());
      }
      for (PartitionFilter filter :
          changes.wholeTables().contains(id)
              ? Set.of(PartitionFilter.ALL)
              : changes.reads().heldSearches(id)) {
        if (rows.partitions(seen, filter, snapshot).stream()
            .anyMatch(row -> isNewer(row) && filter.matches(row.value().partition().spec()))) {
          return Optional.of(seen.key().toString());
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> inPartitions() {
    for (Versioned<KeyedPartition> row : rows.partitions(changes.partitions().keySet(), snapshot)) {
      PartitionUpdate mine = changes.partitions().get(row.value().key());
      if (mine == null || !isNewer(row)) {
        continue;
      }
      Partition theirs = row.value().partition();
      if (!mine.onlyWrites()
          || changes.reads().includes(row.value().key(), mine.spec())
          || !mine.partition().map(Partition::folder).equals(Optional.of(theirs.folder()))) {
        String table = "table " + mine.table();
        return Optional.of(
            mine.spec().values().isEmpty() ? table : "partition " + mine.spec() + " of " + table);
      }
    }
    return Optional.empty();
  }

  private Optional<Versioned<Entry>> live(Entry.Key key) {
    return rows.entries(key, snapshot).stream().filter(Versioned::isLive).findFirst();
  }

  private boolean isNewer(Versioned<?> row) {
    return row.lastChange() > snapshot;
  }
}

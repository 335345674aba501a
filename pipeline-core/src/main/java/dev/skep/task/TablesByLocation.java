package dev.skep.task;

import dev.skep.engine.LocatedTable;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.place.Place;
import dev.skep.place.Targets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the tables whose LOCATION holds a place or lies in it. It reads the catalog once. */
public final class TablesByLocation {
  /** A table, with its folder and those of its partitions. */
  public record Found(LocatedTable table, Place folder, Map<PartitionSpec, Place> partitions) {
    public TableName name() {
      return table.name();
    }

    /** The partitions whose folders contain the place or lie inside it. */
    public List<PartitionSpec> partitionsAt(Place place) {
      return partitions.entrySet().stream()
          .filter(partition -> partition.getValue().overlaps(place))
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  private final Path project;
  private final Supplier<Transaction> transaction;
  private final Predicate<TableName> candidates;
  private final Map<String, Place> places = new HashMap<>();
  private final Map<TableName, Found> found = new HashMap<>();
  private @Nullable List<LocatedTable> tables;

  /** The fewer the {@code candidates}, the less a metastore is asked for. */
  public TablesByLocation(
      Path project, Supplier<Transaction> transaction, Predicate<TableName> candidates) {
    this.candidates = candidates;
    this.project = project;
    this.transaction = transaction;
  }

  public List<Found> at(Place place, Predicate<TableName> wanted) {
    if (tables == null) {
      tables = transaction.get().locatedTables(candidates);
    }
    return tables.stream()
        .filter(table -> wanted.test(table.name()) && place(table.location()).overlaps(place))
        .map(table -> found.computeIfAbsent(table.name(), name -> withPartitions(table)))
        .toList();
  }

  private Found withPartitions(LocatedTable table) {
    Map<PartitionSpec, Place> partitions = new HashMap<>();
    table.partitions().get().forEach((spec, location) -> partitions.put(spec, place(location)));
    return new Found(table, place(table.location()), partitions);
  }

  private Place place(String location) {
    return places.computeIfAbsent(location, key -> Targets.location(project, key));
  }
}

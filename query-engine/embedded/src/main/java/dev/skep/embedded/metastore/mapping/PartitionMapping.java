package dev.skep.embedded.metastore.mapping;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.client.PartitionQueries;
import dev.skep.engine.PartitionVersion;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Converts the partitions of one table. An unpartitioned table's only one is the table's object.
 */
public record PartitionMapping(MetastoreObject object, Table table) {
  /** The ids of a partition's columns that the table no longer has start here. */
  private static final int FORMER_COLUMNS = 1 << 16;

  /** Whether a partition's name in the metastore may differ from Skep's, as month=01 does. */
  public boolean hasOtherSpellings() {
    return object.table().getPartitionKeysSize() > 0
        && object.table().getPartitionKeys().stream().anyMatch(PartitionQueries::isIntegral);
  }

  /** The values in a partition's name, in their canonical text. */
  public PartitionSpec spec(String name) {
    PartitionSpec spec = PartitionSpec.ofPath(name);
    if (!hasOtherSpellings()) {
      return spec;
    }
    Map<String, String> values = new LinkedHashMap<>(spec.values());
    for (FieldSchema column : object.table().getPartitionKeys()) {
      if (PartitionQueries.isIntegral(column)) {
        values.computeIfPresent(
            column.getName(),
            (key, value) -> value.matches("[+-]?\\d+") ? new BigInteger(value).toString() : value);
      }
    }
    return new PartitionSpec(values);
  }

  public Optional<String> unreadable(MetastoreObject partition) {
    return ForeignTables.unreadable(partition)
        .or(() -> StorageMapping.unknownType(partition.storage().getCols()));
  }

  public Partition partition(MetastoreObject partition) {
    return new Partition(
        spec(partition.name().partition()),
        new Folder(Folder.Kind.LOCATION, partition.location()),
        layout(partition),
        PartitionVersion.committedPart(WriteMarks.version(partition)),
        WriteMarks.author(partition));
  }

  private FileLayout layout(MetastoreObject partition) {
    StorageDescriptor own = partition.storage();
    StorageDescriptor usual = object.storage();
    boolean same =
        Objects.equals(own.getCols(), usual.getCols())
            && Objects.equals(own.getInputFormat(), usual.getInputFormat())
            && Objects.equals(own.getSerdeInfo(), usual.getSerdeInfo())
            && Objects.equals(own.getBucketCols(), usual.getBucketCols())
            && own.getNumBuckets() == usual.getNumBuckets();
    if (same || !partition.name().isPartition()) {
      return table.definition().layout();
    }
    return StorageMapping.layout(
        own,
        (name, place) ->
            table.definition().columns().stream()
                .filter(column -> column.name().equals(name))
                .mapToInt(TableColumn::id)
                .findFirst()
                .orElse(FORMER_COLUMNS + place));
  }

  /**
   * A partition's object with a new layout and location. A new one starts from the table's storage.
   */
  public MetastoreObject changed(
      Optional<MetastoreObject> old, Partition partition, String location) {
    TableName name = table.name();
    MetastoreObject target =
        old.map(present -> present.in(name))
            .orElseGet(
                () -> {
                  var value =
                      new io.trino.hive.thrift.metastore.Partition()
                          .setDbName(name.database())
                          .setTableName(name.table())
                          .setValues(List.copyOf(partition.spec().values().values()))
                          .setSd(object.storage().deepCopy());
                  return new MetastoreObject(ObjectName.of(name, partition.spec()), value);
                });
    StorageMapping.update(target.storage(), partition.layout());
    if (!location.equals(target.location())) {
      target.storage().setLocation(location);
    }
    return target;
  }
}

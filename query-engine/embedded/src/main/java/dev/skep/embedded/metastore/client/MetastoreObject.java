package dev.skep.embedded.metastore.client;

import dev.skep.embedded.catalog.Entry;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.store.StoreException;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Function;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;

/**
 * A database, table, function or partition with every field that the metastore has for it. It is
 * mutable, so change only a {@link #copy}. That way the fields that Skep does not know survive.
 */
public record MetastoreObject(ObjectName name, TBase<?, ?> value) {

  /** The SerDe property in which Spark repeats the location of a data source table. */
  public static final String SPARK_PATH = "path";

  public static MetastoreObject of(Table table) {
    return new MetastoreObject(
        ObjectName.of(new TableName(table.getDbName(), table.getTableName())), table);
  }

  static MetastoreObject of(Partition partition, List<String> columns) {
    Map<String, String> values = new LinkedHashMap<>();
    columns.forEach(column -> values.put(column, partition.getValues().get(values.size())));
    TableName table = new TableName(partition.getDbName(), partition.getTableName());
    return new MetastoreObject(ObjectName.of(table, new PartitionSpec(values)), partition);
  }

  public Database database() {
    return (Database) value;
  }

  public Table table() {
    return (Table) value;
  }

  public Function function() {
    return (Function) value;
  }

  public Partition partition() {
    return (Partition) value;
  }

  public List<String> partitionColumns() {
    return Objects.requireNonNullElse(table().getPartitionKeys(), List.<FieldSchema>of()).stream()
        .map(FieldSchema::getName)
        .toList();
  }

  /** Of a table or a partition. */
  public StorageDescriptor storage() {
    StorageDescriptor storage = value instanceof Table table ? table.getSd() : partition().getSd();
    return storage == null ? new StorageDescriptor() : storage;
  }

  /** The object's own map, which may be changed. A function has none. */
  public Map<String, String> parameters() {
    if (value instanceof Table table) {
      return (table.isSetParameters() ? table : table.setParameters(new HashMap<>()))
          .getParameters();
    } else if (value instanceof Partition part) {
      return (part.isSetParameters() ? part : part.setParameters(new HashMap<>())).getParameters();
    } else if (value instanceof Database base) {
      return (base.isSetParameters() ? base : base.setParameters(new HashMap<>())).getParameters();
    }
    return new HashMap<>();
  }

  /** Of a table or a partition. Empty for a view. */
  public String location() {
    return normal(Objects.toString(storage().getLocation(), ""));
  }

  public void setLocation(String uri) {
    StorageDescriptor storage = storage();
    if (storage.isSetSerdeInfo() && storage.getSerdeInfo().isSetParameters()) {
      storage
          .getSerdeInfo()
          .getParameters()
          .computeIfPresent(
              SPARK_PATH, (key, path) -> normal(path).equals(location()) ? uri : path);
    }
    storage.setLocation(uri);
  }

  /** One spelling of a location, whichever program wrote it. */
  public static String normal(String location) {
    String plain = Locations.withoutFinalSlash(Locations.withoutFileScheme(location));
    return plain.startsWith("/") ? "file:" + plain : plain;
  }

  public MetastoreObject copy() {
    return new MetastoreObject(name, value.deepCopy());
  }

  /** A copy of a table or a partition, under another table's name. */
  public MetastoreObject in(TableName table) {
    MetastoreObject moved =
        new MetastoreObject(
            new ObjectName(Entry.Key.ofTable(table), name.partition()), value.deepCopy());
    if (name.isPartition()) {
      moved.partition().setDbName(table.database()).setTableName(table.table());
    } else {
      moved.table().setDbName(table.database()).setTableName(table.table());
    }
    return moved;
  }

  /** Thrift's binary form, which later releases of the protocol can read too, in Base64. */
  public String encoded() {
    try {
      return Base64.getEncoder().encodeToString(new TSerializer().serialize(value));
    } catch (TException e) {
      throw new IllegalStateException("Cannot encode the " + name, e);
    }
  }

  public static MetastoreObject decode(ObjectName name, String encoded) {
    TBase<?, ?> value =
        switch (name.key().kind()) {
          case DATABASE -> new Database();
          case FUNCTION -> new Function();
          case TABLE -> name.isPartition() ? new Partition() : new Table();
        };
    try {
      new TDeserializer().deserialize(value, Base64.getDecoder().decode(encoded));
    } catch (TException e) {
      throw new StoreException("The store is damaged: it cannot give the " + name + ".", e);
    }
    return new MetastoreObject(name, value);
  }
}

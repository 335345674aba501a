package dev.skep.embedded.metastore.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.SchemaSource;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.TableExtras;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.table.Constraints;
import dev.skep.embedded.table.TableProperties;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.lookup.ViewShape;
import io.trino.hive.thrift.metastore.PrincipalType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Converts tables and views. A change is made on a copy of the metastore's object, and only where
 * the definitions differ, so skew, owner, retention and other programs' properties stay.
 */
public record TableMapping(DatabaseMapping databases) {
  private static final String PURGE = "external.table.purge";
  private static final String BUCKETING_VERSION = "bucketing_version";

  /** Why a table cannot be read. */
  public Optional<String> unreadable(MetastoreObject table) {
    return ForeignTables.unreadable(table)
        .or(() -> StorageMapping.unknownType(table.storage().getCols()))
        .or(() -> StorageMapping.unknownType(table.table().getPartitionKeys()));
  }

  /** The same table has the same id in every transaction, until it is renamed. */
  public static long idOf(MetastoreObject table) {
    String identity = table.name().table() + "@" + table.table().getCreateTime();
    return 1 + (UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).getLeastSignificantBits() >>> 2);
  }

  /**
   * A table that is {@link #unreadable} is good only for its name.
   *
   * @param databaseLocation where the metastore has the table's database
   */
  public Table table(
      MetastoreObject object, String databaseLocation, TableExtras.Enforced constraints) {
    Map<String, String> properties = new TreeMap<>(object.parameters());
    properties
        .keySet()
        .removeIf(
            key ->
                WriteMarks.isMark(key)
                    || TableProperties.isKeptByHive(key)
                    || key.equals(TableProperties.EXTERNAL));
    TableDefinition.Builder builder =
        TableDefinition.builder(object.name().table()).properties(properties);
    List<TableColumn> keys =
        StorageMapping.columns(object.table().getPartitionKeys(), (name, place) -> TableColumn.NEW);
    Folder folder = new Folder(Folder.Kind.MANAGED, "");
    if (ViewMapping.isView(object)) {
      properties
          .keySet()
          .removeIf(
              key ->
                  key.equals(ViewMapping.DATABASE)
                      || key.equals(ViewMapping.HASH)
                      || (key.startsWith(ViewShape.PROPERTY_PREFIX) && !ViewMapping.isOwn(object)));
      List<TableColumn> columns =
          StorageMapping.columns(object.storage().getCols(), (name, place) -> place);
      columns.addAll(keys);
      builder.columns(columns).view(Optional.of(ViewMapping.view(object)));
    } else if (unreadable(object).isEmpty()) {
      FileLayout layout = StorageMapping.layout(object.storage(), (name, place) -> place);
      if (isTranslated(object)) {
        properties.keySet().removeAll(List.of(MetastoreClient.TRANSLATED, PURGE));
      }
      // Without the property, Hive takes a table for one from before it had a second hash function.
      if (!properties.remove(BUCKETING_VERSION, "2") && layout.bucketing().isPresent()) {
        properties.put(BUCKETING_VERSION, "1");
      }
      Constraints.addStored(
          properties, constraints.notNull(), constraints.defaults(), constraints.checks());
      folder = new Folder(Folder.Kind.LOCATION, object.location());
      builder
          .columns(layout.columns())
          .format(layout.format())
          .bucketing(layout.bucketing())
          .partitionColumns(keys)
          .external(isExternal(object))
          .location(
              Optional.of(object.location())
                  .filter(
                      location ->
                          !databases.isUsual(location, object.name().table(), databaseLocation)));
    }
    Instant created = Instant.ofEpochSecond(object.table().getCreateTime());
    return new Table(idOf(object), withLiteralSchema(builder.build()), folder, created);
  }

  /** A schema in a property overrides the columns in the metastore, which may be none. */
  private static TableDefinition withLiteralSchema(TableDefinition table) {
    FileFormat format = FileFormats.of(table.format());
    if (format.schemaSource(table).filter(source -> !source.isLocation()).isEmpty()) {
      return table;
    }
    try {
      List<TableColumn> columns = new ArrayList<>();
      for (TableColumn column : format.columns(table, Position.startOf(table.name().toString()))) {
        columns.add(
            new TableColumn(columns.size() + 1, column.name(), column.type(), column.comment()));
      }
      return table.toBuilder().columns(columns).build();
    } catch (HiveQlException invalid) {
      // A scan meets the same fault, and reports it at its statement.
      return table;
    }
  }

  /** Hive enforces constraints only on the tables that were not created as external. */
  public static boolean mayHaveConstraints(MetastoreObject table) {
    return !ViewMapping.isView(table) && !isExternal(table);
  }

  private static boolean isExternal(MetastoreObject table) {
    return "EXTERNAL_TABLE".equals(table.table().getTableType()) && !isTranslated(table);
  }

  private static boolean isTranslated(MetastoreObject table) {
    return Boolean.parseBoolean(table.parameters().get(MetastoreClient.TRANSLATED))
        && Boolean.parseBoolean(table.parameters().get(PURGE));
  }

  /** A new table's object. {@code location} is its folder's URI. */
  public MetastoreObject created(TableDefinition table, String location, Position position) {
    var value =
        new io.trino.hive.thrift.metastore.Table()
            .setDbName(table.name().database())
            .setTableName(table.name().table())
            .setOwner(databases.owner())
            .setOwnerType(PrincipalType.USER)
            .setTableType(table.view().isPresent() ? "VIRTUAL_VIEW" : "MANAGED_TABLE")
            .setPartitionKeys(new ArrayList<>())
            .setSd(StorageMapping.blank());
    return changed(
        MetastoreObject.of(value),
        TableDefinition.builder(table.name()).build(),
        table,
        location,
        position);
  }

  /** A copy of a table's object, which has the definition {@code old}, with a new definition. */
  public MetastoreObject changed(
      MetastoreObject object,
      TableDefinition old,
      TableDefinition table,
      String location,
      Position position) {
    MetastoreObject target = object.in(table.name());
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.keySet().removeIf(key -> key.startsWith(SchemaSource.PROPERTY_PREFIX));
    StorageMapping.applyChange(old.properties(), properties, target.parameters());
    if (table.view().isPresent()) {
      if (!table.view().equals(old.view()) || !table.columns().equals(old.columns())) {
        ViewMapping.update(target, table);
      }
      return target;
    }
    if (!table.layout().equals(old.layout())) {
      Optional<String> objection = ForeignTables.fixedLayout(object);
      if (objection.isPresent()) {
        throw ForeignTables.refusal(object.name(), objection.get(), position);
      }
      StorageMapping.update(target.storage(), table.layout());
      if (table.bucketing().isPresent()) {
        target.parameters().putIfAbsent(BUCKETING_VERSION, "2");
      }
    }
    if (!table.partitionColumns().equals(old.partitionColumns())) {
      target.table().setPartitionKeys(StorageMapping.fields(table.partitionColumns()));
    }
    if (table.external() != old.external()) {
      if (isTranslated(object)) {
        target
            .parameters()
            .keySet()
            .removeIf(
                key ->
                    (key.equals(MetastoreClient.TRANSLATED) || key.equals(PURGE))
                        && !properties.containsKey(key));
      }
      target.parameters().put(TableProperties.EXTERNAL, table.external() ? "TRUE" : "FALSE");
      target.table().setTableType(table.external() ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
    }
    if (!location.equals(target.location())) {
      target.setLocation(location);
    }
    return target;
  }
}

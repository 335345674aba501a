package dev.skep.embedded.metastore.mapping;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.TableName;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.Function;
import io.trino.hive.thrift.metastore.FunctionType;
import io.trino.hive.thrift.metastore.PrincipalType;
import io.trino.hive.thrift.metastore.ResourceType;
import io.trino.hive.thrift.metastore.ResourceUri;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Converts databases and functions.
 *
 * @param metastoreRoot where the metastore puts databases that name no location
 * @param warehouse where Skep puts them and their new tables
 * @param owner of what Skep creates
 */
public record DatabaseMapping(String metastoreRoot, String warehouse, String owner) {

  /**
   * A database in its usual place has no location of its own, so its new tables go to the
   * warehouse.
   */
  public CatalogDatabase database(MetastoreObject object) {
    Database database = object.database();
    String name = object.name().key().name();
    Map<String, String> properties = new HashMap<>(object.parameters());
    properties.remove(WriteMarks.COMMIT);
    Optional<String> location =
        Optional.of(location(object))
            .filter(
                own ->
                    !own.equals(usual(metastoreRoot, name)) && !own.equals(usual(warehouse, name)));
    return new CatalogDatabase(
        name, Optional.ofNullable(database.getDescription()), location, properties);
  }

  public static String location(MetastoreObject database) {
    return MetastoreObject.normal(Objects.toString(database.database().getLocationUri(), ""));
  }

  /** Whether a table is where Hive or Skep would have put it by its name. */
  boolean isUsual(String location, TableName table, String databaseLocation) {
    return Stream.of(databaseLocation, usual(warehouse, table.database()))
        .anyMatch(folder -> location.equals(Locations.child(folder, table.table())));
  }

  private static String usual(String root, String database) {
    return database.equals(TableName.DEFAULT_DATABASE)
        ? root
        : Locations.child(root, database + ".db");
  }

  /** {@code uri} resolves a LOCATION as it was written. */
  public MetastoreObject changed(
      Optional<MetastoreObject> object, CatalogDatabase database, UnaryOperator<String> uri) {
    MetastoreObject target =
        object
            .map(MetastoreObject::copy)
            .orElseGet(
                () ->
                    new MetastoreObject(
                        ObjectName.of(database.key()),
                        new Database()
                            .setName(database.name())
                            .setOwnerName(owner)
                            .setOwnerType(PrincipalType.USER)));
    CatalogDatabase old = object.map(this::database).orElse(CatalogDatabase.named(database.name()));
    StorageMapping.applyChange(old.properties(), database.properties(), target.parameters());
    target.database().setDescription(database.comment().orElse(null));
    if (object.isEmpty() || !old.location().equals(database.location())) {
      target
          .database()
          .setLocationUri(database.location().map(uri).orElse(usual(warehouse, database.name())));
    }
    return target;
  }

  public StoredFunction function(MetastoreObject object) {
    Function function = object.function();
    List<String> jars =
        Objects.requireNonNullElse(function.getResourceUris(), List.<ResourceUri>of()).stream()
            .filter(resource -> resource.getResourceType() == ResourceType.JAR)
            .map(ResourceUri::getUri)
            .toList();
    Entry.Key key = object.name().key();
    return new StoredFunction(key.database(), key.name(), function.getClassName(), jars);
  }

  public MetastoreObject created(StoredFunction function, Instant now) {
    List<ResourceUri> jars =
        function.jars().stream().map(jar -> new ResourceUri(ResourceType.JAR, jar)).toList();
    return new MetastoreObject(
        ObjectName.of(function.key()),
        new Function(
            function.name(),
            function.database(),
            function.className(),
            owner,
            PrincipalType.USER,
            (int) now.getEpochSecond(),
            FunctionType.JAVA,
            jars));
  }
}

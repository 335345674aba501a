package dev.skep.embedded.metastore.client;

import dev.skep.embedded.catalog.Entry;
import dev.skep.hiveql.TableName;
import dev.skep.metastore.MetastoreSettings;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.DropPartitionsRequest;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.RequestPartsSpec;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes a metastore's objects. It never asks the metastore to move or delete a file.
 * Safe for many threads. Failures throw {@link UncheckedIOException}.
 */
public final class MetastoreClient implements AutoCloseable {
  /** Hive 4 stores a plain managed table as an external one with this parameter. */
  public static final String TRANSLATED = "TRANSLATED_TO_EXTERNAL";

  /** The most objects in one call, as in Hive. */
  static final int BATCH = 300;

  /** Without this, the metastore refuses even to show an insert-only table. */
  private static final ClientCapabilities CAPABILITIES =
      new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));

  /** Skep gives the statistics itself, so the metastore need not list the files. */
  private static final EnvironmentContext KEEP_STATISTICS =
      new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));

  private final MetastoreConnections connections;
  private volatile @Nullable String root;

  public MetastoreClient(MetastoreSettings settings) {
    this.connections = new MetastoreConnections(settings);
  }

  public String user() {
    return connections.user();
  }

  /** The folder under which the metastore puts databases and tables that name none. */
  public String root() {
    if (root == null) {
      String usual =
          get(ObjectName.of(Entry.Key.ofDatabase(TableName.DEFAULT_DATABASE)))
              .orElseThrow()
              .database()
              .getLocationUri();
      root = MetastoreObject.normal(usual);
    }
    return root;
  }

  public PartitionQueries partitions() {
    return new PartitionQueries(connections);
  }

  public TableExtras extras() {
    return new TableExtras(connections);
  }

  public Optional<MetastoreObject> get(ObjectName name) {
    return Optional.ofNullable(get(List.of(name)).get(name));
  }

  /** Those that exist. */
  public Map<ObjectName, MetastoreObject> get(Collection<ObjectName> names) {
    Map<ObjectName, MetastoreObject> found = new HashMap<>();
    Map<TableName, List<String>> partitions = new LinkedHashMap<>();
    for (ObjectName name : new LinkedHashSet<>(names)) {
      if (name.isPartition()) {
        partitions.computeIfAbsent(name.table(), table -> new ArrayList<>()).add(name.partition());
      } else {
        connections
            .read("the " + name, client -> entry(client, name.key()))
            .ifPresent(value -> found.put(name, new MetastoreObject(name, value)));
      }
    }
    partitions.forEach(
        (table, wanted) ->
            partitions().named(table, wanted).forEach(each -> found.put(each.name(), each)));
    return found;
  }

  private static Optional<TBase<?, ?>> entry(Client client, Entry.Key key) throws TException {
    try {
      return Optional.of(
          switch (key.kind()) {
            case DATABASE -> client.getDatabase(key.name());
            case FUNCTION -> client.getFunction(key.database(), key.name());
            case TABLE ->
                client
                    .getTableReq(
                        new GetTableRequest(key.database(), key.name())
                            .setCapabilities(CAPABILITIES))
                    .getTable();
          });
    } catch (NoSuchObjectException e) {
      return Optional.empty();
    } catch (MetaException e) {
      // Hive 2 wraps the answer for a missing function.
      if (String.valueOf(e.getMessage()).startsWith("NoSuchObjectException")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The names of the databases, or of the tables or functions in one. */
  public List<String> names(Entry.Kind kind, String database) {
    return connections.read(
        kind == Entry.Kind.DATABASE ? "its databases" : "the database " + database,
        client ->
            switch (kind) {
              case DATABASE -> client.getAllDatabases();
              case FUNCTION -> client.getFunctions(database, "*");
              case TABLE -> client.getAllTables(database);
            });
  }

  /** Those that exist. */
  public List<MetastoreObject> tables(String database, List<String> names) {
    List<MetastoreObject> tables = new ArrayList<>();
    for (List<String> batch : batches(names)) {
      var request = new GetTablesRequest(database).setTblNames(batch).setCapabilities(CAPABILITIES);
      connections
          .read("the database " + database, client -> client.getTableObjectsByNameReq(request))
          .getTables()
          .forEach(table -> tables.add(MetastoreObject.of(table)));
    }
    return tables;
  }

  /** Takes one object, or any number of partitions of one table. So do the other changes. */
  public void create(List<MetastoreObject> objects) {
    MetastoreObject first = objects.get(0);
    for (List<MetastoreObject> batch : batches(objects)) {
      connections.write(
          "create the " + batch.get(0).name(),
          client -> {
            if (first.name().isPartition()) {
              return client.addPartitions(batch.stream().map(MetastoreObject::partition).toList());
            }
            switch (first.name().key().kind()) {
              case DATABASE -> client.createDatabase(first.database());
              case FUNCTION -> client.createFunction(first.function());
              case TABLE ->
                  client.createTableWithEnvironmentContext(first.table(), KEEP_STATISTICS);
            }
            return null;
          });
    }
  }

  /** {@code name} is the present name of the first object. Only a table can get another. */
  public void alter(ObjectName name, List<MetastoreObject> objects) {
    MetastoreObject first = objects.get(0);
    Entry.Key key = name.key();
    for (List<MetastoreObject> batch : batches(objects)) {
      connections.write(
          "change the " + name,
          client -> {
            if (name.isPartition()) {
              var partitions = batch.stream().map(MetastoreObject::partition).toList();
              client.alterPartitionsWithEnvironmentContext(
                  key.database(), key.name(), partitions, KEEP_STATISTICS);
              return null;
            }
            switch (key.kind()) {
              case DATABASE -> client.alterDatabase(key.name(), first.database());
              case FUNCTION -> client.alterFunction(key.database(), key.name(), first.function());
              case TABLE -> alterTable(client, name, first);
            }
            return null;
          });
    }
  }

  private static void alterTable(Client client, ObjectName name, MetastoreObject table)
      throws TException {
    // Skep has checked the change by the session's setting. The metastore's own check would also
    // refuse to undo it.
    try {
      client.setMetaConf("hive.metastore.disallow.incompatible.col.type.changes", "false");
    } catch (MetaException ignored) {
      // Release 2 does not let a client choose.
    }
    Entry.Key key = name.key();
    if (!name.equals(table.name()) && table.parameters().containsKey(TRANSLATED)) {
      // With this parameter, Hive 4 would move the folder too.
      MetastoreObject plain = table.copy();
      plain.parameters().remove(TRANSLATED);
      client.alterTableWithEnvironmentContext(
          key.database(), key.name(), plain.table(), KEEP_STATISTICS);
      key = table.name().key();
    }
    client.alterTableWithEnvironmentContext(
        key.database(), key.name(), table.table(), KEEP_STATISTICS);
  }

  public void drop(List<ObjectName> names) {
    Entry.Key key = names.get(0).key();
    for (List<ObjectName> batch : batches(names)) {
      connections.write(
          "drop the " + batch.get(0),
          client -> {
            if (batch.get(0).isPartition()) {
              var parts =
                  RequestPartsSpec.names(batch.stream().map(ObjectName::partition).toList());
              return client.dropPartitionsReq(
                  new DropPartitionsRequest(key.database(), key.name(), parts)
                      .setDeleteData(false)
                      .setIfExists(true)
                      .setNeedResult(false));
            }
            switch (key.kind()) {
              case DATABASE ->
                  client.dropDatabase(key.name(), /* deleteData= */ false, /* cascade= */ false);
              case FUNCTION -> client.dropFunction(key.database(), key.name());
              case TABLE -> client.dropTable(key.database(), key.name(), /* deleteData= */ false);
            }
            return null;
          });
    }
  }

  /** Whether a change failed because another program had just created or dropped its object. */
  public static boolean isRace(RuntimeException failure) {
    Throwable answer = failure.getCause() == null ? null : failure.getCause().getCause();
    return answer instanceof AlreadyExistsException || answer instanceof NoSuchObjectException;
  }

  static <T> List<List<T>> batches(List<T> all) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += BATCH) {
      batches.add(all.subList(from, Math.min(all.size(), from + BATCH)));
    }
    return batches;
  }

  @Override
  public void close() {
    connections.close();
  }
}

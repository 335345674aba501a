package dev.skep.embedded.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.metastore.MetastoreWarehouse;
import dev.skep.embedded.metastore.client.MetastoreClient;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.engine.EngineContext;
import dev.skep.engine.RemoteStorage;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.HadoopExtension;
import dev.skep.formats.io.LocalFileIo;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.kerberos.KerberosLogin;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.servers.HiveServer;
import dev.skep.servers.KerberosServer;
import dev.skep.servers.MetastoreServer;
import dev.skep.servers.S3Server;
import dev.skep.servers.StepRelay;
import dev.skep.store.Store;
import dev.skep.testkit.HdfsServer;
import dev.skep.testkit.S3Clients;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one real metastore of this JVM's tests, and another program's view of it. The property {@code
 * skep.metastore} chooses 2.3, 3.1, 4.0 or kerberos, and {@code skep.storage} disk, hdfs or s3.
 */
final class TestMetastore {
  static final String KIND = System.getProperty("skep.metastore", MetastoreServer.LATEST);
  private static final String STORAGE = System.getProperty("skep.storage", "disk");
  private static final AtomicInteger FOLDERS = new AtomicInteger();
  private static @Nullable TestMetastore shared;

  final MetastoreClient client;
  final Optional<KerberosServer> kerberos;
  private final MetastoreServer server;
  private final MetastoreSettings settings;
  private Map<String, String> hadoop = Map.of();
  private Optional<String> remoteRoot = Optional.empty();
  private int storagePort;

  private TestMetastore() throws IOException, InterruptedException {
    List<Path> jars = List.of();
    if (STORAGE.equals("hdfs")) {
      storagePort = new HdfsServer().port();
      hadoop = nameService(storagePort);
      remoteRoot = Optional.of("hdfs://lake");
    } else if (STORAGE.equals("s3")) {
      S3Server s3 = new S3Server();
      s3.newBucket("lake");
      storagePort = s3.port();
      hadoop = s3.settings();
      remoteRoot = Optional.of("s3a://lake");
      jars = S3Clients.forHive();
    }
    kerberos = KIND.equals("kerberos") ? Optional.of(new KerberosServer()) : Optional.empty();
    server =
        new MetastoreServer(
            kerberos.isPresent() ? MetastoreServer.LATEST : KIND, hadoop, jars, kerberos);
    Optional<KerberosLogin> login =
        kerberos.map(
            kdc ->
                new KerberosLogin(
                    new KerberosLogin.Credentials(
                        Optional.of(KerberosServer.USER),
                        Optional.of(kdc.userKeytab()),
                        Optional.empty(),
                        Optional.of(kdc.config())),
                    Clock.systemUTC()));
    settings =
        new MetastoreSettings(
            List.of(URI.create(server.url())), login, KerberosServer.SERVICE, Duration.ZERO, true);
    client = new MetastoreClient(settings);
  }

  /** A location then names no port, so each client can reach it by a way of its own. */
  private static Map<String, String> nameService(int port) {
    return Map.of(
        "dfs.nameservices", "lake",
        "dfs.ha.namenodes.lake", "only",
        "dfs.namenode.rpc-address.lake.only", "127.0.0.1:" + port,
        "dfs.client.failover.proxy.provider.lake",
            "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
  }

  /** The metastore, with only an empty default database. */
  static synchronized TestMetastore emptied() throws IOException, InterruptedException {
    assumeTrue(HiveServer.INSTALLATION.expected(), HiveServer.INSTALLATION.howToInstall());
    if (shared == null) {
      shared = new TestMetastore();
    }
    for (String database : shared.client.names(Entry.Kind.DATABASE, "")) {
      for (Entry.Kind kind : List.of(Entry.Kind.TABLE, Entry.Kind.FUNCTION)) {
        shared
            .client
            .names(kind, database)
            .forEach(
                name ->
                    shared.client.drop(
                        List.of(ObjectName.of(new Entry.Key(kind, database, name)))));
      }
      if (!database.equals(TableName.DEFAULT_DATABASE)) {
        shared.client.drop(List.of(ObjectName.of(Entry.Key.ofDatabase(database))));
      }
    }
    FOLDERS.incrementAndGet();
    return shared;
  }

  private Optional<String> remoteWarehouse() {
    return remoteRoot.map(root -> root + "/warehouse" + FOLDERS.get());
  }

  TestWarehouse open(Path project, Clock clock, Consumer<String> probe) {
    return open(project, clock, probe, settings, remoteWarehouse(), hadoop);
  }

  private static TestWarehouse open(
      Path project,
      Clock clock,
      Consumer<String> probe,
      MetastoreSettings settings,
      Optional<String> remoteWarehouse,
      Map<String, String> hadoop) {
    Store store = TestWarehouse.storeOf(project);
    EngineContext plain =
        new EngineContext(
            project, project.resolve("warehouse"), store, clock, TestWarehouse.WEEK, Map.of());
    RemoteStorage remote =
        new RemoteStorage(
            remoteWarehouse, () -> hadoop, plain.remote().cache(), plain.remote().cacheBytes());
    EngineContext context =
        new EngineContext(
            project,
            plain.warehouse(),
            store,
            clock,
            plain.retention(),
            Map.of(),
            plain.guard(),
            plain.secrets(),
            remote,
            Optional.of(settings));
    return new TestWarehouse(project, store, new MetastoreWarehouse(context, probe));
  }

  TestWarehouse open(Path project) {
    return open(project, Clock.systemUTC(), step -> {});
  }

  /** Relays to the metastore and to the storage, for another process. */
  final class Relayed implements AutoCloseable {
    final List<StepRelay> relays = new ArrayList<>();

    /** What that process gives to {@link #openRelayed}. */
    final List<String> arguments = new ArrayList<>();

    Relayed(Path project) throws IOException {
      relays.add(new StepRelay(server.port(), StepRelay.METASTORE_CHANGES));
      arguments.addAll(List.of(project.toString(), "thrift://127.0.0.1:" + relays.get(0).port()));
      if (remoteRoot.isPresent()) {
        StepRelay storage =
            new StepRelay(
                storagePort, STORAGE.equals("s3") ? StepRelay.S3_CHANGES : StepRelay.HDFS_CHANGES);
        relays.add(storage);
        arguments.add(remoteWarehouse().orElseThrow());
        hadoop.forEach(
            (key, value) ->
                arguments.addAll(
                    List.of(key, value.replace(":" + storagePort, ":" + storage.port()))));
      }
    }

    @Override
    public void close() throws IOException {
      for (StepRelay relay : relays) {
        relay.close();
      }
    }
  }

  /** {@code PROJECT METASTORE [WAREHOUSE [KEY VALUE]...]}. */
  static TestWarehouse openRelayed(String... arguments) {
    Map<String, String> hadoop = new TreeMap<>();
    for (int i = 3; i < arguments.length; i += 2) {
      hadoop.put(arguments[i], arguments[i + 1]);
    }
    return open(
        Path.of(arguments[0]),
        Clock.systemUTC(),
        step -> {},
        new MetastoreSettings(
            List.of(URI.create(arguments[1])), Optional.empty(), "", Duration.ZERO, true),
        Stream.of(arguments).skip(2).findFirst(),
        hadoop);
  }

  /** The text of a skep.yaml for this metastore. */
  String yaml() {
    StringBuilder text =
        new StringBuilder("warehouse: " + remoteWarehouse().orElse("warehouse") + "\n");
    text.append(
        "catalog: {type: hive, url: '"
            + server.url()
            + "', grace: 0"
            + (kerberos.isPresent() ? ", principal: " + KerberosServer.SERVICE : "")
            + "}\n");
    kerberos.ifPresent(
        kdc ->
            text.append(
                "kerberos: {cache: " + kdc.userCache() + ", config: " + kdc.config() + "}\n"));
    text.append(hadoop.isEmpty() ? "" : "set:\n");
    hadoop.forEach((key, value) -> text.append("  " + key + ": '" + value + "'\n"));
    return text.toString();
  }

  MetastoreObject object(String table, String partition) {
    return client
        .get(ObjectName.of(TableName.parse(table), PartitionSpec.ofPath(partition)))
        .orElseThrow();
  }

  /** Changes a table or partition as another program would. */
  void alter(String table, String partition, Consumer<MetastoreObject> change) {
    MetastoreObject object = object(table, partition);
    change.accept(object);
    client.alter(object.name(), List.of(object));
  }

  /**
   * What another engine reads through the metastore: the sorted rows of each partition of the
   * default database.
   */
  Map<String, List<String>> seenByOthers() {
    Map<String, List<String>> seen = new TreeMap<>();
    List<String> names = client.names(Entry.Kind.TABLE, TableName.DEFAULT_DATABASE);
    for (MetastoreObject table : client.tables(TableName.DEFAULT_DATABASE, names)) {
      TableName name = table.name().table();
      List<MetastoreObject> parts =
          table.partitionColumns().isEmpty()
              ? List.of(table)
              : client.partitions().named(name, client.partitions().names(name));
      parts.forEach(
          part -> seen.put(name.table() + "/" + part.name().partition(), rowsIn(part.location())));
    }
    return seen;
  }

  /** The lines of the visible files in and below a folder, sorted. */
  List<String> rowsIn(String folder) {
    Volume volume = new Volume(files(folder), () -> {});
    return volume.files(Locations.withoutFileScheme(folder)).stream()
        .flatMap(file -> volume.head(file.location(), 1000).lines())
        .sorted()
        .toList();
  }

  /** Writes a file as another program would. */
  void put(String file, String text) {
    try (OutputStream out = files(file).create(Locations.withoutFileScheme(file))) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  FileIo files(String location) {
    return Locations.isRemote(location) ? HadoopExtension.files(hadoop) : LocalFileIo.INSTANCE;
  }
}

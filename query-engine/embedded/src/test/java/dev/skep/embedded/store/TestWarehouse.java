package dev.skep.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.rehearsal.RehearsalWarehouse;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.FileNote;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.warehouse.Caller;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.engine.Author;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineContext;
import dev.skep.engine.History;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.store.Handle;
import dev.skep.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A warehouse whose files each hold one row of text, so that tests need no SQL. */
final class TestWarehouse implements AutoCloseable {
  static final Duration WEEK = Duration.ofDays(7);

  final Path project;
  final Store store;
  final Warehouse warehouse;
  final List<String> messages = new CopyOnWriteArrayList<>();

  TestWarehouse(Path project) {
    this(project, WEEK);
  }

  TestWarehouse(Path project, Duration retention) {
    this(project, storeOf(project), retention, Clock.systemUTC(), Disk.Probe.NONE);
  }

  TestWarehouse(Path project, Store store) {
    this(project, store, WEEK, Clock.systemUTC(), Disk.Probe.NONE);
  }

  TestWarehouse(Path project, Store store, Duration retention, Clock clock, Disk.Probe probe) {
    this.project = project;
    this.store = store;
    this.warehouse =
        new StoreWarehouse(
            new EngineContext(
                project, project.resolve("warehouse"), store, clock, retention, Map.of()),
            probe);
  }

  TestWarehouse(Path project, Store store, Warehouse warehouse) {
    this.project = project;
    this.store = store;
    this.warehouse = warehouse;
  }

  /** A rehearsal on top of another warehouse. */
  TestWarehouse(TestWarehouse real) {
    this.project = real.project;
    this.store = real.store;
    this.warehouse = new RehearsalWarehouse(real.warehouse);
  }

  static Store storeOf(Path project) {
    return Store.sqlite(project.resolve(".skep/store.db"));
  }

  static TableDefinition.Builder definition(String name, String... partitionColumns) {
    return TableDefinition.builder(TableName.parse(name))
        .columns(List.of(text("v")))
        .partitionColumns(Arrays.stream(partitionColumns).map(TestWarehouse::text).toList());
  }

  static TableDefinition.Builder external(String name, String... partitionColumns) {
    return definition(name, partitionColumns).external(true).location(Optional.of("lake/" + name));
  }

  static TableColumn text(String name) {
    return TableColumn.of(new Column(name, Primitive.STRING));
  }

  Work begin() {
    return new Work(Author.USER);
  }

  void commit(Consumer<Work> changes) {
    commit(Author.USER, changes);
  }

  void commitInRun(String run, Consumer<Work> changes) {
    commit(new Author(Optional.of(run), Optional.empty()), changes);
  }

  private void commit(Author author, Consumer<Work> changes) {
    try (Work work = new Work(author)) {
      changes.accept(work);
      assertThat(work.commit()).isInstanceOf(CommitOutcome.Committed.class);
    }
  }

  History.Restoration restore(History.Request request) {
    return warehouse.restore(request, (id, reversions) -> {}, messages::add);
  }

  History.Restoration restore(String table) {
    return restore(new History.LastWrite(TableName.parse(table)));
  }

  /** As {@code partition/row}, in order. */
  List<String> rows(String table) {
    try (Work work = begin()) {
      return work.rows(table);
    }
  }

  /** The rows that another program finds in a folder of the project, hidden files included. */
  List<String> rowsIn(String folder) {
    Path root = project.resolve(folder);
    return filesIn(folder).stream()
        .map(file -> row(root.relativize(file.getParent()).toString(), file))
        .sorted()
        .toList();
  }

  List<Path> filesIn(String folder) {
    if (!Files.exists(project.resolve(folder))) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(project.resolve(folder))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path put(String path, String row) {
    return write(project.resolve(path), row);
  }

  /** With no transaction open: every hidden file is one that the catalog has, and the reverse. */
  void assertNoLitter() {
    warehouse.tidy(messages::add);
    List<String> held =
        store.read(
            handle ->
                handle.list(
                    "SELECT held FROM catalog_file WHERE held <> ''", row -> row.getString(1)));
    assertThat(filesIn("warehouse/.skep/data"))
        .containsExactlyInAnyOrderElementsOf(
            held.stream().map(address -> project.resolve(address.replace(':', '/'))).toList());
    assertThat(filesIn("warehouse/.skep/work")).hasSizeLessThanOrEqualTo(2);
  }

  private static String row(String partition, Path file) {
    try {
      return (partition.isEmpty() ? "" : partition + "/") + Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path write(Path file, String row) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    warehouse.close();
    store.close();
  }

  /** One transaction. */
  final class Work implements Caller, AutoCloseable {
    final WarehouseTransaction transaction;
    final CatalogTransaction catalog;
    private final Author author;

    private Work(Author author) {
      this.author = author;
      this.transaction = warehouse.begin(this, warehouse.newTemporaryTables());
      this.catalog = transaction.catalog();
    }

    Work create(TableDefinition.Builder definition) {
      catalog.createTable(definition.build());
      return this;
    }

    Table table(String name) {
      return catalog.table(TableName.parse(name)).orElseThrow();
    }

    boolean has(String name) {
      return catalog.table(TableName.parse(name)).isPresent();
    }

    Partition partition(String table, String path) {
      return catalog.partition(table(table), PartitionSpec.ofPath(path)).orElseThrow();
    }

    Work append(String table, String path, String... rows) {
      return write(table, path, FileChange.append(stage(rows)));
    }

    Work replace(String table, String path, String... rows) {
      return write(table, path, FileChange.replace(stage(rows)));
    }

    /** Exchanges the files that hold some rows for files with other rows. */
    Work rewrite(String table, String path, List<String> removed, String... rows) {
      List<DataFile> files =
          files(table).get(PartitionSpec.ofPath(path)).stream()
              .filter(file -> removed.contains(row("", file.localFile())))
              .toList();
      return write(table, path, FileChange.rewrite(files, stage(rows)));
    }

    Work write(String table, String path, FileChange change) {
      catalog.write(table(table), Map.of(PartitionSpec.ofPath(path), change));
      return this;
    }

    Work drop(String table) {
      catalog.dropTable(table(table));
      return this;
    }

    Work drop(String table, String path) {
      catalog.dropPartitions(table(table), List.of(partition(table, path)));
      return this;
    }

    Work rename(String table, String to) {
      Table old = table(table);
      catalog.alterTable(old, old.definition().toBuilder().name(TableName.parse(to)).build());
      return this;
    }

    private List<StagedFile> stage(String... rows) {
      Path folder = transaction.scratch().newFolder();
      List<StagedFile> files = new ArrayList<>();
      for (String row : rows) {
        // A file is either written where it will be held, or linked there.
        Path place =
            warehouse instanceof StoreWarehouse && row.hashCode() % 2 == 0
                ? transaction.scratch().newDataPath("")
                : folder.resolve("file" + files.size());
        Path file = TestWarehouse.write(place, row);
        files.add(new StagedFile(file, "000000_0", OptionalLong.of(1), FileNote.INSERTED));
      }
      return files;
    }

    Map<PartitionSpec, List<DataFile>> files(String name) {
      Table table = table(name);
      return catalog.files(table, catalog.partitions(table, PartitionFilter.ALL));
    }

    List<String> rows(String name) {
      List<String> rows = new ArrayList<>();
      files(name)
          .forEach((spec, files) -> files.forEach(f -> rows.add(row(spec.path(), f.localFile()))));
      rows.sort(null);
      return rows;
    }

    CommitOutcome commit() {
      return transaction.commit(Optional.empty());
    }

    CommitOutcome commit(Consumer<Handle> hook) {
      return transaction.commit(Optional.of(hook));
    }

    @Override
    public Author author() {
      return author;
    }

    @Override
    public Position position() {
      return Position.startOf("test");
    }

    @Override
    public void message(String line) {
      messages.add(line);
    }

    @Override
    public void checkpoint() {}

    @Override
    public Map<String, String> hadoopSettings() {
      return Map.of();
    }

    @Override
    public void close() {
      transaction.close();
    }
  }
}

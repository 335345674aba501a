package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.staging.WorkArea;
import dev.skep.engine.EngineContext;
import dev.skep.engine.History;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.HadoopExtension;
import dev.skep.formats.remote.RangeCache;
import dev.skep.hiveql.TableName;
import dev.skep.place.Place;
import dev.skep.place.Targets;
import dev.skep.store.PrivateFiles;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A catalog and the folder of its files. It is safe for many threads, and touches neither until it
 * must. A subclass provides the catalog and the table format.
 */
public abstract class Warehouse implements AutoCloseable {
  private final EngineContext context;
  private final Disk disk;
  private final Path project;
  private final Path folder;
  private final WorkArea work;
  private final Map<Map<String, String>, FileIo> remotes = new ConcurrentHashMap<>();
  private @Nullable RangeCache cache;

  /** {@code workFolder} takes the scratch files. A relative one starts from the warehouse. */
  protected Warehouse(EngineContext context, Disk.Probe probe, Path workFolder) {
    this.context = context;
    this.disk = new Disk(probe);
    this.project = context.project().toAbsolutePath().normalize();
    this.folder = project.resolve(context.warehouse()).normalize();
    this.work = new WorkArea(folder.resolve(workFolder), disk);
  }

  /** Starts to open the catalog in the background, because a statement will soon need it. */
  public abstract void warmUp();

  /** The committed definitions. Reading them locks nothing and changes no file of the warehouse. */
  public abstract CatalogReader definitions();

  public abstract History.Restoration restore(
      History.Request request, History.RestoreHook hook, Consumer<String> messages);

  /** Recovers from crashed processes, and deletes the versions that have expired. */
  public abstract void tidy(Consumer<String> messages);

  protected abstract TransactionBackend open(TransactionScope scope);

  public WarehouseTransaction begin(Caller caller, TemporaryTables temporaryTables) {
    TransactionScope scope = newScope(caller, temporaryTables);
    return new WarehouseTransaction(scope, open(scope));
  }

  protected TransactionScope newScope(Caller caller, TemporaryTables temporaryTables) {
    return newScope(caller, temporaryTables, work);
  }

  private TransactionScope newScope(Caller caller, TemporaryTables temporaryTables, WorkArea area) {
    LocationResolver locations = locations(caller::hadoopSettings, caller::checkpoint);
    Staging staging = new Staging(UniqueIds.next(), area, locations);
    return new TransactionScope(
        caller, locations, staging, temporaryTables.copy(), context.clock());
  }

  /** For a warehouse that builds its transactions on this one's. */
  public TransactionScope scopeFor(Caller caller, TemporaryTables temporaryTables) {
    return newScope(caller, temporaryTables);
  }

  /** See {@link #scopeFor}. */
  public TransactionBackend backendFor(TransactionScope scope) {
    return open(scope);
  }

  /** Opens a transaction that will only read, and keeps its scratch files in another work area. */
  public TransactionBackend openToRead(Caller caller, WorkArea scratch) {
    return open(newScope(caller, newTemporaryTables(), scratch));
  }

  /** Present if this lies over another warehouse. */
  public Optional<Isolation> isolation() {
    return Optional.empty();
  }

  public EngineContext context() {
    return context;
  }

  public Path project() {
    return project;
  }

  public Path folder() {
    return folder;
  }

  /** Returns an unused path in the work area. It is deleted when this closes, or after a crash. */
  public Path newWorkPath() {
    return work.folder().resolve(UniqueIds.next());
  }

  /** For one session. */
  public TemporaryTables newTemporaryTables() {
    return new TemporaryTables(this::newWorkPath, disk);
  }

  protected LocationResolver locations(
      Supplier<Map<String, String>> hadoopSettings, Runnable checkpoint) {
    Supplier<Volume> remote =
        () ->
            new Volume(
                remotes.computeIfAbsent(orConfigured(hadoopSettings.get()), HadoopExtension::files),
                checkpoint);
    return new LocationResolver(
        project, folder, disk, context.guard(), remote, tablesRoot(), this::cache);
  }

  /**
   * The URI under which new tables go, unless they are the store's managed tables in {@link
   * #folder}.
   */
  protected Optional<String> tablesRoot() {
    return context.remote().warehouse();
  }

  /** A session's settings include those of the settings file. Other work has none of its own. */
  private Map<String, String> orConfigured(Map<String, String> own) {
    return own.isEmpty() ? context.remote().hadoop().get() : own;
  }

  private synchronized RangeCache cache() {
    if (cache == null) {
      PrivateFiles.createFolder(context.remote().cache());
      cache = new RangeCache(context.remote().cache(), context.remote().cacheBytes());
    }
    return cache;
  }

  public WorkArea work() {
    return work;
  }

  @Override
  public void close() {
    work.close();
  }

  /** The tables whose LOCATION overlaps any of some others. It looks at every table. */
  public List<TableName> tablesAt(Collection<String> locations) {
    List<Place> places = locations.stream().map(each -> Targets.location(project(), each)).toList();
    CatalogReader catalog = definitions();
    return catalog.databaseNames().stream()
        .flatMap(database -> catalog.tables(database).stream())
        .filter(table -> table.definition().view().isEmpty())
        .filter(table -> table.folder().kind() == Folder.Kind.LOCATION)
        .filter(
            table ->
                places.stream()
                    .anyMatch(Targets.location(project(), table.folder().path())::overlaps))
        .map(Table::name)
        .toList();
  }

  /** Holds off this project's commits for an action, where another engine shares the catalog. */
  public void betweenCommits(Runnable action) {
    action.run();
  }
}

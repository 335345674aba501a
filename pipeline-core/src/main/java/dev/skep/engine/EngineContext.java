package dev.skep.engine;

import dev.skep.guard.OutsideInputs;
import dev.skep.guard.ProtectedPaths;
import dev.skep.guard.WriteGuard;
import dev.skep.metastore.MetastoreSettings;
import dev.skep.placeholder.Secrets;
import dev.skep.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * What an engine is given when it opens.
 *
 * @param project the folder that relative paths start from
 * @param warehouse a local folder. For a remote warehouse it holds only locks and working files
 * @param retention how long replaced and dropped data stays restorable
 * @param metastore present if that, and not the store, is the embedded engine's catalog
 * @param options the engine's own keys in the settings, and {@code hive_version} if it is set
 */
public record EngineContext(
    Path project,
    Path warehouse,
    Store store,
    Clock clock,
    Duration retention,
    Map<String, String> options,
    WriteGuard guard,
    Secrets secrets,
    RemoteStorage remote,
    Optional<MetastoreSettings> metastore) {

  /** For a warehouse that no settings describe, such as a scratch one. */
  public EngineContext(
      Path project,
      Path warehouse,
      Store store,
      Clock clock,
      Duration retention,
      Map<String, String> options) {
    this(
        project,
        warehouse,
        store,
        clock,
        retention,
        options,
        guard(project, warehouse, store),
        new Secrets(Map.of(), project),
        RemoteStorage.beside(project.resolve(warehouse)),
        Optional.empty());
  }

  /** For a local warehouse with its catalog in the store, which may change nothing outside them. */
  public EngineContext keepingTo(Path ownWarehouse, Store ownStore) {
    ProtectedPaths paths = new ProtectedPaths(project, project.resolve(ownWarehouse));
    WriteGuard refusing =
        new WriteGuard(project, paths, () -> ownStore, place -> true, new OutsideInputs() {});
    RemoteStorage reading =
        new RemoteStorage(Optional.empty(), remote.hadoop(), remote.cache(), remote.cacheBytes());
    return new EngineContext(
        project,
        ownWarehouse,
        ownStore,
        clock,
        retention,
        options,
        refusing,
        secrets,
        reading,
        Optional.empty());
  }

  private static WriteGuard guard(Path project, Path warehouse, Store store) {
    ProtectedPaths paths = new ProtectedPaths(project, project.resolve(warehouse));
    return new WriteGuard(project, paths, () -> store, place -> false, new OutsideInputs() {});
  }
}

package dev.skep.embedded;

import dev.skep.embedded.metastore.MetastoreWarehouse;
import dev.skep.embedded.overlay.OverlayWarehouse;
import dev.skep.embedded.session.HiveVersion;
import dev.skep.embedded.store.StoreWarehouse;
import dev.skep.embedded.store.rows.StoredLocations;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.engine.EngineContext;
import dev.skep.engine.EngineProvider;
import dev.skep.engine.QueryEngine;
import dev.skep.store.Store;
import java.util.List;

/** The engine that runs HiveQL on DuckDB, inside this process. */
public final class EmbeddedEngineProvider implements EngineProvider {
  @Override
  public String type() {
    return "embedded";
  }

  @Override
  public QueryEngine open(EngineContext context) {
    String version = context.options().get("hive_version");
    return new EmbeddedEngine(
        context.metastore().isPresent()
            ? MetastoreWarehouse.open(context)
            : new StoreWarehouse(context),
        version == null ? HiveVersion.LATEST : HiveVersion.parse(version),
        EngineMode.LIVE);
  }

  @Override
  public List<String> locations(Store store) {
    return store.read(StoredLocations::in);
  }

  /** Whatever the base's catalog is, an overlay keeps its own in the store. */
  static OverlayWarehouse overlay(EngineContext context, Warehouse base, Isolation isolation) {
    return new OverlayWarehouse(context, StoreWarehouse::overBase, base, isolation);
  }
}

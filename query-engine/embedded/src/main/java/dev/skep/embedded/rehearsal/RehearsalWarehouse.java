package dev.skep.embedded.rehearsal;

import dev.skep.embedded.catalog.Catalog;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.warehouse.LocationRules;
import dev.skep.embedded.warehouse.PartitionEdits;
import dev.skep.embedded.warehouse.RowComparison;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.engine.History;
import dev.skep.engine.Rollback;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Sees another warehouse's definitions, and keeps its own changes to them in memory. Its tables
 * have no files, and its scratch files go to the system's temporary folder.
 */
public final class RehearsalWarehouse extends Warehouse {

  private final Warehouse real;
  private final CatalogChanges committed = RehearsalCatalog.newMemory();

  public RehearsalWarehouse(Warehouse real) {
    super(
        real.context(),
        Disk.Probe.NONE,
        Path.of(System.getProperty("java.io.tmpdir"), "skep-rehearsal-" + UniqueIds.next())
            .toAbsolutePath());
    this.real = real;
  }

  @Override
  public void warmUp() {
    real.warmUp();
  }

  @Override
  public CatalogReader definitions() {
    return new LayeredCatalog(real.definitions(), committed);
  }

  @Override
  protected TransactionBackend open(TransactionScope scope) {
    Catalog catalog = new RehearsalCatalog(real.definitions(), committed);
    LayeredCatalog stored = new LayeredCatalog(catalog.definitions(), new CatalogChanges());
    LocationRules rules = new LocationRules(stored, scope.locations());
    BiFunction<PartitionEdits, RowComparison, Rollback> rollback =
        (edits, sameRows) -> {
          throw noHistory();
        };
    Runnable release = () -> scope.staging().clear(Set.of());
    EmptyTableFormat noFiles = new EmptyTableFormat(real.isolation().isEmpty());
    return new TransactionBackend(catalog, stored, rules, noFiles, noFiles, rollback, release);
  }

  @Override
  public History.Restoration restore(
      History.Request request, History.RestoreHook hook, Consumer<String> messages) {
    throw noHistory();
  }

  @Override
  public void tidy(Consumer<String> messages) {}

  @Override
  public void close() {
    super.close();
    new Disk(Disk.Probe.NONE).deleteTree(work().root());
  }

  private static UnsupportedOperationException noHistory() {
    return new UnsupportedOperationException("A rehearsal keeps no old versions");
  }
}

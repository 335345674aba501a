package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.LayeredCatalog;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.KeptVersions;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.embedded.warehouse.WarehouseTransaction;
import dev.skep.engine.Rollback;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One transaction's view of an overlay and of its base. */
public final class OverlayBackend implements AutoCloseable {
  private final TransactionScope scope;
  private final TransactionBackend own;
  private final TransactionBackend base;
  private final OverlayReader committed;
  private final LayeredCatalog stored;
  private final OverlayFiles files;

  OverlayBackend(
      TransactionScope scope,
      TransactionBackend own,
      TransactionBackend base,
      Path baseFolder,
      Isolation isolation) {
    this.scope = scope;
    this.own = own;
    this.base = base;
    this.committed =
        new OverlayReader(own.catalog().definitions(), base.catalog().definitions(), baseFolder);
    this.stored = new LayeredCatalog(committed, own.stored().changes());
    this.files = new OverlayFiles(scope, own, base, committed, isolation);
  }

  TransactionBackend parts() {
    return new TransactionBackend(
        new OverlayCatalog(own.catalog(), committed, files),
        stored,
        own.rules(),
        files,
        files,
        (edits, sameRows) ->
            new OverlayRollback(this, own.rollback().apply(edits, sameRows), edits),
        this::close);
  }

  TransactionScope scope() {
    return scope;
  }

  OverlayReader committed() {
    return committed;
  }

  OverlayFiles files() {
    return files;
  }

  /** The tables as the overlay shows them. */
  public LayeredCatalog stored() {
    return stored;
  }

  /** The base, which must only be read. */
  public TransactionBackend base() {
    return base;
  }

  public Map<PartitionSpec, List<DataFile>> scan(Table table, List<Partition> partitions) {
    return files.files(table, partitions);
  }

  /** The tables that the overlay has written, defined or dropped. */
  public List<TableName> changedTables() {
    CatalogReader mine = committed.own();
    return mine.databaseNames().stream()
        .flatMap(database -> mine.tables(database).stream())
        .map(Table::name)
        .toList();
  }

  /**
   * The partitions of a table that may differ from those of the base's table of its name. Empty if
   * all may.
   */
  public Optional<List<PartitionSpec>> changedPartitions(Table table) {
    return committed
        .inheritsFrom(table)
        .filter(theirs -> theirs.name().equals(table.name()))
        .map(
            theirs ->
                committed.own().partitions(table, PartitionFilter.ALL).values().stream()
                    .filter(partition -> !Markers.isInherited(partition))
                    .map(Partition::spec)
                    .toList());
  }

  /** The files of a partition of the base at a version, if that is the present one or is kept. */
  public Optional<List<DataFile>> baseFilesAt(Table table, PartitionSpec spec, String version) {
    List<Partition> present = base.stored().partition(table, spec).stream().toList();
    if (present.isEmpty()) {
      return Optional.empty();
    } else if (base.format().summarize(table, present).get(0).version().equals(version)) {
      return Optional.ofNullable(base.format().scan(table, present).get(spec));
    }
    Rollback history =
        new WarehouseTransaction(scope, base)
            .rollback((unusedTable, partition, some, others) -> false);
    return history instanceof KeptVersions kept
        ? kept.filesAt(table.name(), spec, version)
        : Optional.empty();
  }

  @Override
  public void close() {
    try (own;
        base) {
      // Closes both, even if one fails.
    }
  }
}

package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.Catalog;
import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.CatalogChanges.PartitionUpdate;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.engine.Activity;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.engine.Rollback;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.store.Handle;
import dev.skep.store.StoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** One transaction on a warehouse, from its first read to its commit and the cleanup after it. */
public final class WarehouseTransaction implements AutoCloseable {
  private final TransactionScope scope;
  private final TransactionBackend backend;
  private final TableFormat format;
  private final CatalogView view;
  private final CatalogChanges changes;
  private final PartitionEdits partitionEdits;
  private final CatalogTransaction catalog;

  public WarehouseTransaction(TransactionScope scope, TransactionBackend backend) {
    this.scope = scope;
    this.backend = backend;
    this.format = backend.format();
    this.view = new CatalogView(backend.stored(), scope.temporary().tables());
    this.changes = backend.stored().changes();
    this.partitionEdits = new PartitionEdits(scope, view, backend);
    this.catalog = new CatalogTransaction(scope, view, backend, partitionEdits);
  }

  public CatalogTransaction catalog() {
    return catalog;
  }

  public ScratchFiles scratch() {
    return scope.staging();
  }

  /** A version also changes with the files that other programs put in the partition's folder. */
  public List<PartitionVersion> versions(Table table, List<Partition> partitions) {
    Iterator<TableFormat.Summary> summaries = format.summarize(table, partitions).iterator();
    return partitions.stream()
        .map(each -> new PartitionVersion(each.spec(), summaries.next().version(), each.author()))
        .toList();
  }

  /** The version of a stored table's partition, or {@link PartitionChange#ABSENT}. */
  public String version(TableName name, PartitionSpec spec) {
    Optional<Table> table = view.stored().table(name).filter(its -> its.isPartitionedBy(spec));
    return table
        .flatMap(its -> view.stored().partition(its, spec))
        .map(found -> versions(table.orElseThrow(), List.of(found)).get(0).version())
        .orElse(PartitionChange.ABSENT);
  }

  /** The sizes of the files of those partitions that exist. It opens none of the files. */
  public Map<PartitionSpec, List<Long>> fileSizes(Table table, List<PartitionSpec> specs) {
    List<Partition> partitions = catalog.partitionsAmong(table, specs);
    Iterator<TableFormat.Summary> summaries = format.summarize(table, partitions).iterator();
    Map<PartitionSpec, List<Long>> sizes = new HashMap<>();
    partitions.forEach(partition -> sizes.put(partition.spec(), summaries.next().fileSizes()));
    return sizes;
  }

  public LocatedTables locatedTables() {
    return new LocatedTables(view, backend.folders(), scope.locations());
  }

  public Rollback rollback(RowComparison sameRows) {
    return backend.rollback().apply(partitionEdits, sameRows);
  }

  /** A number that grows with every change. */
  public long edits() {
    return partitionEdits.count() + changes.entries().size();
  }

  /** The version of each partition that this transaction writes. */
  public String ownVersion() {
    return scope.staging().id();
  }

  /** Whether this transaction has written the partition. */
  public boolean isOwn(Partition partition) {
    return partition.version().equals(scope.staging().id());
  }

  /** The partitions written or dropped so far. A dropped one has the empty version. */
  public List<Activity.Write> writes() {
    List<Activity.Write> writes = new ArrayList<>();
    for (var change : changes.partitions().entrySet()) {
      PartitionUpdate update = change.getValue();
      if (update.partition().map(this::isOwn).orElse(true)) {
        format.written(change.getKey()).ifPresent(written -> writes.add(write(update, written)));
      }
    }
    return writes;
  }

  private static Activity.Write write(PartitionUpdate update, TableFormat.Written written) {
    return new Activity.Write(
        update.table(),
        update.spec(),
        update.partition().map(Partition::version).orElse(""),
        StoredFile.rowsOf(written.files()),
        written.files().stream().mapToLong(StoredFile::bytes).sum(),
        written.files().size(),
        written.replacedRows());
  }

  /** The worst skew among one partition's new files, each of which a reducer wrote. */
  public OptionalLong reducerSkewPercent() {
    return changes.partitions().keySet().stream()
        .flatMap(key -> format.written(key).stream())
        .map(TableFormat.Written::files)
        .filter(files -> files.size() > 1)
        .flatMapToLong(files -> Activity.skewPercent(sizes(files)).stream())
        .max();
  }

  /** In rows if all files have been counted, and otherwise in bytes. */
  private static LongStream sizes(List<StoredFile> files) {
    boolean counted = StoredFile.rowsOf(files).isPresent();
    return files.stream().mapToLong(file -> counted ? file.rows().orElseThrow() : file.bytes());
  }

  /** What {@link #commit} promises. */
  public Catalog.Guarantee guarantee() {
    return backend.catalog().guarantee();
  }

  /** As {@link Catalog#commit}. */
  public CommitOutcome commit(Optional<Consumer<Handle>> hook) {
    CommitOutcome outcome = backend.catalog().commit(changes, hook);
    if (outcome instanceof CommitOutcome.Committed) {
      scope.temporary().commit();
      catalog.runAfterCommit();
    }
    return outcome;
  }

  /** Never throws, because recovery later deletes whatever cannot be deleted now. */
  @Override
  public void close() {
    try (backend) {
      scope.temporary().close();
    } catch (UncheckedIOException | StoreException e) {
      scope.caller().message(StorageFailures.warning("could not clear working files: ", e));
    }
  }
}

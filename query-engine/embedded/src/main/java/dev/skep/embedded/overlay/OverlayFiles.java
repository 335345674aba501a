package dev.skep.embedded.overlay;

import dev.skep.embedded.catalog.CatalogChanges;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionKey;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.tableformat.TableFolders;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.embedded.warehouse.TransactionBackend;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An overlay's files, for one transaction. It reads an inherited partition from the base, and
 * stages every change in the overlay's own warehouse.
 *
 * <p>A partition that keeps some of the base's rows, as after an append, takes the base's files as
 * hard links, or as copies where they cannot be linked. References would not do, because the base
 * deletes replaced files without asking who reads them.
 */
final class OverlayFiles implements TableFormat, TableFolders {
  private final TransactionScope scope;
  private final TransactionBackend own;
  private final TransactionBackend base;
  private final OverlayReader committed;
  private final Isolation isolation;

  /** The partitions that no longer have the base's files, and whether they have lost rows. */
  private final Map<PartitionKey, Boolean> detached = new HashMap<>();

  final BypassedFolders bypassed;

  /** The names of the staged files that hold earlier rows. */
  private final Set<String> taken = new HashSet<>();

  OverlayFiles(
      TransactionScope scope,
      TransactionBackend own,
      TransactionBackend base,
      OverlayReader committed,
      Isolation isolation) {
    this.scope = scope;
    this.own = own;
    this.base = base;
    this.committed = committed;
    this.isolation = isolation;
    this.bypassed = new BypassedFolders(committed.own());
  }

  boolean isDetached(PartitionKey key) {
    return detached.containsKey(key);
  }

  /** Present while a partition has the base's files. */
  Optional<OverlayReader.Source> source(PartitionKey key) {
    return detached.containsKey(key) ? Optional.empty() : committed.source(key);
  }

  Optional<OverlayReader.Source> source(Table table, Partition partition) {
    return source(PartitionKey.of(table, partition.spec()));
  }

  @Override
  public Map<PartitionSpec, List<DataFile>> scan(Table table, List<Partition> partitions) {
    Map<PartitionSpec, List<DataFile>> files = files(table, partitions);
    for (Partition partition : partitions) {
      if (isForeign(table, partition)) {
        isolation.scans(table, files.getOrDefault(partition.spec(), List.of()));
      }
    }
    return files;
  }

  private boolean isForeign(Table table, Partition partition) {
    return partition.folder().kind() == Folder.Kind.LOCATION
        || source(table, partition).isPresent();
  }

  /** As {@link #scan}, for the overlay's own use. */
  Map<PartitionSpec, List<DataFile>> files(Table table, List<Partition> partitions) {
    Map<PartitionSpec, List<DataFile>> found = new HashMap<>();
    divide(
        table,
        partitions.stream().filter(partition -> hasCurrentFiles(table, partition)).toList(),
        (format, its, some) -> {
          if (format == base.format()) {
            requireSameColumns(table, its);
          }
          found.putAll(format.scan(its, some));
        });
    Map<PartitionSpec, List<DataFile>> ordered = new LinkedHashMap<>();
    partitions.forEach(
        each -> ordered.put(each.spec(), found.getOrDefault(each.spec(), List.of())));
    return ordered;
  }

  /** False if a real run would have deleted the files. Reports those that it would have changed. */
  private boolean hasCurrentFiles(Table table, Partition partition) {
    if (partition.folder().kind() != Folder.Kind.LOCATION) {
      return true;
    }
    String location = scope.locations().locate(partition.folder());
    // A restore makes the partition that wrote there inherit the base's files again.
    Optional<BypassedFolders.Bypass> bypass =
        bypassed
            .at(location)
            .filter(
                its ->
                    source(table, partition).isEmpty()
                        || !its.isBy(PartitionKey.of(table, partition.spec())));
    if (bypass.filter(BypassedFolders.Bypass::emptied).isPresent()) {
      return false;
    } else if (bypass.isPresent() || !bypassed.under(location).isEmpty()) {
      isolation.readsBypassed(table, location, scope.caller().position());
    }
    return true;
  }

  /** Files name their columns by id, and a table that is created again numbers them anew. */
  private void requireSameColumns(Table table, Table theirs) {
    if (committed.origin(table).orElseThrow().id() == theirs.id()) {
      return;
    }
    FileLayout layout = theirs.definition().layout();
    for (TableColumn column : table.definition().columns()) {
      if (layout.find(column).filter(its -> its.name().equals(column.name())).isEmpty()) {
        throw scope.error(
            HiveQlException.Code.INVALID,
            "The base has created %s again with other columns, since this environment wrote it. Drop the table here and create it, or delete this environment's warehouse and store."
                .formatted(theirs.name()));
      }
    }
  }

  @Override
  public List<Summary> summarize(Table table, List<Partition> partitions) {
    Map<PartitionSpec, Summary> found = new HashMap<>();
    divide(
        table,
        partitions,
        (format, its, some) -> {
          Iterator<Summary> summaries = format.summarize(its, some).iterator();
          some.forEach(partition -> found.put(partition.spec(), summaries.next()));
        });
    return partitions.stream().map(each -> Objects.requireNonNull(found.get(each.spec()))).toList();
  }

  private interface Question {
    void ask(TableFormat format, Table table, List<Partition> partitions);
  }

  /** Asks each side about the partitions whose files it has. */
  private void divide(Table table, List<Partition> partitions, Question question) {
    List<Partition> mine = new ArrayList<>();
    List<Partition> inherited = new ArrayList<>();
    Table theirs = null;
    for (Partition partition : partitions) {
      OverlayReader.Source source = source(table, partition).orElse(null);
      if (source == null) {
        mine.add(partition);
      } else {
        theirs = source.table();
        inherited.add(source.partition().under(partition.layout()));
      }
    }
    if (!mine.isEmpty()) {
      question.ask(own.format(), table, mine);
    }
    if (theirs != null) {
      question.ask(base.format(), theirs, inherited);
    }
  }

  @Override
  public Folder folderToWrite(Table table, Partition partition) {
    return partition.folder().kind() == Folder.Kind.LOCATION
        ? OverlayReader.ownFolder(table, partition.spec())
        : partition.folder();
  }

  @Override
  public void stage(Table table, List<PartitionWrite> writes) {
    enter(table);
    List<PartitionWrite> staged = new ArrayList<>();
    for (PartitionWrite write : writes) {
      Partition partition = write.partition();
      // A new partition under a LOCATION has whatever files are in its folder.
      Partition old =
          write.previous().orElse(partition.in(table.folder().child(partition.spec().path())));
      if (!isForeign(table, old)) {
        staged.add(write);
        continue;
      }
      FileChange change = write.files();
      Summary summary = summarize(table, List.of(old)).get(0);
      boolean keeps =
          !change.removesAll()
              && (!change.removed().isEmpty()
                  || write.previous().isEmpty()
                  || isolation.appendKeepsRows(table.name(), old.spec(), summary.version()));
      List<DataFile> kept =
          new ArrayList<>(
              keeps ? files(table, List.of(old)).getOrDefault(old.spec(), List.of()) : List.of());
      Set<String> removed =
          change.removed().stream().map(DataFile::location).collect(Collectors.toSet());
      boolean losesRows =
          kept.removeIf(file -> removed.contains(file.location())) || (!keeps && hasBytes(summary));
      detach(table, old, losesRows);
      if (hasBytes(own.format().summarize(table, List.of(partition)).get(0))) {
        // The overlay wrote these before the partition was pointed at another LOCATION.
        PartitionWrite clear =
            new PartitionWrite(Optional.of(partition), partition, FileChange.replace(List.of()));
        own.format().stage(table, List.of(clear));
      }
      take(table, partition, kept);
      staged.add(
          new PartitionWrite(
              Optional.of(partition),
              partition,
              new FileChange(change.added(), List.of(), change.removesAll())));
    }
    own.format().stage(table, staged);
  }

  static boolean hasBytes(Summary summary) {
    return summary.fileSizes().stream().anyMatch(size -> size > 0);
  }

  /** Gives a partition of the overlay files that it did not write. They keep their layouts. */
  void take(Table table, Partition partition, List<DataFile> files) {
    PartitionKey key = PartitionKey.of(table, partition.spec());
    Map<FileLayout, List<StagedFile>> byLayout = new LinkedHashMap<>();
    for (DataFile file : files) {
      if (file.acid().isPresent()) {
        throw scope.error(
            HiveQlException.Code.UNSUPPORTED,
            "%s is transactional, so its rows cannot be carried into a trial or a diff. Use INSERT OVERWRITE."
                .formatted(table.name()));
      }
      byLayout
          .computeIfAbsent(file.layout(), layout -> new ArrayList<>())
          .add(new StagedFile(file.localFile(), file.name(), file.rows(), file.note()));
    }
    Set<String> earlier = stagedNames(key);
    byLayout.forEach(
        (layout, alike) -> {
          TableDefinition then =
              table.definition().toBuilder()
                  .columns(layout.columns())
                  .format(layout.format())
                  .bucketing(layout.bucketing())
                  .build();
          own.format()
              .stage(
                  new Table(table.id(), then, table.folder(), table.created()),
                  List.of(
                      new PartitionWrite(
                          Optional.of(partition), partition, FileChange.append(alike))));
        });
    stagedNames(key).stream().filter(name -> !earlier.contains(name)).forEach(taken::add);
    // Two transactions that both take the files must conflict, or the rows would be there twice.
    own.stored().changes().put(table, partition, false);
  }

  private Set<String> stagedNames(PartitionKey key) {
    return own.format().written(key).stream()
        .flatMap(written -> written.files().stream())
        .map(StoredFile::name)
        .collect(Collectors.toSet());
  }

  /** From now on, the partition has only what the overlay gives it. */
  void detach(Table table, Partition old, boolean losesRows) {
    detach(table, old, losesRows, /* emptied= */ false);
  }

  private void detach(Table table, Partition old, boolean losesRows, boolean emptied) {
    enter(table);
    Folder real =
        source(table, old)
            .map(source -> source.partition().folder())
            .filter(theirs -> theirs.kind() == Folder.Kind.LOCATION)
            .orElse(old.folder());
    if (real.kind() == Folder.Kind.LOCATION) {
      String location = scope.locations().locate(real);
      isolation.bypasses(location, source(table, old).isPresent());
      bypassed.add(location, PartitionKey.of(table, old.spec()), emptied);
    }
    detached.merge(PartitionKey.of(table, old.spec()), losesRows, Boolean::logicalOr);
  }

  /** Puts a table of the base in the overlay's catalog, which can then hold its partitions. */
  private void enter(Table table) {
    CatalogChanges changes = own.stored().changes();
    if (!table.definition().temporary()
        && !changes.entries().containsKey(table.key())
        && committed.own().table(table.name()).isEmpty()) {
      changes.put(table);
    }
  }

  @Override
  public Optional<Written> written(PartitionKey partition) {
    return own.format()
        .written(partition)
        .map(
            written ->
                new Written(
                    written.files().stream().filter(file -> !taken.contains(file.name())).toList(),
                    written.replacedRows() || detached.getOrDefault(partition, false)));
  }

  @Override
  public void create(Table table, Folder folder) {
    enter(table);
    own.folders().create(table, folder);
  }

  @Override
  public void prune(Table table, Folder folder) {
    own.folders().prune(table, folder);
  }

  @Override
  public void pruneDatabase(Folder folder) {
    own.folders().pruneDatabase(folder);
  }

  @Override
  public void drop(Table table, List<Partition> partitions, boolean ownsFiles) {
    enter(table);
    List<Partition> mine = new ArrayList<>();
    for (Partition partition : partitions) {
      if (!isForeign(table, partition)) {
        mine.add(partition);
      } else if (ownsFiles) {
        detach(table, partition, true, /* emptied= */ true);
      } else {
        detached.put(PartitionKey.of(table, partition.spec()), true);
      }
    }
    if (ownsFiles) {
      bypassed.empty(mine.stream().map(each -> PartitionKey.of(table, each.spec())).toList());
    }
    own.folders().drop(table, mine, ownsFiles);
  }

  @Override
  public void move(Table from, Table to, Map<Partition, Partition> moves) {
    enter(from);
    enter(to);
    Map<Partition, Partition> mine = new LinkedHashMap<>();
    moves.forEach(
        (old, moved) -> {
          if (!isForeign(from, old)) {
            mine.put(old, moved);
          } else if (!PartitionKey.of(from, old.spec()).equals(PartitionKey.of(to, moved.spec()))) {
            boolean staysPut = moved.folder().kind() == Folder.Kind.LOCATION;
            take(
                to,
                moved,
                staysPut
                    ? List.of()
                    : files(from, List.of(old)).getOrDefault(old.spec(), List.of()));
            detached.put(PartitionKey.of(from, old.spec()), false);
          }
        });
    own.folders().move(from, to, mine);
  }

  @Override
  public void relocate(Table table, Partition partition) {
    enter(table);
    detached.put(PartitionKey.of(table, partition.spec()), true);
    own.folders().relocate(table, partition);
  }

  @Override
  public List<PartitionSpec> partitionFolders(Table table) {
    Set<PartitionSpec> specs = new LinkedHashSet<>(own.folders().partitionFolders(table));
    String root = scope.locations().locate(table.folder());
    List<String> names = OverlayReader.partitionNames(table);
    for (BypassedFolders.Bypass bypass : bypassed.under(root)) {
      PartitionSpec spec = PartitionSpec.ofPath(bypass.location().substring(root.length()));
      if (bypass.emptied()) {
        specs.remove(spec);
      } else if (List.copyOf(spec.values().keySet()).equals(names)) {
        specs.add(spec);
      }
    }
    return List.copyOf(specs);
  }

  /** A managed folder of an inherited partition is never made, and MSCK must not drop that. */
  @Override
  public boolean exists(Folder folder) {
    return folder.kind() == Folder.Kind.MANAGED || own.folders().exists(folder);
  }

  @Override
  public boolean isEmptied(Folder folder) {
    return own.folders().isEmptied(folder);
  }
}

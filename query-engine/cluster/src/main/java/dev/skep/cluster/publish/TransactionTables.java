package dev.skep.cluster.publish;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.session.Flavor;
import dev.skep.engine.Activity;
import dev.skep.engine.Dependency;
import dev.skep.engine.PartitionChange;
import dev.skep.engine.PartitionVersion;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.pruning.PartitionCondition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The tables as one transaction sees them: the stored rows, overlaid with its staged writes. Also
 * records its reads and writes.
 */
public final class TransactionTables {
  private final Flavor flavor;
  private final Metastore metastore;
  private final PartitionLog log;
  private final StagedRenames renames;

  /** In the order of their last writes. */
  private final Map<TableName, StagedTable> staged = new LinkedHashMap<>();

  private final Map<TableName, StagedDefinition> definitions = new LinkedHashMap<>();
  private final Map<List<Object>, PartitionChange> publishedChanges = new LinkedHashMap<>();
  private final Map<Dependency, String> views = new HashMap<>();
  private final Set<Activity.Read> reads = new LinkedHashSet<>();
  private final Map<List<Object>, Activity.Write> published = new LinkedHashMap<>();

  public TransactionTables(Flavor flavor, Metastore metastore, PartitionLog log) {
    this.flavor = flavor;
    this.metastore = metastore;
    this.log = log;
    this.renames = new StagedRenames(metastore);
  }

  public Collection<StagedTable> staged() {
    return staged.values();
  }

  public boolean isStaged(TableName name) {
    return staged.containsKey(name) || definitions.containsKey(name) || renames.involves(name);
  }

  public boolean hasUnpublished() {
    return !staged.isEmpty() || !definitions.isEmpty() || !renames.isEmpty();
  }

  /** Whether publishing would drop or rename a stored table. */
  public boolean displacesTables() {
    return !renames.isEmpty()
        || definitions.values().stream().anyMatch(definition -> !definition.drop().isEmpty());
  }

  public StagedRenames renames() {
    return renames;
  }

  /** Stages a RENAME of the table that {@code from} stands for. */
  public void rename(TableName from, TableName to, StoredTable table) {
    renames.rename(from, to, table);
    // Fetched now, so that asking for the activity costs nothing.
    log.remember(to);
    partitions(table);
  }

  /** The partitions of each renamed table, by its new name, under which they are all new. */
  Map<TableName, List<PartitionSpec>> renamedPartitions() {
    Map<TableName, List<PartitionSpec>> renamed = new LinkedHashMap<>();
    metastore
        .aliases()
        .forEach(
            (name, table) ->
                table.ifPresent(
                    stored ->
                        renamed.put(
                            name,
                            partitions(stored).stream().map(PartitionVersion::spec).toList())));
    return renamed;
  }

  /** The tables that are to be dropped or made. */
  public Map<TableName, StagedDefinition> definitions() {
    return Collections.unmodifiableMap(definitions);
  }

  /** Stages a DROP or CREATE, which voids the table's earlier writes. */
  public void define(TableName name, StagedDefinition definition) {
    staged.remove(name);
    definitions.put(name, definition);
    metastore.assume(name, modelOf(name).flatMap(metastore::table).map(model -> model.named(name)));
  }

  public boolean isDropped(TableName name) {
    return renames.involves(name)
        ? metastore.table(name).isEmpty()
        : definitions.containsKey(name) && modelOf(name).isEmpty();
  }

  /** The scratch table that stands for a table that is yet to be made. */
  public Optional<TableName> modelOf(TableName name) {
    return Optional.ofNullable(definitions.get(name))
        .flatMap(StagedDefinition::creation)
        .map(StagedDefinition.Creation::model);
  }

  /**
   * Remembers the table's versions. A later change by another writer to a partition that this
   * transaction replaces is a conflict.
   */
  public void watch(StoredTable table) {
    log.remember(table.name());
  }

  /** Returns the table's staged writes, and marks it as the table written last. */
  public StagedTable stage(StoredTable table, Map<String, String> settings) {
    log.remember(table.name());
    StagedTable writes =
        Objects.requireNonNullElseGet(staged.remove(table.name()), () -> new StagedTable(table));
    writes.writtenWith(settings);
    staged.put(table.name(), writes);
    return writes;
  }

  private Map<PartitionSpec, StagedTable.Change> changes(StoredTable table) {
    StagedTable writes = staged.get(table.name());
    return writes == null ? Map.of() : writes.changes();
  }

  public List<PartitionVersion> partitions(StoredTable table) {
    // The versions are read first, so that they are never newer than the rows.
    log.remember(table.name());
    Map<PartitionSpec, PartitionVersion> all = new LinkedHashMap<>();
    metastore.partitions(table).forEach(spec -> all.put(spec, log.version(table.name(), spec)));
    changes(table)
        .forEach(
            (spec, change) ->
                all.compute(spec, (key, old) -> change.drops() ? null : log.own(spec)));
    return List.copyOf(all.values());
  }

  /**
   * Records a scan. Returns a query to stand in for the table, if the stored one will not do.
   *
   * @param reader gives the relation from which to read some stored partitions, if not the table
   *     itself
   */
  public Optional<String> read(
      StoredTable table,
      Optional<String> filter,
      Function<List<PartitionSpec>, Optional<String>> reader) {
    log.remember(table.name());
    Predicate<PartitionSpec> wanted = PartitionCondition.parse(filter).admits();
    Map<PartitionSpec, StagedTable.Change> changes = changes(table);
    List<PartitionSpec> hidden = new ArrayList<>();
    List<PartitionSpec> stored = new ArrayList<>();
    for (PartitionSpec spec : metastore.partitions(table).stream().filter(wanted).toList()) {
      StagedTable.Change change = changes.get(spec);
      (change != null && change.replaces() ? hidden : stored).add(spec);
    }
    reads.add(
        new Activity.Read(
            table.name(),
            filter,
            stored.stream()
                .filter(
                    spec ->
                        !definitions.containsKey(table.name()) && !renames.involves(table.name()))
                .map(spec -> log.version(table.name(), spec))
                .filter(version -> !log.isOwn(version))
                .toList()));
    StagedTable writes = staged.get(table.name());
    List<String> queries = new ArrayList<>();
    if (writes != null) {
      queries.addAll(
          writes.queries(
              changes.keySet().stream().filter(wanted).toList(), table.partitionColumns()));
    }
    boolean convertsDefault =
        flavor.readsDefaultPartitionAsNull()
            && stored.stream()
                .anyMatch(spec -> spec.values().containsValue(PartitionSpec.DEFAULT_VALUE));
    Optional<String> source =
        modelOf(table.name())
            .map(model -> "(SELECT * FROM " + model.sql() + " WHERE 1 = 0) unpublished")
            .or(() -> stored.isEmpty() ? Optional.empty() : reader.apply(stored));
    if (queries.isEmpty() && hidden.isEmpty() && !convertsDefault && source.isEmpty()) {
      return Optional.empty();
    }
    if (!stored.isEmpty() || queries.isEmpty()) {
      queries.add(storedRows(table, source.orElse(table.name().sql()), hidden, convertsDefault));
    }
    return Optional.of(String.join(" UNION ALL ", queries));
  }

  private static String storedRows(
      StoredTable table, String source, List<PartitionSpec> hidden, boolean convertsDefault) {
    StringJoiner columns = new StringJoiner(", ").add(StoredTable.list(table.data(), Field::sql));
    table
        .partitionColumns()
        .forEach(
            partitionColumn ->
                columns.add(convertsDefault ? partitionColumn.asRead() : partitionColumn.sql()));
    return "SELECT %s FROM %s WHERE NOT (%s)"
        .formatted(columns, source, StoredTable.among(table.partitionColumns(), hidden));
  }

  public void readView(TableName view) {
    metastore
        .viewFingerprint(view)
        .ifPresent(print -> views.putIfAbsent(Dependency.ofView(view), print));
  }

  public Map<Dependency, String> viewsRead() {
    return Map.copyOf(views);
  }

  public List<Activity.Read> reads() {
    return List.copyOf(reads);
  }

  /** The partitions of a table whose stored rows it has read. */
  Set<PartitionSpec> partitionsRead(TableName table) {
    return reads.stream()
        .filter(read -> read.table().equals(table))
        .flatMap(read -> read.matched().stream())
        .map(PartitionVersion::spec)
        .collect(Collectors.toSet());
  }

  /** Counts the rows that staged writes replace, so that asking for the activity costs nothing. */
  public Map<PartitionSpec, Long> countStored(StagedTable writes) {
    return metastore.rowCounts(writes.table(), writes.changes().keySet());
  }

  public List<Activity.Write> writes() {
    Map<List<Object>, Activity.Write> all = new LinkedHashMap<>(published);
    for (StagedTable writes : staged.values()) {
      Map<PartitionSpec, Long> before = metastore.knownCounts(writes.table().name());
      writes
          .changes()
          .forEach(
              (spec, change) -> {
                if (!change.drops() && !(change.rolledBack() && change.rows() == 0)) {
                  boolean replaced = change.replaces() && before.getOrDefault(spec, 0L) > 0;
                  note(all, writes.table().name(), spec, OptionalLong.of(change.rows()), replaced);
                }
              });
    }
    renamedPartitions()
        .forEach(
            (name, specs) ->
                specs.forEach(spec -> note(all, name, spec, OptionalLong.empty(), false)));
    return List.copyOf(all.values());
  }

  private void note(
      Map<List<Object>, Activity.Write> writes,
      TableName table,
      PartitionSpec spec,
      OptionalLong rows,
      boolean replaced) {
    writes.merge(
        List.of(table, spec),
        new Activity.Write(table, spec, log.own(spec).version(), rows, 0, 0, replaced),
        (earlier, later) ->
            replaced
                ? later
                : new Activity.Write(
                    table,
                    spec,
                    later.version(),
                    sum(earlier, later),
                    0,
                    0,
                    earlier.replacedRows()));
  }

  private static OptionalLong sum(Activity.Write earlier, Activity.Write later) {
    return earlier.rows().isPresent() && later.rows().isPresent()
        ? OptionalLong.of(earlier.rows().getAsLong() + later.rows().getAsLong())
        : OptionalLong.empty();
  }

  /** The net changes, published and staged. */
  List<PartitionChange> changes() {
    Map<List<Object>, PartitionChange> all = new LinkedHashMap<>(publishedChanges);
    for (StagedTable writes : staged.values()) {
      TableName table = writes.table().name();
      Set<PartitionSpec> stored = metastore.partitions(writes.table());
      Map<PartitionSpec, Long> counts = countStored(writes);
      writes
          .changes()
          .forEach(
              (spec, change) -> {
                noteChange(
                    all,
                    new PartitionChange(
                        table,
                        spec,
                        stored.contains(spec)
                            ? log.version(table, spec).version()
                            : PartitionChange.ABSENT,
                        change.drops() ? PartitionChange.ABSENT : log.own(spec).version(),
                        counts.getOrDefault(spec, 0L) == 0,
                        !change.drops() && (!change.replaces() || change.rolledBack()),
                        OptionalLong.of(change.rows()),
                        List.of()));
              });
    }
    renamedPartitions()
        .forEach(
            (name, specs) -> specs.forEach(spec -> noteChange(all, uncounted(name, spec, false))));
    return List.copyOf(all.values());
  }

  private PartitionChange uncounted(TableName name, PartitionSpec spec, boolean appends) {
    return new PartitionChange(
        name,
        spec,
        log.version(name, spec).version(),
        log.own(spec).version(),
        false,
        appends,
        OptionalLong.empty(),
        List.of());
  }

  private static void noteChange(
      Map<List<Object>, PartitionChange> changes, PartitionChange change) {
    changes.merge(
        List.of(change.table(), change.partition()),
        change,
        (earlier, later) ->
            new PartitionChange(
                later.table(),
                later.partition(),
                earlier.before(),
                later.after(),
                earlier.wasEmpty(),
                earlier.appends() && later.appends(),
                later.appends() ? OptionalLong.empty() : later.rows(),
                List.of()));
  }

  /** Records that the staged writes are published. {@code changes} were taken before publishing. */
  void markPublished(List<PartitionChange> changes) {
    changes.forEach(
        change -> publishedChanges.put(List.of(change.table(), change.partition()), change));

    writes().forEach(write -> published.put(List.of(write.table(), write.partition()), write));
    staged.clear();
    definitions.clear();
    renames.clear();
    metastore.forget();
  }

  /** Records that an unstaged statement has changed the rows of some partitions. */
  public void markChanged(TableName name, PartitionSpec partial, boolean appends) {
    List<PartitionSpec> specs =
        metastore.table(name).map(metastore::partitions).orElse(Set.of()).stream()
            .filter(spec -> spec.matches(partial))
            .toList();
    specs.forEach(spec -> noteChange(publishedChanges, uncounted(name, spec, appends)));
    log.touch(name, specs);
    specs.forEach(spec -> note(published, name, spec, OptionalLong.empty(), false));
  }
}

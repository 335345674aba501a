package dev.skep.embedded.diff;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.overlay.OverlayBackend;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.TableFormat;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.preview.Baseline;
import dev.skep.preview.TableDiff;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares a table that a preview has changed with the stored table of its name.
 *
 * @param key pairs rows, together with the partition columns, if the table has all its columns
 */
public record TableComparison(
    OverlayBackend overlay,
    PreviewLog log,
    TableReader reader,
    Executor executor,
    Position position,
    List<String> key,
    Set<String> ignored) {

  /** One side's partitions, with their files. */
  private record Side(
      Optional<Table> table, List<Partition> partitions, Map<PartitionSpec, List<DataFile>> files) {
    Map<String, HiveType> types() {
      return table.map(its -> SchemaChanges.types(its.definition())).orElse(Map.of());
    }

    List<String> lackedBy(Side other) {
      return partitions.stream()
          .map(Partition::spec)
          .filter(spec -> !spec.values().isEmpty() && !other.files.containsKey(spec))
          .map(PartitionSpec::path)
          .sorted()
          .toList();
    }
  }

  /** Those that were changed, and those that got no rows from a write to dynamic partitions. */
  public static List<TableName> tablesOf(OverlayBackend overlay, PreviewLog log) {
    return Stream.concat(overlay.changedTables().stream(), log.dynamicWrites().keySet().stream())
        .filter(
            name ->
                overlay.stored().table(name).isPresent()
                    || overlay.base().stored().table(name).isPresent())
        .distinct()
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  public TableDiff of(TableName name) {
    CatalogReader base = overlay.base().stored();
    Optional<Table> storedTable = base.table(name);
    Optional<Table> computedTable = overlay.stored().table(name);
    Optional<List<PartitionSpec>> changed = computedTable.flatMap(overlay::changedPartitions);

    List<Partition> written =
        computedTable.map(table -> partitions(overlay.stored(), table, changed)).orElse(List.of());
    Side computed =
        new Side(
            computedTable,
            written,
            computedTable.map(table -> overlay.scan(table, written)).orElse(Map.of()));
    Side stored =
        storedTable
            .map(table -> storedSide(table, changed))
            .orElse(new Side(storedTable, List.of(), Map.of()));

    List<String> schema = SchemaChanges.between(storedTable, computedTable);
    TableDiff.Rows rows = rows(stored, computed);
    List<String> onlyStored = stored.lackedBy(computed);
    List<String> onlyComputed = computed.lackedBy(stored);
    boolean equal =
        schema.isEmpty() && onlyStored.isEmpty() && onlyComputed.isEmpty() && !rows.differ();
    return new TableDiff(
        name.toString(),
        equal,
        schema,
        onlyStored.size() + written.size(),
        onlyStored,
        onlyComputed,
        rows);
  }

  private static List<Partition> partitions(
      CatalogReader catalog, Table table, Optional<List<PartitionSpec>> only) {
    return List.copyOf(
        only.map(specs -> catalog.partitions(table, specs))
            .orElseGet(() -> catalog.partitions(table, PartitionFilter.ALL))
            .values());
  }

  private Side storedSide(Table table, Optional<List<PartitionSpec>> changed) {
    TableFormat format = overlay.base().format();
    List<Partition> partitions =
        new ArrayList<>(partitions(overlay.base().stored(), table, changed));
    changed.ifPresent(specs -> partitions.addAll(expected(table, Set.copyOf(specs))));
    Map<PartitionSpec, List<DataFile>> files = new HashMap<>(format.scan(table, partitions));
    Iterator<TableFormat.Summary> summaries = format.summarize(table, partitions).iterator();
    for (Partition partition : partitions) {
      PartitionSpec spec = partition.spec();
      Optional<String> then =
          log.baseline().versionOfPeriod(table.name(), spec, summaries.next().version());
      if (then.isPresent()) {
        Optional<List<DataFile>> kept = overlay.baseFilesAt(table, spec, then.get());
        kept.ifPresent(old -> files.put(spec, old));
        if (kept.isPresent()) {
          log.note(
              "Later periods have written %s since, so it was compared as this period left it."
                  .formatted(table.name()));
        } else {
          log.doubt(
              "Later periods have written %s since, and this period's version is no longer kept."
                  .formatted(table.name()));
        }
      }
    }
    return new Side(Optional.of(table), partitions, files);
  }

  /**
   * The stored partitions that a write to dynamic partitions should have filled too: those that its
   * last run filled, and those of the period that no pipeline wrote. A run would leave the latter
   * as they are, but whoever filled them computed rows that this run lacks.
   */
  private Collection<Partition> expected(Table table, Set<PartitionSpec> written) {
    CatalogReader base = overlay.base().stored();
    Map<PartitionSpec, Partition> found = new HashMap<>();
    for (PartitionSpec fixed : log.dynamicWrites().getOrDefault(table.name(), Set.of())) {
      boolean dated = fixed.values().values().stream().anyMatch(Baseline::looksLikeDate);
      Set<PartitionSpec> before = log.baseline().writtenBefore(table.name());
      for (Partition partition : base.partitions(table, PartitionFilter.of(fixed)).values()) {
        PartitionSpec spec = partition.spec();
        if (written.contains(spec)) {
          continue;
        }
        boolean foreign =
            (dated || log.baseline().isOfPeriod(spec))
                && !log.baseline().isRecorded(table.name(), spec, partition.version());
        if (foreign
            || (before.contains(spec)
                && log.baseline()
                    .versionOfPeriod(table.name(), spec, partition.version())
                    .isEmpty())) {
          found.put(spec, partition);
        }
      }
    }
    return found.values();
  }

  private TableDiff.Rows rows(Side stored, Side computed) {
    Map<String, HiveType> before = stored.table().isPresent() ? stored.types() : computed.types();
    Map<String, HiveType> after = computed.table().isPresent() ? computed.types() : before;
    List<Column> columns = new ArrayList<>();
    after.forEach(
        (name, type) -> {
          if (before.containsKey(name) && !ignored.contains(name)) {
            columns.add(new Column(name, common(before.get(name), type)));
          }
        });
    Set<String> names = columns.stream().map(Column::name).collect(Collectors.toSet());
    Set<String> fullKey = new LinkedHashSet<>();
    if (!key.isEmpty() && names.containsAll(key)) {
      fullKey.addAll(key);
      computed
          .table()
          .ifPresent(table -> fullKey.addAll(SchemaChanges.partitionNames(table.definition())));
      fullKey.retainAll(names);
    }
    if (columns.isEmpty()) {
      // With no column in common, the rows can still be counted.
      columns.add(new Column("", HiveType.Primitive.STRING));
    }
    List<Column> canonical =
        columns.stream()
            .map(column -> new Column(column.name(), ValueSql.canonical(column.type())))
            .toList();
    return new RowMatcher(
            executor, new ValueSql(log.sumsDoubles()), canonical, List.copyOf(fullKey))
        .compare(query(stored, -1, columns), query(computed, 1, columns));
  }

  /** The type in which a column is compared, whose change is reported anyway. */
  private static HiveType common(HiveType one, HiveType other) {
    if (one.equals(other)) {
      return one;
    } else if (one.isIntegral() && other.isIntegral()) {
      return HiveType.Primitive.BIGINT;
    }
    return one.isNumeric() && other.isNumeric()
        ? HiveType.Primitive.DOUBLE
        : HiveType.Primitive.STRING;
  }

  private String query(Side side, int sign, List<Column> columns) {
    Map<String, HiveType> types = side.partitions().isEmpty() ? Map.of() : side.types();
    Map<String, String> aliases = new HashMap<>();
    StringJoiner values = new StringJoiner(", ").add(sign + " AS side");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String value = "NULL";
      if (types.containsKey(column.name())) {
        value = CompiledQuery.column(i);
        aliases.put(column.name(), value);
      }
      if (!column.type().equals(types.get(column.name()))) {
        value = "CAST(%s AS %s)".formatted(value, DuckDbSql.type(column.type()));
      }
      values.add(ValueSql.canonical(value, column.type()) + " AS " + RowMatcher.alias(i));
    }
    String rows =
        side.partitions().isEmpty()
            ? "(SELECT 1 LIMIT 0)"
            : reader.relation(
                new ScanRequest(
                    side.table().orElseThrow().definition(), aliases, List.of(), position),
                side.partitions(),
                side.files());
    return "SELECT " + values + " FROM " + rows;
  }
}

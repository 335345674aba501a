package dev.skep.cluster.metastore;

import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.session.SessionConnection;
import dev.skep.digest.TextHash;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.TableReferences;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the cluster's tables, partitions and row counts, and caches them until {@link #forget}.
 */
public final class Metastore {
  private final SessionConnection connection;
  private final Set<String> databases = new HashSet<>();
  private final Map<TableName, Optional<StoredTable>> tables = new HashMap<>();
  private final Map<TableName, Set<PartitionSpec>> partitions = new HashMap<>();
  private final Map<TableName, Map<PartitionSpec, Long>> counts = new HashMap<>();
  private final Map<TableName, Map<PartitionSpec, TableDetails>> details = new HashMap<>();
  private final Map<TableName, Optional<StoredTable>> assumed = new HashMap<>();
  private final Map<TableName, Optional<StoredTable>> aliases = new LinkedHashMap<>();

  public Metastore(SessionConnection connection) {
    this.connection = connection;
  }

  public void forget() {
    assumed.clear();
    aliases.clear();
    forgetAllBut(name -> false);
  }

  public void forgetAllBut(Predicate<TableName> kept) {
    Stream.of(tables, partitions, counts, details)
        .forEach(known -> known.keySet().removeIf(kept.negate()));
  }

  public Set<String> databases() {
    if (databases.isEmpty()) {
      connection.rows("SHOW DATABASES").forEach(row -> databases.add(String.valueOf(row.get(0))));
    }
    return databases;
  }

  /** For an {@link #alias}, the table has another name than the one asked for. */
  public Optional<StoredTable> table(TableName name) {
    Optional<StoredTable> planned = aliases.getOrDefault(name, assumed.get(name));
    return planned != null ? planned : tables.computeIfAbsent(name, this::describe);
  }

  /** Until {@link #forget}, answers as if the table were dropped, or were new and empty. */
  public void assume(TableName name, Optional<StoredTable> table) {
    assumed.put(name, table);
    counts.remove(name);
  }

  /** Until {@link #forget}, a name stands for a table that is stored under another, or for none. */
  public void alias(TableName name, Optional<StoredTable> table) {
    aliases.put(name, table);
  }

  public Map<TableName, Optional<StoredTable>> aliases() {
    return Collections.unmodifiableMap(aliases);
  }

  /** Hive and Spark both print the columns, then sections that each begin with a {@code #}. */
  private Optional<StoredTable> describe(TableName name) {
    List<List<@Nullable String>> rows;
    try {
      rows = connection.rows("DESCRIBE FORMATTED " + name.sql());
    } catch (HiveQlException e) {
      if (e.code() == Code.TABLE_NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
    List<Field> data = new ArrayList<>();
    List<Field> partitionColumns = new ArrayList<>();
    Map<String, String> comments = new HashMap<>();
    List<List<@Nullable String>> detailRows = new ArrayList<>();
    String section = "";
    boolean hasDefaults = false;
    for (List<@Nullable String> row : rows) {
      String first = TableDetails.cell(row, 0);
      String second = TableDetails.cell(row, 1);
      if (first.startsWith("# ") && second.isEmpty()) {
        section = first;
        hasDefaults |= section.contains("Default");
      } else if (!section.isEmpty() && !section.equals("# Partition Information")) {
        detailRows.add(row);
      } else if (!first.isEmpty() && !first.equals("# col_name")) {
        String column = first.toLowerCase(Locale.ROOT);
        (section.isEmpty() ? data : partitionColumns).add(new Field(column, second));
        comments.put(column, TableDetails.cell(row, 2));
      }
    }
    data.removeAll(partitionColumns);
    return Optional.of(
        new StoredTable(
            name, data, partitionColumns, comments, hasDefaults, TableDetails.of(detailRows)));
  }

  /** An unpartitioned table has one, with no values. */
  public Set<PartitionSpec> partitions(StoredTable table) {
    if (table.partitionColumns().isEmpty() || table.view()) {
      return Set.of(PartitionSpec.NONE);
    } else if (assumed.containsKey(table.name())) {
      return Set.of();
    }
    return partitions.computeIfAbsent(
        table.name(),
        name ->
            connection.rows("SHOW PARTITIONS " + name.sql()).stream()
                .map(row -> lowerCase(PartitionSpec.ofPath(String.valueOf(row.get(0)))))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** A stored partition's own folder and format, as Spark describes them. */
  public TableDetails details(StoredTable table, PartitionSpec partition) {
    String request = "DESCRIBE FORMATTED " + table.name().sql() + StoredTable.clause(partition);
    return details
        .computeIfAbsent(table.name(), name -> new HashMap<>())
        .computeIfAbsent(
            partition,
            spec ->
                TableDetails.of(
                    connection.rows(request).stream()
                        .dropWhile(row -> !"# Detailed Partition Information".equals(row.get(0)))
                        .takeWhile(row -> !"# Storage Information".equals(row.get(0)))
                        .toList()));
  }

  private static PartitionSpec lowerCase(PartitionSpec spec) {
    Map<String, String> values = new LinkedHashMap<>();
    spec.values().forEach((column, value) -> values.put(column.toLowerCase(Locale.ROOT), value));
    return new PartitionSpec(values);
  }

  /** The rows in each of some partitions, which need not exist. */
  public Map<PartitionSpec, Long> rowCounts(StoredTable table, Collection<PartitionSpec> specs) {
    Map<PartitionSpec, Long> known = counts.computeIfAbsent(table.name(), name -> new HashMap<>());
    List<PartitionSpec> uncounted =
        specs.stream()
            .filter(spec -> !known.containsKey(spec) && partitions(table).contains(spec))
            .toList();
    if (!uncounted.isEmpty() && !assumed.containsKey(table.name())) {
      String source =
          table.name().sql() + " WHERE " + StoredTable.among(table.partitionColumns(), uncounted);
      known.putAll(count(source, table.partitionColumns()));
    }
    specs.forEach(spec -> known.putIfAbsent(spec, 0L));
    return known;
  }

  /** The row counts that have been fetched so far. */
  public Map<PartitionSpec, Long> knownCounts(TableName table) {
    return counts.getOrDefault(table, Map.of());
  }

  /** The rows of a relation, by the partition that some of its columns name. */
  public Map<PartitionSpec, Long> count(String source, List<Field> partitionColumns) {
    String keys = StoredTable.list(partitionColumns, Field::key);
    String query =
        partitionColumns.isEmpty()
            ? "SELECT count(*) FROM " + source
            : "SELECT " + keys + ", count(*) FROM " + source + " GROUP BY " + keys;
    Map<PartitionSpec, Long> found = new HashMap<>();
    for (List<@Nullable String> row : connection.rows(query)) {
      Map<String, String> values = new LinkedHashMap<>();
      partitionColumns.forEach(
          partitionColumn ->
              values.put(partitionColumn.name(), String.valueOf(row.get(values.size()))));
      found.put(
          new PartitionSpec(values),
          Long.parseLong(String.valueOf(row.get(partitionColumns.size()))));
    }
    return found;
  }

  /** The tables that a view reads directly. Empty for a table, or a view that Skep cannot parse. */
  public Set<TableName> viewSources(TableName name) {
    return viewDefinition(name).map(text -> sourcesOf(name, text)).orElse(Set.of());
  }

  /** A hash of the view's definition, without its properties, which include its creation time. */
  public Optional<String> viewFingerprint(TableName name) {
    return viewDefinition(name)
        .map(text -> TextHash.of(text.replaceFirst("(?s)TBLPROPERTIES \\(.*?'\\)", "")));
  }

  public Optional<String> viewDefinition(TableName name) {
    return table(name)
        .filter(StoredTable::view)
        .map(
            view ->
                connection.rows("SHOW CREATE TABLE " + name.sql()).stream()
                    .map(row -> String.valueOf(row.get(0)))
                    .collect(
                        Collectors.joining(
                            "\n", "USE " + Quoting.name(name.database()) + ";", "")));
  }

  private static Set<TableName> sourcesOf(TableName name, String definition) {
    return TableReferences.ofKnown(SqlText.ofFile(definition, "view " + name), Map.of(), Map.of())
        .reads();
  }
}

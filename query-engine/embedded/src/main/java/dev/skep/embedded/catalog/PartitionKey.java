package dev.skep.embedded.catalog;

import dev.skep.hiveql.CodePoints;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * Identifies a partition.
 *
 * @param table the table's id
 * @param values the partition's values, joined so that keys sort as the lists of values do
 */
public record PartitionKey(long table, String values) implements Comparable<PartitionKey> {
  private static final char END = 1;
  private static final char ESCAPE = 2;

  /**
   * The keys that a filter may match.
   *
   * @param from included
   * @param to excluded
   * @param patterns LIKE patterns, escaped with {@code !}, for what the range cannot express
   */
  public record Span(String from, Optional<String> to, List<String> patterns) {}

  public static PartitionKey of(Table table, PartitionSpec spec) {
    StringBuilder values = new StringBuilder();
    for (String value : spec.values().values()) {
      values.append(escape(value)).append(END);
    }
    return new PartitionKey(table.id(), values.toString());
  }

  public static Span span(Table table, PartitionFilter filter) {
    PartitionFilter.Range open = new PartitionFilter.Range(Optional.empty(), Optional.empty());
    List<PartitionFilter.Range> ranges = new ArrayList<>();
    for (TableColumn column : table.definition().partitionColumns()) {
      ranges.add(filter.ranges().getOrDefault(column.name(), open));
    }
    if (ranges.isEmpty()) {
      return new Span("", Optional.empty(), List.of());
    }
    StringBuilder prefix = new StringBuilder();
    int level = 0;
    while (level < ranges.size() - 1 && ranges.get(level).only().isPresent()) {
      prefix.append(escape(ranges.get(level++).only().orElseThrow())).append(END);
    }
    PartitionFilter.Range range = ranges.get(level);
    Optional<String> to = range.highest().map(value -> prefix + escape(value) + ESCAPE);
    if (to.isEmpty() && level > 0) {
      to = Optional.of(prefix.substring(0, prefix.length() - 1) + ESCAPE);
    }
    List<String> patterns = new ArrayList<>();
    for (PartitionFilter.Range later : ranges.subList(level + 1, ranges.size())) {
      Optional<String> only = later.only().map(value -> escape(value).replaceAll("[!%_]", "!$0"));
      only.ifPresent(value -> patterns.add("%" + END + value + END + "%"));
    }
    return new Span(prefix + escape(range.lowest().orElse("")), to, patterns);
  }

  /** The part of a map that belongs to one table, as a view. */
  public static <T> Map<PartitionKey, T> ofTable(NavigableMap<PartitionKey, T> map, long table) {
    return map.subMap(new PartitionKey(table, ""), new PartitionKey(table + 1, ""));
  }

  /** Moves one table's values in a map to the same partitions of another table. */
  public static <T> void renumber(NavigableMap<PartitionKey, T> map, long table, long other) {
    Map<PartitionKey, T> moved = Map.copyOf(ofTable(map, table));
    ofTable(map, table).clear();
    moved.forEach((key, value) -> map.put(new PartitionKey(other, key.values()), value));
  }

  private static String escape(String value) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c <= ESCAPE) {
        escaped.append(ESCAPE).append((char) (c + ESCAPE + 1));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  @Override
  public int compareTo(PartitionKey other) {
    return table == other.table
        ? CodePoints.compare(values, other.values)
        : Long.compare(table, other.table);
  }
}

package dev.skep.embedded.catalog;

import dev.skep.hiveql.CodePoints;
import dev.skep.hiveql.PartitionSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Bounds on partition values, which the catalog answers from an index. They compare the stored text
 * by code point, so only equality suits a numeric column. Both ends are included.
 */
public record PartitionFilter(Map<String, Range> ranges) {
  public static final PartitionFilter ALL = new PartitionFilter(Map.of());

  /** An absent end is open. */
  public record Range(Optional<String> lowest, Optional<String> highest) {
    public static Range of(String value) {
      return new Range(Optional.of(value), Optional.of(value));
    }

    /** The value, if the range allows only one. */
    public Optional<String> only() {
      return lowest.equals(highest) ? lowest : Optional.empty();
    }

    boolean contains(String value) {
      return lowest.map(end -> CodePoints.compare(end, value) <= 0).orElse(true)
          && highest.map(end -> CodePoints.compare(value, end) <= 0).orElse(true);
    }
  }

  public PartitionFilter {
    ranges = Map.copyOf(ranges);
  }

  /** Matches a spec that may name only some columns. */
  public static PartitionFilter of(PartitionSpec partial) {
    Map<String, Range> ranges = new HashMap<>();
    partial.values().forEach((column, value) -> ranges.put(column, Range.of(value)));
    return new PartitionFilter(ranges);
  }

  public boolean matches(PartitionSpec spec) {
    for (Map.Entry<String, Range> range : ranges.entrySet()) {
      String value = spec.values().get(range.getKey());
      if (value == null || !range.getValue().contains(value)) {
        return false;
      }
    }
    return true;
  }
}

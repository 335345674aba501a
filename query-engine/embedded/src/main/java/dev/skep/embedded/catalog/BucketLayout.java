package dev.skep.embedded.catalog;

import java.util.List;

/** {@code CLUSTERED BY (columns) SORTED BY (order) INTO count BUCKETS}. */
public record BucketLayout(List<String> columns, List<SortColumn> order, int count) {
  public record SortColumn(String name, boolean ascending) {}

  public BucketLayout {
    columns = List.copyOf(columns);
    order = List.copyOf(order);
  }
}

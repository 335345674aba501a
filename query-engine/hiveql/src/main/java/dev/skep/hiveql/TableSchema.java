package dev.skep.hiveql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What every engine can tell of a table or view. {@code properties} are its TBLPROPERTIES. */
public record TableSchema(
    TableName name,
    List<Column> columns,
    List<Column> partitionColumns,
    Map<String, String> properties,
    boolean view) {
  public TableSchema {
    columns = List.copyOf(columns);
    partitionColumns = List.copyOf(partitionColumns);
    properties = Map.copyOf(properties);
  }

  /** In the order of {@code SELECT *}. */
  public List<Column> allColumns() {
    List<Column> all = new ArrayList<>(columns);
    all.addAll(partitionColumns);
    return all;
  }
}

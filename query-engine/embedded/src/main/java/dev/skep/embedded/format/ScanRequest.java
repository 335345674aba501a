package dev.skep.embedded.format;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.pruning.ValueRanges;
import java.util.List;
import java.util.Map;

/**
 * What a query reads from a table's files.
 *
 * @param aliases what the query calls each data or partition column that it reads, the file's name
 *     and {@link #POSITION}; may be empty
 * @param used the data columns among those, in the table's order
 * @param derived more values, for a reader that can make them
 * @param ranges by the name of a data column, the values that the query can use. The query still
 *     tests every row, so a reader may skip any row outside them, or none
 */
public record ScanRequest(
    TableDefinition table,
    Map<String, String> aliases,
    List<TableColumn> used,
    List<DerivedColumn> derived,
    Map<String, ValueRanges> ranges,
    Position position) {
  /** A virtual column: a number that grows in the order in which one thread would read the rows. */
  public static final String POSITION = ":position";

  public ScanRequest(
      TableDefinition table,
      Map<String, String> aliases,
      List<DerivedColumn> derived,
      Position position) {
    this(
        table,
        aliases,
        table.columns().stream().filter(column -> aliases.containsKey(column.name())).toList(),
        derived,
        Map.of(),
        position);
  }

  /** A reader that skipped rows would number the others wrongly, so it then gets no ranges. */
  public ScanRequest within(Map<String, ValueRanges> wanted) {
    return numbersRows() ? this : new ScanRequest(table, aliases, used, derived, wanted, position);
  }

  /** Whether a scan must give each row's place in its file, as {@code file_row_number}. */
  public boolean numbersRows() {
    return aliases.containsKey(PlanNode.Scan.ROW_NUMBER);
  }

  /** Whether a Java scan must give each row's {@link #POSITION}. */
  public boolean positions() {
    return aliases.containsKey(POSITION);
  }
}

package dev.skep.embedded.storage;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.hiveql.Position;
import java.util.List;

/**
 * What a query takes from a table's files.
 *
 * @param used data columns, in the table's order
 * @param derived more values, for a reader that can make them
 * @param positions whether a Java scan must tell each row's place
 */
record ScanRequest(
    TableDefinition table,
    List<TableColumn> used,
    List<DerivedColumn> derived,
    boolean positions,
    Position position) {}

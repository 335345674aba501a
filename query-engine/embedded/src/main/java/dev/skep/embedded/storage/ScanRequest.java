package dev.skep.embedded.storage;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.hiveql.Position;
import java.util.List;

/** The data columns that a query uses of a table, in the table's order. */
record ScanRequest(TableDefinition table, List<TableColumn> used, Position position) {}

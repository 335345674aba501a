package dev.skep.engine;

import dev.skep.hiveql.TableName;
import dev.skep.hiveql.plan.Lineage.SourceColumn;
import java.util.Map;
import java.util.Set;

/**
 * Where one write to a stored table takes its values from. Views and temporary tables are seen
 * through.
 *
 * @param columns for each column written, the stored columns that it is computed from
 */
public record Derivation(TableName target, Map<String, Set<SourceColumn>> columns) {}

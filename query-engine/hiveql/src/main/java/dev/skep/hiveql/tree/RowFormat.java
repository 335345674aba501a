package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * ROW FORMAT. DELIMITED has no {@code serde}, and its clauses are given as the properties that Hive
 * keeps: {@code field.delim} with {@code serialization.format}, {@code escape.delim}, {@code
 * collection.delim}, {@code mapkey.delim}, {@code line.delim} and {@code
 * serialization.null.format}.
 */
public record RowFormat(Position position, @Nullable String serde, Map<String, String> properties)
    implements Node {}

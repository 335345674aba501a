package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;
import org.jspecify.annotations.Nullable;

/**
 * One part of {@code PARTITION (dt='2021-02-21', k)}: a literal's text, or none if it is dynamic.
 */
public record PartitionValue(Position position, String column, @Nullable String value)
    implements Node {}

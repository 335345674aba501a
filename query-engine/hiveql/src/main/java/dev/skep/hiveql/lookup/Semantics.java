package dev.skep.hiveql.lookup;

import dev.skep.hiveql.parser.ReservedWords;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that decides what a statement means, apart from its tables and the user's own functions.
 *
 * @param functions Hive's operators and functions, with their signatures and result types
 * @param settings gives a Hive setting's value, or its default for the project's {@code
 *     hive_version}
 */
public record Semantics(
    FunctionLookup functions,
    QueryRules rules,
    ZoneId zone,
    ReservedWords reservedWords,
    Function<String, @Nullable String> settings) {}

package dev.skep.engine;

import java.time.ZoneId;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * How a session starts.
 *
 * @param settings Hive settings, as {@code --hiveconf} gives them
 * @param variables as {@code --hivevar} gives them
 * @param memoryBytes the limit, unless a setting names one
 * @param messages takes warnings and notes for the user, one line each
 */
public record SessionOptions(
    ZoneId zone,
    Map<String, String> settings,
    Map<String, String> variables,
    OptionalLong memoryBytes,
    Consumer<String> messages) {}

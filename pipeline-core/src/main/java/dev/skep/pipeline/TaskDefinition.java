package dev.skep.pipeline;

import dev.skep.hiveql.Position;
import dev.skep.task.Task;

/**
 * A task of a pipeline.
 *
 * @param meaning the canonical text of the keys that decide its result
 */
public record TaskDefinition(
    String name, Position position, String type, Task task, TaskOptions options, String meaning) {}

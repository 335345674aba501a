package dev.skep.engine;

import java.util.OptionalDouble;

/**
 * How far the running statement is.
 *
 * @param work grows whenever anything advances; a session whose value stands still has stalled
 * @param fraction from 0 to 1, if the engine can tell
 */
public record Progress(long work, OptionalDouble fraction) {}

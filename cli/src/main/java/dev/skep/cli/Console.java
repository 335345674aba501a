package dev.skep.cli;

import java.io.InputStream;
import java.io.PrintStream;

/**
 * What a command reads and writes. Results go to {@code out}; progress and messages to {@code err}.
 *
 * @param terminal whether a person is watching
 */
public record Console(InputStream in, PrintStream out, PrintStream err, boolean terminal) {}

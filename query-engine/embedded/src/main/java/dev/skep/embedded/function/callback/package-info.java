/** Calls from DuckDB into Java. */
@NullMarked
package dev.skep.embedded.function.callback;

import org.jspecify.annotations.NullMarked;

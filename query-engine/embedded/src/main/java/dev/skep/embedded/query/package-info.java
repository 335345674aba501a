/** Runs analyzed queries on DuckDB. */
@NullMarked
package dev.skep.embedded.query;

import org.jspecify.annotations.NullMarked;

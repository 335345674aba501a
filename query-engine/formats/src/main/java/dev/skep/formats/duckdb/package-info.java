/** Starts DuckDB, and spells values in its SQL. */
@NullMarked
package dev.skep.formats.duckdb;

import org.jspecify.annotations.NullMarked;

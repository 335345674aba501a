/** Moves rows between Java and Parquet files, which DuckDB reads and writes. */
@NullMarked
package dev.skep.formats.parquet;

import org.jspecify.annotations.NullMarked;

/** Tables' files: reading each format into DuckDB, and writing it from a query. */
@NullMarked
package dev.skep.embedded.storage;

import org.jspecify.annotations.NullMarked;

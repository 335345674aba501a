/** The decoder: source files in; Parquet, rejects and the row account out. */
@NullMarked
package dev.skep.formats.decode;

import org.jspecify.annotations.NullMarked;

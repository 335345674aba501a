/** Moves whole columns of values between Java and DuckDB's vectors. */
@NullMarked
package dev.skep.formats.vector;

import org.jspecify.annotations.NullMarked;

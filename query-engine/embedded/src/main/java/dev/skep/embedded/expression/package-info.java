/** Typed expressions as DuckDB SQL, and the table that functions are declared in. */
@NullMarked
package dev.skep.embedded.expression;

import org.jspecify.annotations.NullMarked;

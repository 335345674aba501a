/** Java's regular expressions, on DuckDB's where they mean the same. */
@NullMarked
package dev.skep.embedded.function.regex;

import org.jspecify.annotations.NullMarked;

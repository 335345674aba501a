/** Aggregate functions. */
@NullMarked
package dev.skep.embedded.function.aggregate;

import org.jspecify.annotations.NullMarked;

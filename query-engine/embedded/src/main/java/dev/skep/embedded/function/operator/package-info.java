/** Arithmetic, comparison and logic. */
@NullMarked
package dev.skep.embedded.function.operator;

import org.jspecify.annotations.NullMarked;

/** Compares what a preview has written with the tables that it lies over. */
@NullMarked
package dev.skep.embedded.diff;

import org.jspecify.annotations.NullMarked;

/** One attempt at one task, from its lease to its commit. */
@NullMarked
package dev.skep.attempt;

import org.jspecify.annotations.NullMarked;

/** Decides what may be written outside the warehouse's tables. */
@NullMarked
package dev.skep.guard;

import org.jspecify.annotations.NullMarked;

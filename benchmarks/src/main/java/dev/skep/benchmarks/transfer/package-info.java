/** Rows on their way to and from files and databases. */
@NullMarked
package dev.skep.benchmarks.transfer;

import org.jspecify.annotations.NullMarked;

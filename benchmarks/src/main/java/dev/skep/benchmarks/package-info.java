/** What the benchmarks share: whole processes, measured side by side. */
@NullMarked
package dev.skep.benchmarks;

import org.jspecify.annotations.NullMarked;

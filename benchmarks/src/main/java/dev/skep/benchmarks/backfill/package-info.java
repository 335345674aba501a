@NullMarked
package dev.skep.benchmarks.backfill;

import org.jspecify.annotations.NullMarked;

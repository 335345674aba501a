@NullMarked
package dev.skep.benchmarks.changes;

import org.jspecify.annotations.NullMarked;

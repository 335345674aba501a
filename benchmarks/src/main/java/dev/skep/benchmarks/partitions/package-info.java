@NullMarked
package dev.skep.benchmarks.partitions;

import org.jspecify.annotations.NullMarked;

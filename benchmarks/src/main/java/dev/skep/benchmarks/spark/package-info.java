@NullMarked
package dev.skep.benchmarks.spark;

import org.jspecify.annotations.NullMarked;

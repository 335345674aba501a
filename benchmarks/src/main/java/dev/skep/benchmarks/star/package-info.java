@NullMarked
package dev.skep.benchmarks.star;

import org.jspecify.annotations.NullMarked;

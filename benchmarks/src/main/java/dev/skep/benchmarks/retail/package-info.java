@NullMarked
package dev.skep.benchmarks.retail;

import org.jspecify.annotations.NullMarked;

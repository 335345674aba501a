@NullMarked
package dev.skep.benchmarks.scale;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.skep.benchmarks.history;

import org.jspecify.annotations.NullMarked;

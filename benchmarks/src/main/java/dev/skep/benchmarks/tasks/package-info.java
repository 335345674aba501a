@NullMarked
package dev.skep.benchmarks.tasks;

import org.jspecify.annotations.NullMarked;

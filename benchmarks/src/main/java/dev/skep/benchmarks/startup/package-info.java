@NullMarked
package dev.skep.benchmarks.startup;

import org.jspecify.annotations.NullMarked;

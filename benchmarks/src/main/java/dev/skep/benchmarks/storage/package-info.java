@NullMarked
package dev.skep.benchmarks.storage;

import org.jspecify.annotations.NullMarked;

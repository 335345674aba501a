@NullMarked
package dev.skep.benchmarks.metastore;

import org.jspecify.annotations.NullMarked;

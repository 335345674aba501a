@NullMarked
package dev.skep.benchmarks.ingest;

import org.jspecify.annotations.NullMarked;

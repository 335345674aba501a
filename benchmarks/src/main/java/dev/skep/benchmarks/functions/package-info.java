@NullMarked
package dev.skep.benchmarks.functions;

import org.jspecify.annotations.NullMarked;

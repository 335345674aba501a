@NullMarked
package dev.skep.benchmarks.s3;

import org.jspecify.annotations.NullMarked;

/** Real servers on loopback, for tests and benchmarks. */
@NullMarked
package dev.skep.servers;

import org.jspecify.annotations.NullMarked;

/** Hashes and digests. */
@NullMarked
package dev.skep.embedded.function.hash;

import org.jspecify.annotations.NullMarked;

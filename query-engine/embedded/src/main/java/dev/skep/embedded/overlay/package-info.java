/**
 * A warehouse that reads the tables of another until it has written its own, partition by
 * partition.
 */
@NullMarked
package dev.skep.embedded.overlay;

import org.jspecify.annotations.NullMarked;

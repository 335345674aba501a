/** Names, positions and errors that all of HiveQL shares. */
@NullMarked
package dev.skep.hiveql;

import org.jspecify.annotations.NullMarked;

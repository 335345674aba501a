/** HiveQL as it was written. */
@NullMarked
package dev.skep.hiveql.tree;

import org.jspecify.annotations.NullMarked;

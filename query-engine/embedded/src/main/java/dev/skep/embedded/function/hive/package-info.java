/** Functions that run as Hive's own classes, or as a user's. */
@NullMarked
package dev.skep.embedded.function.hive;

import org.jspecify.annotations.NullMarked;

/** Mathematical functions. */
@NullMarked
package dev.skep.embedded.function.math;

import org.jspecify.annotations.NullMarked;

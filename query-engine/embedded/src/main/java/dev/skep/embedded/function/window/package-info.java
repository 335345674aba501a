/** Window functions. */
@NullMarked
package dev.skep.embedded.function.window;

import org.jspecify.annotations.NullMarked;

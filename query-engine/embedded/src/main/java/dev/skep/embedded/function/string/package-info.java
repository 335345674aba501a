/** Functions on text. */
@NullMarked
package dev.skep.embedded.function.string;

import org.jspecify.annotations.NullMarked;

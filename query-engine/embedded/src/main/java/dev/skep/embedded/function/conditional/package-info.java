/** CASE, IF and their relatives. */
@NullMarked
package dev.skep.embedded.function.conditional;

import org.jspecify.annotations.NullMarked;

/** Functions about the session, and assertions. */
@NullMarked
package dev.skep.embedded.function.misc;

import org.jspecify.annotations.NullMarked;

/** A session's settings and variables. */
@NullMarked
package dev.skep.embedded.session;

import org.jspecify.annotations.NullMarked;

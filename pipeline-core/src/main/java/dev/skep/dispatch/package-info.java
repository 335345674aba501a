/** Decides which task runs next, for every command that runs any. */
@NullMarked
package dev.skep.dispatch;

import org.jspecify.annotations.NullMarked;

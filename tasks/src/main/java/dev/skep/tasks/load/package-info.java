/** The load task. */
@NullMarked
package dev.skep.tasks.load;

import org.jspecify.annotations.NullMarked;

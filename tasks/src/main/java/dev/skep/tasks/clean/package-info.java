/** The clean task. */
@NullMarked
package dev.skep.tasks.clean;

import org.jspecify.annotations.NullMarked;

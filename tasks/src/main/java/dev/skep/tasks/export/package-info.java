/** The {@code export} task. */
@NullMarked
package dev.skep.tasks.export;

import org.jspecify.annotations.NullMarked;

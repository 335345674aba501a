/** The shell task. */
@NullMarked
package dev.skep.tasks.shell;

import org.jspecify.annotations.NullMarked;

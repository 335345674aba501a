/** Finds the task-periods whose inputs or definition have changed. */
@NullMarked
package dev.skep.refresh;

import org.jspecify.annotations.NullMarked;

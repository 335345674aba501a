/** The aggregate task. */
@NullMarked
package dev.skep.tasks.aggregate;

import org.jspecify.annotations.NullMarked;
